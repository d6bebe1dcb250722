// Waiting at a door or wall that only the map's own logic opens, such as a gate that holds a team back at the start.
#pragma once

#include "movement/ground_checks.h"

namespace cobot {

// Whether the route from waypoint `next` on soon comes to such a gate, and that is still shut.
inline bool gate_is_shut(edict_t* bot, const wire::Path& path, std::size_t next) {
    constexpr float kWaitingRange = 160;  // Far enough back for a team to wait without pushing
    V3 from = feet(bot);
    float left = kWaitingRange;
    for (std::size_t index = next; index < path.waypoints.size() && left > 0; ++index) {
        const V3 leg = V3(path.waypoints[index].pos) - from, middle = from.raised(36);
        if (path.waypoints[index].gate) {
            const V3 end = middle + leg.unit() * std::min(leg.length(), left);
            const TraceResult hit = trace_hull(middle, end, trace::kIgnorePlayers, hull::kDucking, bot);
            if (!is_clear(hit) && hit.pHit != engine::world) return true;
        }
        left -= leg.length();
        from = from + leg;
    }
    return false;
}

}  // namespace cobot
