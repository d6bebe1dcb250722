// Follows a route's waypoints, and gets free when something is in the way.
#pragma once

#include <array>
#include <cstdint>

#include "movement/move_command.h"
#include "movement/obstacles.h"
#include "movement/spacing.h"
#include "senses/random.h"

namespace cobot {

class RouteFollower {
public:
    // The bot may have moved a little since the route was found.
    void follow(wire::Path path, const edict_t* bot);

    // Turns round at the end of a route and walks its last stretch of plain ground again.
    void turn_back(const edict_t* bot);

    void stay_with(Group group) { group_ = group; }

    // One command's worth of travel. `players` has the bit of each team-mate to keep clear of.
    MoveCommand step(edict_t* bot, wire::Pace pace, std::uint32_t players, Random& random, float seconds);

    // Counts `seconds` of travel towards stalled(). Time in a fight or spent waiting is not counted.
    void track_progress(const edict_t* bot, float seconds);

    // A point on the way ahead, at eye height, to look at when there is nothing better.
    V3 ahead(const edict_t* bot) const;

    bool arrived() const { return next_ >= path_.waypoints.size(); }
    bool waits_at_gate() const { return at_gate_; }
    int route() const { return path_.id; }
    int waypoint() const { return static_cast<int>(next_); }
    float stalled() const { return stalled_; }

    // True once the bot has got nowhere for a while because it is inside a wall, as a badly placed spawn leaves it.
    bool walled_in(edict_t* bot) const;

    // True when the command is to fire at something in the way, so that a loaded weapon should be out.
    bool breaking() const { return obstacles_.breaking(); }

private:
    const wire::Waypoint* after_next() const;
    bool off_ladder() const { return next_ > 0 && path_.waypoints[next_ - 1].move == wire::Move::ladder; }
    bool reached(edict_t* bot) const;
    bool reached_on_foot(edict_t* bot) const;
    bool reached_rung(const edict_t* bot) const;
    float remaining(const edict_t* bot) const;
    void travel(edict_t* bot, wire::Pace pace, std::uint32_t players, Random& random, float seconds,
                MoveCommand& command);
    void walk(edict_t* bot, float speed, std::uint32_t players, float seconds, MoveCommand& command) const;
    void manoeuvre(edict_t* bot, V3 gap, float seconds, MoveCommand& command) const;
    void press(const edict_t* bot, MoveCommand& command);

    wire::Path path_;
    std::size_t next_ = 0;
    V3 from_;             // Where the present leg began
    float shortest_ = 0;  // The least that has remained of this route
    float stalled_ = 0, gate_seconds_ = 0;
    bool has_gate_ = false, at_gate_ = false;
    std::array<V3, 3> progress_points_;  // The last places at which it got on, newest first
    double pressed_ = -1;
    Obstacles obstacles_;
    Spacing spacing_;
    Group group_;
};

}  // namespace cobot
