// Fighting with grenades alone: it runs with the pin pulled, and stops to throw as soon as it has reacted to an enemy.
#pragma once

#include "combat/grenade_lineup.h"
#include "combat/target_choice.h"
#include "movement/move_command.h"

namespace cobot {

class GrenadeFight {
public:
    static constexpr float kReach = 1400;

    // Amends a command that follows the route. True while it stands to throw.
    bool step(const BotContext& context, const TargetChoice& targets, Angles view, MoveCommand& command);

private:
    void plan_throw(const BotContext& context, const TargetChoice& targets);

    std::optional<Angles> throw_view_;
    double next_draw_ = 0, ready_at_ = 0, next_plan_ = 0, stand_until_ = 0;
};

}  // namespace cobot
