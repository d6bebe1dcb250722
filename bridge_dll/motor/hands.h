// Everything done with the hands but shooting: buying, drawing, reloading, using and throwing.
#pragma once

#include <optional>

#include "motor/fighter.h"
#include "motor/lineup.h"

namespace cobot {

class Hands {
public:
    // Takes over an order's weapon, use and throw, and does its buying and dropping.
    void obey(const wire::Order& order, edict_t* bot, std::uint32_t allowed);

    // The weapon that an aim style wants for the fight, or none.
    void prefer(wire::Item weapon) { preferred_ = weapon; }

    // Draws the right weapon and keeps it loaded. `armed` asks for a gun whatever the order says.
    void equip(const Moment& moment, const Fighter& fighter, std::uint32_t allowed, bool armed, Stride& stride);

    // Goes on with a throw or a use, if there is one. True if it has taken over the view.
    bool work(const Moment& moment, bool arrived, Angles view, Stride& stride);

    // Whether the task at hand matters more than an enemy in view.
    bool absorbed(int slot) const;

    bool reloading() const { return engine::now < reloaded_at_; }
    bool throwing() const { return toss_.has_value(); }
    bool ready() const { return !reloading() && engine::now >= drawn_at_; }

private:
    bool occupied(int slot) const;
    wire::Item choose(const Moment& moment, const Fighter& fighter, std::uint32_t allowed, bool armed) const;
    void reload(const Moment& moment, const Fighter& fighter, Stride& stride);
    void toss(const Moment& moment, Angles view, Stride& stride);
    bool use(const Moment& moment, bool arrived, Angles view, Stride& stride);

    wire::Item ordered_ = wire::Item::none, preferred_ = wire::Item::none, held_ = wire::Item::none;
    wire::Item best_ = wire::Item::knife;  // That it has to fight with; some maps leave it none.
    std::optional<wire::Use> use_;
    std::optional<wire::Throw> toss_;
    Lineup lineup_;  // Worked out once it stands still
    bool planting_ = false;
    double drawn_at_ = 0, reloaded_at_ = 0, next_switch_ = 0, next_press_ = 0;
    double toss_until_ = 0, pin_pulled_ = 0, next_toss_ = 0;
};

}  // namespace cobot
