// Gets onto ladders, along them and off them.
#pragma once

#include "movement/move_command.h"

namespace cobot {

// A point on the line that a climber's feet follow.
struct LadderPoint {
    V3 feet;
    V3 outward;  // Level, and away from the ladder

    explicit LadderPoint(const wire::Waypoint& waypoint)
        : feet(waypoint.pos), outward(Angles{0, waypoint.facing}.heading() * -1) {}

    // Whether the bot holds this ladder, and from the side that can be climbed.
    bool held_by(const edict_t* bot) const;
};

// One command towards `rung`. `from` is the waypoint before it, and `onward` the height to go to next.
void climb_to(edict_t* bot, const LadderPoint& rung, V3 from, float onward, MoveCommand& command);

// For a bot that is on a ladder, perhaps by accident, and wants to be at offset `gap`.
void leave_ladder(edict_t* bot, V3 gap, MoveCommand& command);

}  // namespace cobot
