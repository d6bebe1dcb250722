// Where a bot looks when it is neither fighting nor busy: at its ordered angle or along its route, with glances at
// sounds, mates and other angles; towards whoever hurt it; and away from flashbangs.
#pragma once

#include <optional>
#include <vector>

#include "combat/aim/hand.h"
#include "combat/bot_context.h"

namespace cobot {

// What a bot's orders and its route say about where to look.
struct LookOrders {
    std::optional<V3> look;
    bool alert = false;        // An enemy is known to be at `look`, or about to show there.
    bool flash_calls = false;  // Its fellow bots call their flashbangs.
    std::optional<V3> ahead;   // A point on its route, while it is following one
};

class Attention {
public:
    void hear(const BotContext& context, V3 place);

    // `from` is a point in the direction that the damage came from.
    void feel_damage(const BotContext& context, V3 from);

    // Whether it has lately been hit, and has had time to notice.
    bool hurt(double now) const { return now >= flinch_at_ && now < flinch_at_ + kFlinchSeconds; }

    // Call with each survey of its view. `called` has a bit for each mate who calls his flashbangs to this bot.
    void spot_flashbangs(const BotContext& context, const View& view, const std::vector<const edict_t*>& flying,
                         std::uint32_t called);

    bool dodging_flash(double now) const { return flashbang_ != nullptr && now >= turn_away_at_; }

    AimGoal goal(const BotContext& context, const LookOrders& orders, Angles view);

private:
    static constexpr double kFlinchSeconds = 0.8;

    std::optional<Angles> flinch(const BotContext& context, const LookOrders& orders, Angles view) const;
    std::optional<V3> watched_point(const BotContext& context, const LookOrders& orders);
    void consider_glance(const BotContext& context, const LookOrders& orders, Angles usual);
    bool stares(const BotContext& context, Angles view);
    std::optional<V3> something_to_check(const BotContext& context, Angles usual) const;

    const edict_t* flashbang_ = nullptr;  // Only ever compared
    V3 flash_point_, attacker_;
    double turn_away_at_ = 0, flinch_at_ = game::kNever;

    std::optional<V3> sound_;
    double sound_noticed_at_ = 0, next_sound_ = 0;
    std::optional<V3> watched_;
    double dwell_until_ = 0;
    V3 glance_point_;
    double glance_until_ = 0, next_glance_ = 0;
    float stare_yaw_ = 0;
    double stare_ends_ = game::kNever;
    std::optional<float> resting_yaw_;  // The way it faces while it has nowhere to look
    Angles placement_;                  // Where it holds the crosshair, from the point that it watches
    float sag_ = 0;                     // Standard normal, and slow to change: how low it carries the crosshair
    double next_placement_ = 0;
};

}  // namespace cobot
