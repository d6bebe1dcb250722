// Whom a bot leaves alone: players who cannot be hurt, and those who have only just respawned and are no threat yet.
#pragma once

#include <utility>

#include "senses/sight.h"

namespace cobot {

class SpawnProtection {
public:
    // Call it often: it is how a respawn is noticed.
    void update(std::uint32_t living) {
        const std::uint32_t spawned = living & ~std::exchange(living_, living);
        for_slots(game::state.mode.respawning ? spawned : 0, [&](int slot) {
            spawns_[static_cast<std::size_t>(slot)] = {engine::now, engine::now + grace_seconds(),
                                                       origin(engine::edict(slot))};
        });
        immune_ = 0;
        for_slots(living, [&](int slot) { immune_ |= immune(engine::edict(slot)->v) ? bit(slot) : 0; });
    }

    // A fight with `target` goes on, unless he cannot be hurt.
    std::uint32_t spared_by(int bot, int target) const {
        std::uint32_t spared = immune_;
        for_slots(game::state.mode.respawning ? living_ : 0, [&](int slot) {
            if (slot != target && (getting_his_bearings(slot, bot) || in_truce(slot, bot))) spared |= bit(slot);
        });
        return spared;
    }

private:
    struct Spawn {
        double time = game::kNever, grace_ends = game::kNever;
        V3 place;
    };
    const Spawn& spawn_of(int slot) const { return spawns_[static_cast<std::size_t>(slot)]; }

    static bool aims_at(int slot, int bot) {
        constexpr float kOnHim = 12;  // Degrees
        const edict_t* player = engine::edict(slot);
        const float bearing = Angles::along(origin(engine::edict(bot)) - origin(player)).yaw;
        return std::abs(wrapped(bearing - player->v.v_angle[1])) < kOnHim;
    }

    // One who is slow to get away has a little longer.
    bool getting_his_bearings(int slot, int bot) const {
        constexpr double kLonger = 3;  // Seconds
        constexpr float kAway = 500;
        const Spawn& spawn = spawn_of(slot);
        if (engine::now > spawn.grace_ends + kLonger || game::player(slot).fired_at > spawn.time) return false;
        const bool near = (origin(engine::edict(slot)) - spawn.place).length() < kAway;
        return (near || engine::now < spawn.grace_ends) && !aims_at(slot, bot);
    }

    // In a free-for-all, those who spawn together would kill each other there for ever. So a bot lets the others get
    // away, unless one fires at it.
    bool in_truce(int slot, int bot) const {
        constexpr double kTruceSeconds = 8, kJustNow = 1.5;
        constexpr float kTogether = 800;
        const Spawn &his = spawn_of(slot), &own = spawn_of(bot);
        if (!game::state.mode.free_for_all || engine::now > std::max(his.time, own.time) + kTruceSeconds) return false;
        const bool attacks = engine::now < game::player(slot).fired_at + kJustNow && aims_at(slot, bot);
        return (his.place - own.place).length() < kTogether && !attacks;
    }

    // Long enough for a person to see where he is, and for the game's protection where nothing shows it.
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
    std::uint32_t living_ = 0, immune_ = 0;
    std::array<Spawn, engine::kMaxSlots + 1> spawns_{};
};

}  // namespace cobot
