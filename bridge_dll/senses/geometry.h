// Where a player is and how he moves, and traces through the map.
#pragma once

#include "engine/engine.h"
#include "link/messages.h"
#include "senses/vectors.h"

namespace cobot {

inline bool ducking(const edict_t* player) { return (player->v.flags & flag::kDucking) != 0; }
inline bool on_ground(const edict_t* player) { return (player->v.flags & flag::kOnGround) != 0; }
inline bool on_ladder(const edict_t* player) { return player->v.movetype == kMoveTypeLadder; }
inline V3 origin(const edict_t* entity) { return V3(entity->v.origin); }
inline V3 velocity(const edict_t* entity) { return V3(entity->v.velocity); }
inline V3 feet(const edict_t* player) { return origin(player).raised(ducking(player) ? -18.0F : -36.0F); }
inline V3 eye(const edict_t* player) { return origin(player) + V3(player->v.view_ofs); }
inline V3 middle(const edict_t* entity) { return (V3(entity->v.absmin) + V3(entity->v.absmax)) * 0.5F; }

inline Angles punch(const edict_t* player) { return {player->v.punchangle[0], player->v.punchangle[1]}; }

// How far from a command's view its shot will go. The punch fades as the command runs, and then counts twice: the
// movement code adds it to the view, and the gun adds it again.
inline Angles recoil(const edict_t* player, float seconds) {
    const Angles kick = punch(player);
    return kick.at_most(std::max(0.0F, kick.size() - (10 + kick.size() / 2) * seconds)) * 2;
}

inline TraceResult trace_line(V3 from, V3 to, int mode, edict_t* skip) {
    TraceResult result{};
    engine::api.pfnTraceLine(from.wire().data(), to.wire().data(), mode, skip, &result);
    return result;
}

inline TraceResult trace_hull(V3 from, V3 to, int mode, int hull, edict_t* skip) {
    TraceResult result{};
    engine::api.pfnTraceHull(from.wire().data(), to.wire().data(), mode, hull, skip, &result);
    return result;
}

}  // namespace cobot
