// How a bot moves in a fight: stopping to shoot, crouching, dodging between bursts, and closing in with a short gun.
#pragma once

#include "combat/crouch_check.h"
#include "combat/guns.h"
#include "movement/move_command.h"

namespace cobot {

// What the feet need to know of the fight.
struct Engagement {
    const Gun& gun;
    V3 aim_point;
    float range;
    wire::Role role;
    bool ready;     // The gun is neither being drawn nor reloaded.
    bool pausing;   // No shot is due before it could stop again.
    bool charging;  // A stormer fires on the run: hard to hit, but wild with a rifle.
    bool dodging;   // It has the skill to strafe between shots.
};

// Whether a shot at `point` could hit a mate, or a hostage.
bool mate_in_line(const BotContext& context, V3 point);
bool hostage_in_line(const BotContext& context, V3 point);

class Footwork {
public:
    void fight(const BotContext& context, const Engagement& fight, MoveCommand& command);

    // Stops, and crouches if asked to and `point` would still show.
    void stand(const BotContext& context, V3 point, bool crouch, MoveCommand& command);

    // Runs at an enemy and past his side, to get behind his shield.
    void go_round(const BotContext& context, V3 point, MoveCommand& command);

private:
    V3 dodge(const BotContext& context, V3 point);

    CrouchCheck crouch_check_;
    float side_ = 1;
    bool room_ = false;
    double side_since_ = 0, next_side_ = 0;
};

}  // namespace cobot
