// Carries out an aim style: each tick the brain says how far off the enemy's head the view should be, and whether to
// fire. The hand makes the strokes.
#pragma once

#include "combat/aim/hand.h"
#include "combat/target_choice.h"
#include "senses/duels.h"

namespace cobot {

// An answer is taken at once, because the duel that it answers is the one that the bot perceives, with its level's
// delay. It counts only for an enemy whom the bot has reacted to, and cannot swing the view away from him.
class AimStyle {
public:
    void obey(const std::optional<wire::Aim>& aim, double sensed_at, double now);

    void on_shot();

    // Once a tick. With no target yet it reports the likeliest, so that an answer is at hand when the bot has reacted.
    std::optional<wire::Duel> report(const BotContext& context, const TargetChoice& targets,
                                     const VisibleEnemies& enemies);

    // False without a style, and when the brain is too late with its answers: the bot then aims as usual.
    bool leads(int target, double now) const {
        return aim_ && target != 0 && now < std::min(ticked_at_, unanswered_since_) + kPatience;
    }

    wire::Item weapon(int target, double now) const { return answers(target, now) ? aim_->weapon : wire::Item::none; }

    // Replaces the hand's goal if it leads, and then says whether to fire.
    std::optional<bool> steer(const BotContext& context, const TargetChoice& targets, AimGoal& goal) const;

private:
    static constexpr double kPatience = 0.35;  // Seconds
    static constexpr double kNoQuestion = 1e9;

    bool answers(int target, double now) const { return leads(target, now) && aim_->target == target; }

    DuelMeter meter_;
    std::optional<wire::Aim> aim_;
    double ticked_at_ = 0, unanswered_since_ = kNoQuestion;
    double owed_until_ = 0;     // A shot that was asked for waits this long for the bot to stand still.
    Angles reported_, wanted_;  // The view less the target's bearing
};

}  // namespace cobot
