// The duel: whom to take on, where to aim, how to stand and when to pull the trigger.
#pragma once

#include "motor/guns.h"
#include "motor/skill.h"
#include "motor/stance.h"
#include "motor/stride.h"
#include "senses/dice.h"
#include "senses/sight.h"

namespace cobot {

// One bot in one command.
struct Moment {
    edict_t* bot;
    int slot;
    const Skill& skill;
    Dice& dice;
    std::uint32_t mates;  // The living ones, itself left out
    float seconds;
};

class Fighter {
public:
    // Picks among the enemies who have been in view for the reaction time.
    void choose(const Moment& moment, const Eyes& eyes, Angles view);

    // Sets the view and the footwork. `ready` is false while the weapon is drawn or reloaded.
    void engage(const Moment& moment, const Eyes& eyes, wire::Role role, bool ready, Stride& stride);

    // The buttons to add, now that the view has turned as far as it could. `pull` is an aim style's wish.
    int trigger(const Moment& moment, const Eyes& eyes, Angles view, std::optional<bool> pull);

    void on_shot();

    // Whether it has a target and its gun will soon be fit to fire at him.
    bool shot_near() const;

    // Whether it is about to fire at the place where its target went out of sight.
    bool covering() const;

    int target() const { return target_; }
    float range() const { return range_; }
    double last_fought() const { return last_fought_; }

    // From the moment it takes an enemy on until shortly after he is dead or out of sight.
    bool fighting() const { return engine::now < watch_until_; }

private:
    void check_gun(const Moment& moment);
    void aim(const Moment& moment, const Eyes& eyes, Stride& stride);
    void footwork(const Moment& moment, wire::Role role, bool ready, Stride& stride);
    V3 dodge(const Moment& moment);
    bool rested(const Gun& held) const;
    bool free_to_fire(const Moment& moment) const;
    bool in_line(const Moment& moment, V3 soles, float height) const;
    bool mate_in_line(const Moment& moment) const;
    bool hostage_in_line(const Moment& moment) const;

    int target_ = 0;
    bool for_the_head_ = false, covering_ = false;
    bool charging_ = false;  // A stormer fires on the run: hard to hit, but wild with a rifle
    V3 mark_;                // The point aimed at; where he last was, once he is out of sight
    V3 head_;                // From his middle
    double head_seen_ = game::kNever;
    float range_ = 0, mark_radius_ = 0;
    Angles wanted_;  // The view that the bot believes would hit
    Angles sway_;
    double next_sway_ = 0, watch_until_ = 0, last_fought_ = game::kNever;

    wire::Item weapon_ = wire::Item::none;
    int clip_ = 0, burst_ = 0;
    double last_shot_ = game::kNever, last_zoom_ = game::kNever;

    Stance stance_;
    float side_ = 1;
    bool room_ = false;
    double side_since_ = 0, next_side_ = 0;
};

}  // namespace cobot
