// Keeps dropped guns from using up the engine's entities, which stops the server.
//
// A dead player's gun takes two entities for five minutes, and only a new round clears the floor. With respawning, two
// kills a second are enough to fill the engine's table, and bots never tire.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/engine.h"

namespace cobot::game {

// Once few entities are left, brings forward the moment at which the game removes the oldest guns.
inline void expire_dropped_guns() {
    constexpr int kSpareEntities = 200;  // For a new round's weapons, grenades and effects
    constexpr std::size_t kAtOnce = 16;
    if (engine::api.pfnNumberOfEntities() < engine::globals->maxEntities - kSpareEntities) return;
    std::vector<entvars_t*> guns;
    for (edict_t* box = engine::find_class(nullptr, "weaponbox"); box != nullptr;
         box = engine::find_class(box, "weaponbox")) {
        const bool bomb = engine::text(box->v.model) == "models/w_backpack.mdl";
        if (!bomb && box->v.nextthink > engine::now) guns.push_back(&box->v);
    }
    std::sort(guns.begin(), guns.end(), [](const auto* a, const auto* b) { return a->nextthink < b->nextthink; });
    guns.resize(std::min(guns.size(), kAtOnce));
    for (entvars_t* gun : guns) gun->nextthink = static_cast<float>(engine::now);
}

}  // namespace cobot::game
