// Buying, drawing and reloading weapons, throwing grenades, planting, defusing and the use key.
#pragma once

#include <optional>

#include "combat/grenade_lineup.h"
#include "combat/gunfight.h"

namespace cobot {

class Equipment {
public:
    // Takes over an order's weapon, use and throw, and does its buying and dropping.
    void obey(const wire::Order& order, const BotContext& context, std::uint32_t allowed);

    // The weapon that an aim style wants for the fight, or none.
    void prefer(wire::Item weapon) { preferred_ = weapon; }

    // Draws the right weapon and keeps it loaded. `armed` asks for a gun whatever the order says.
    void equip(const BotContext& context, const Gunfight& gunfight, std::uint32_t allowed, bool armed,
               MoveCommand& command);

    // Goes on with a throw or a use, if there is one. True if it has taken over the view.
    bool work(const BotContext& context, bool arrived, Angles view, MoveCommand& command);

    // Whether it should ignore enemies: it is in the middle of a throw or an urgent task, or has nothing to fight with.
    bool ignores_enemies(const BotContext& context) const;

    bool reloading(double now) const { return now < reloaded_at_; }
    bool throwing() const { return throw_.has_value(); }
    bool ready(double now) const { return !reloading(now) && now >= drawn_at_; }

private:
    bool occupied(const BotContext& context) const;
    wire::Item choose(const BotContext& context, const Gunfight& gunfight, std::uint32_t allowed, bool armed) const;
    void reload(const BotContext& context, const Gunfight& gunfight, MoveCommand& command);
    void throw_grenade(const BotContext& context, Angles view, MoveCommand& command);
    bool use(const BotContext& context, bool arrived, Angles view, MoveCommand& command);

    wire::Item ordered_ = wire::Item::none, preferred_ = wire::Item::none, held_ = wire::Item::none;
    wire::Item best_ = wire::Item::knife;  // That it has to fight with; some maps leave it none.
    std::optional<wire::Use> use_;
    std::optional<wire::Throw> throw_;
    GrenadeLineup lineup_;  // Worked out once it stands still
    bool planting_ = false;
    double drawn_at_ = 0, reloaded_at_ = 0, next_switch_ = 0, next_press_ = 0;
    double throw_until_ = 0, pin_pulled_ = 0, next_throw_ = 0;
};

}  // namespace cobot
