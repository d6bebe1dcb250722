// Zooms a sniper rifle in when it is wanted, and out again when it is not.
#pragma once

#include "combat/bot_context.h"
#include "combat/guns.h"

namespace cobot {

inline bool zoomed(const edict_t* player) { return player->v.fov > 0 && player->v.fov < 90; }

class Scope {
public:
    // The buttons to add. `last_shot` is the time of the bot's.
    int operate(const BotContext& context, bool wanted, double last_shot) {
        constexpr double kPressSeconds = 0.35;  // The game ignores a press sooner than 0.3 s after the last.
        constexpr double kLingerSeconds = 0.8;
        constexpr float kFirstStep = 40;  // Degrees of view. The key goes on to a second step, and then out.
        const Gun& held = gun(context.hud.weapon);
        if (wanted) wanted_at_ = context.now;
        // A bolt-action rifle leaves the scope for each shot, and the game zooms back in by itself.
        const double busy = std::max(pressed_at_ + kPressSeconds, last_shot + held.cycle + 0.1);
        if (!held.scoped() || context.now < busy) return 0;
        const bool press =
            zoomed(context.bot) ? context.bot->v.fov < kFirstStep || context.now > wanted_at_ + kLingerSeconds : wanted;
        if (press) pressed_at_ = context.now;
        return press ? button::kAttack2 : 0;
    }

private:
    double pressed_at_ = game::kNever, wanted_at_ = game::kNever;
};

}  // namespace cobot
