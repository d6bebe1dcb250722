// The duel: whom to take on, where to aim, how to stand and when to pull the trigger.
#pragma once

#include "combat/bot_context.h"
#include "combat/crouch_check.h"
#include "combat/guns.h"
#include "movement/move_command.h"
#include "senses/sight.h"

namespace cobot {

class Gunfight {
public:
    // Picks among the enemies who have been in view for the reaction time.
    void choose(const BotContext& context, const VisibleEnemies& enemies, Angles view);

    // Sets the view and the footwork. `ready` is false while the weapon is drawn or reloaded.
    void engage(const BotContext& context, const VisibleEnemies& enemies, wire::Role role, bool ready,
                MoveCommand& command);

    // The buttons to add, now that the view has turned as far as it could. `pull` is an aim style's wish.
    int trigger(const BotContext& context, const VisibleEnemies& enemies, Angles view, std::optional<bool> pull);

    void on_shot(double now);

    // Whether it has a target and its gun will soon be fit to fire at him.
    bool shot_near(double now) const;

    // Whether it is about to fire at the place where its target went out of sight.
    bool covering(double now) const;

    int target() const { return target_; }
    float range() const { return range_; }
    double last_fought() const { return last_fought_; }

    // From the moment it takes an enemy on until shortly after he is dead or out of sight.
    bool fighting(double now) const { return now < watch_until_; }

private:
    void check_gun(const BotContext& context);
    void aim(const BotContext& context, const VisibleEnemies& enemies, MoveCommand& command);
    void footwork(const BotContext& context, wire::Role role, bool ready, MoveCommand& command);
    V3 dodge(const BotContext& context);
    bool rested(const Gun& held, double now) const;
    bool free_to_fire(const BotContext& context) const;
    bool in_line(const BotContext& context, V3 soles, float height) const;
    bool mate_in_line(const BotContext& context) const;
    bool hostage_in_line(const BotContext& context) const;

    int target_ = 0;
    bool for_the_head_ = false, covering_ = false;
    bool charging_ = false;  // A stormer fires on the run: hard to hit, but wild with a rifle
    V3 aim_point_;           // The point aimed at; where he last was, once he is out of sight
    V3 head_;                // From his middle
    double head_seen_ = game::kNever;
    float range_ = 0, aim_radius_ = 0;
    Angles wanted_;  // The view that the bot believes would hit
    Angles sway_;
    double next_sway_ = 0, watch_until_ = 0, last_fought_ = game::kNever;

    wire::Item weapon_ = wire::Item::none;
    int clip_ = 0, burst_ = 0;
    double last_shot_ = game::kNever, last_zoom_ = game::kNever;

    CrouchCheck crouch_check_;
    float side_ = 1;
    bool room_ = false;
    double side_since_ = 0, next_side_ = 0;
};

}  // namespace cobot
