// Gets onto ladders, along them and off them.
#pragma once

#include "motor/stride.h"

namespace cobot {

// A point on the line that a climber's feet follow.
struct Rung {
    V3 feet;
    V3 outward;  // Level, and away from the ladder

    explicit Rung(const wire::Waypoint& waypoint)
        : feet(waypoint.pos), outward(Angles{0, waypoint.facing}.heading() * -1) {}

    // Whether the bot holds this ladder, and from the side that can be climbed.
    bool held_by(const edict_t* bot) const;
};

// One command towards `rung`. `from` is the waypoint before it, and `onward` the height to go to next.
void climb_to(edict_t* bot, const Rung& rung, V3 from, float onward, Stride& stride);

// For a bot that is on a ladder, perhaps by accident, and wants to be at offset `gap`.
void leave_ladder(edict_t* bot, V3 gap, Stride& stride);

}  // namespace cobot
