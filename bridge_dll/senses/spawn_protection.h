// Whom the bots leave alone: players who cannot be hurt, and those who have only just respawned and not yet fired.
#pragma once

#include <utility>

#include "senses/sight.h"

namespace cobot {

class SpawnProtection {
public:
    // Gives those of the `living` who are protected. Call it often: it is how a respawn is noticed.
    std::uint32_t among(std::uint32_t living) {
        const std::uint32_t spawned = living & ~std::exchange(living_, living);
        if (spawned != 0 && game::state.mode.respawning) {
            for_slots(spawned, [&](int slot) {
                spawn_of(slot) = {engine::now + grace_seconds(), origin(engine::edict(slot))};
            });
        }
        std::uint32_t found = 0;
        for_slots(living, [&](int slot) {
            if (fresh(slot) || immune(engine::edict(slot)->v)) found |= bit(slot);
        });
        return found;
    }

    void on_shot(int slot) { spawn_of(slot) = {}; }

private:
    struct Spawn {
        double grace_ends = game::kNever;
        V3 place;
    };
    Spawn& spawn_of(int slot) { return spawns_[static_cast<std::size_t>(slot)]; }

    // One who is slow to get away has a little longer.
    bool fresh(int slot) {
        constexpr double kLonger = 3;  // Seconds
        constexpr float kAway = 500;
        const Spawn& spawn = spawn_of(slot);
        return engine::now < spawn.grace_ends || (engine::now < spawn.grace_ends + kLonger &&
                                                  (origin(engine::edict(slot)) - spawn.place).length() < kAway);
    }

    // Long enough for a person to get his bearings, and for the game's protection where nothing shows it.
    double grace_seconds() {
        constexpr float kLeast = 2;
        return std::max(kLeast, effects_.value() == 0 ? immunity_.value() : 0);
    }

    // Plugins turn a player's damage off. ReGameDLL keeps its protection to itself, but draws him as a ghost.
    bool immune(const entvars_t& vars) {
        constexpr int kAdditive = 5;
        constexpr float kGhostOpacity = 100;
        return vars.takedamage == 0 || (vars.flags & flag::kGodMode) != 0 ||
               (vars.rendermode == kAdditive && vars.renderamt == kGhostOpacity && immunity_.value() > 0);
    }

    engine::Cvar immunity_{"mp_respawn_immunitytime"}, effects_{"mp_respawn_immunity_effects", 1};
    std::uint32_t living_ = 0;
    std::array<Spawn, engine::kMaxSlots + 1> spawns_{};
};

}  // namespace cobot
