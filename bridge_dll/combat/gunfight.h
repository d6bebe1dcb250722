// The fight with one enemy: where to aim, how long a burst to fire, and when to pull the trigger.
#pragma once

#include <optional>

#include "combat/aim/hand.h"
#include "combat/footwork.h"
#include "combat/shield.h"
#include "combat/target_choice.h"

namespace cobot {

// What a bot's orders and equipment mean for a fight.
struct FightOrders {
    wire::Role role = wire::Role::none;
    bool ready = true;          // False while the weapon is drawn or reloaded
    bool hurt = false;          // It has just noticed being hit.
    bool occupied = false;      // With something that matters more than `fire_at`
    std::optional<V3> fire_at;  // A point to fire at, through thin cover, while it has no enemy to fight
};

class Gunfight {
public:
    TargetChoice& targets() { return targets_; }
    const TargetChoice& targets() const { return targets_; }

    // Picks its target.
    void choose(const BotContext& context, const VisibleEnemies& enemies, Angles view);

    // Sets the footwork, and gives the hand its goal if there is anything to shoot at.
    std::optional<AimGoal> engage(const BotContext& context, const FightOrders& orders, MoveCommand& command);

    // The buttons to add, now that the view has turned as far as it could. `style_fires` is an aim style's wish.
    int trigger(const BotContext& context, const VisibleEnemies& enemies, Angles view,
                std::optional<bool> style_fires) const;

    void on_shot(double now);

    // Whether it has a target and its gun will soon be fit to fire at him.
    bool shot_near(double now) const;

    // Whether it is about to fire at a place: where its target went out of sight, or where it was ordered to.
    bool fires_blind(double now) const;

    int target() const { return targets_.target(); }
    float range() const { return range_; }
    double last_fought() const { return last_fought_; }
    double last_shot() const { return last_shot_; }

    // From the moment it takes an enemy on until shortly after he is dead or out of sight.
    bool fighting(double now) const { return now < watch_until_; }

private:
    void check_gun(const BotContext& context, const FightOrders& orders);
    V3 follow_enemy(const BotContext& context, V3 from);
    AimGoal aim(const BotContext& context);
    Angles recoil_pull(const BotContext& context) const;
    bool rested(double now) const;
    bool free_to_fire(const BotContext& context) const;
    bool free_to_fire_blind(const BotContext& context, const VisibleEnemies& enemies) const;

    TargetChoice targets_;
    Footwork footwork_;
    ShieldGap shield_;
    bool for_the_head_ = false, chest_shows_ = false;
    bool covering_ = false, ordered_to_fire_ = false, charging_ = false, dodging_ = true;
    V3 aim_point_;  // Where he last was, once he is out of sight
    float range_ = 0, aim_radius_ = 0;
    Angles wanted_;  // The view that the bot believes would hit
    Angles misjudgement_;
    int settling_on_ = 0;
    float unsettled_ = 0, wide_side_ = 1;  // Seconds left of Skill::settling, and the side on which it misses
    double head_checked_ = game::kNever, chest_checked_ = game::kNever, next_misjudgement_ = 0;
    double watch_until_ = 0, last_fought_ = game::kNever;

    wire::Item weapon_ = wire::Item::none;
    int clip_ = 0, burst_ = 0;
    float burst_spread_ = 0, recoil_control_ = 0;  // Drawn afresh for each burst
    bool hurt_ = false;
    double last_shot_ = game::kNever, scope_clear_at_ = 0;
};

}  // namespace cobot
