// Carries out an aim style: each tick the brain says where the view should be at the next, and this glides there.
#pragma once

#include "combat/gunfight.h"
#include "senses/duels.h"

namespace cobot {

// An answer is taken at once, because a bot may track an enemy whom it has reacted to. It counts for no one else,
// and cannot swing the view away from him, so it is no way round the reaction time.
class AimStyle {
public:
    void obey(const std::optional<wire::Aim>& aim, double sensed_at, double now);

    void on_shot();

    // Once a tick. With no target yet it reports the likeliest, so that an answer is at hand when the bot has reacted.
    std::optional<wire::Duel> report(const edict_t* bot, int target, std::uint32_t in_view, double now);

    // False without a style, and when the brain is too late with its answers: the bot then aims as usual.
    bool leads(int target, double now) const {
        return aim_ && target != 0 && now < std::min(ticked_at_, unanswered_since_) + kPatience;
    }

    wire::Item weapon(int target, double now) const { return answers(target, now) ? aim_->weapon : wire::Item::none; }

    // Takes over the view if it leads, and then says whether to fire.
    std::optional<bool> steer(const BotContext& context, int target, MoveCommand& command) const;

private:
    static constexpr double kPatience = 0.35;  // Seconds
    static constexpr double kNoQuestion = 1e9;

    bool answers(int target, double now) const { return leads(target, now) && aim_->target == target; }

    DuelMeter meter_;
    std::optional<wire::Aim> aim_;
    double sensed_at_ = 0, ticked_at_ = 0, unanswered_since_ = kNoQuestion;
    double owed_until_ = 0;        // A shot that was asked for waits this long for the bot to stand still.
    Angles reported_, from_, to_;  // The view less the target's bearing
};

}  // namespace cobot
