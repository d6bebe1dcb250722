// Measures how a player handles his gun. The players whom an aim style learns from, and the bots that play it,
// are measured by the same code.
#pragma once

#include <optional>

#include "senses/sight.h"

namespace cobot {

// Bits, as Body.weapons, of the guns that he carries with rounds in the clip.
std::uint32_t loaded_guns(int slot);

// The direction of a point at that offset, and how fast it changes.
struct Bearing {
    Bearing(V3 offset, V3 relative_velocity);
    Angles direction, drift;
    float range;
};

// Of those whose bits are set, the one nearest to the player's crosshair; 0 if there is none.
int nearest_to_crosshair(const edict_t* player, std::uint32_t among);

// Follows one player's view and shots from tick to tick.
class DuelMeter {
public:
    void on_shot();

    // Call once a tick, with 0 when he has no target. `head` and `head_velocity` are the target's.
    std::optional<wire::Duel> measure(const edict_t* player, int target, V3 head, V3 head_velocity);

private:
    Angles view_;
    double measured_ = game::kNever, last_shot_ = game::kNever;
    int burst_ = 0;
};

// Follows every player, for the true state.
class TruthObserver {
public:
    void on_shot(int slot, bool hit);

    // Adds his shots, hits and duel.
    void watch(wire::TruePlayer& player, std::uint32_t opponents, const Smoke& smoke);

private:
    struct Watched {
        VisibleEnemies enemies;
        DuelMeter meter;
        int shots = 0, hits = 0;
        double sampled = game::kNever;
    };
    Watched& at(int slot) { return watched_[static_cast<std::size_t>(slot)]; }

    std::array<Watched, engine::kMaxSlots + 1> watched_{};
};

}  // namespace cobot
