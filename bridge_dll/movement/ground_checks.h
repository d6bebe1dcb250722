// Traces that check a bot's next few steps for walls and drops.
#pragma once

#include <string_view>

#include "movement/move_command.h"

namespace cobot {

constexpr float kStepHeight = 18;
constexpr float kGravity = 800;

inline TraceResult sweep(edict_t* bot, V3 from, V3 to, int mode = trace::kEverything) {
    return trace_hull(from, to, mode, ducking(bot) ? hull::kDucking : hull::kStanding, bot);
}

inline bool is_clear(const TraceResult& hit) { return hit.flFraction >= 1 && hit.fStartSolid == 0; }

inline std::string_view classname_of(const edict_t* entity) {
    return entity != nullptr ? engine::text(entity->v.classname) : "";
}

// What stops a level move of `offset` that may go up a step.
inline TraceResult walk_into(edict_t* bot, V3 offset, int mode = trace::kEverything) {
    const V3 from = origin(bot);
    const TraceResult level = sweep(bot, from, from + offset, mode);
    if (is_clear(level)) return level;
    const V3 top(sweep(bot, from, from.raised(kStepHeight), mode).vecEndPos);
    const TraceResult stepped = sweep(bot, top, top + offset, mode);
    return stepped.flFraction >= level.flFraction ? stepped : level;
}

// Whether there is nothing to stand on at `offset`, down to `depth` below the feet.
inline bool is_drop(edict_t* bot, V3 offset, float depth) {
    const V3 there = origin(bot) + offset;
    return is_clear(sweep(bot, there, there.raised(-depth), trace::kIgnorePlayers));
}

// Turns a move aside if the bot's speed is about to carry it over an edge.
inline void avoid_falling(edict_t* bot, float depth, MoveCommand& command) {
    const V3 moving = velocity(bot).level(), next = (moving + command.move.unit() * 60) * 0.12F;
    if (on_ground(bot) && is_drop(bot, next, depth)) command.move = next.unit() * -kRunSpeed;
}

}  // namespace cobot
