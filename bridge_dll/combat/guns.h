// How each weapon wants to be handled.
#pragma once

#include <cstdint>

#include "engine/game.h"

namespace cobot {

constexpr float kPointBlank = 180;  // Units. Nearer than this, every shot is worth taking.

enum class GunKind { none, knife, pistol, shotgun, automatic, bolt, scoped_automatic };

struct Gun {
    wire::Item item = wire::Item::none;
    GunKind kind = GunKind::none;
    int clip = 0;
    float spread = 0;        // Of a well-timed shot, as a share of the range
    float steady_speed = 0;  // The fastest it shoots that straight at
    float rest = 0;          // Seconds it needs after a shot, or a burst, to do so again
    float reload = 0;        // Seconds
    float cycle = 0;         // Seconds from one shot to the next, at the least

    // Submachine guns and shotguns.
    bool fires_on_the_run() const { return kind != GunKind::knife && steady_speed > 160 && !scoped(); }
    bool pierces_walls() const {
        return item == wire::Item::deagle || (clip > 0 && kind != GunKind::pistol && !fires_on_the_run());
    }
    bool scoped() const { return kind == GunKind::bolt || kind == GunKind::scoped_automatic; }
};

// One with Action::none for what is not a weapon to fight with.
const Gun& gun(wire::Item item);

// The best of the weapons whose bits are set that the player has rounds for: in the clip if `loaded`.
wire::Item best_gun(const game::Player& player, std::uint32_t weapons, bool loaded);

// Whether these weapons include a gun other than a pistol.
bool has_primary(std::uint32_t weapons);

inline std::uint32_t item_bit(wire::Item weapon) { return 1U << static_cast<unsigned>(weapon); }

inline bool holds(std::uint32_t weapons, wire::Item item) {
    return item < wire::Item::vest && ((weapons >> static_cast<unsigned>(item)) & 1U) != 0;
}

}  // namespace cobot
