#include "movement/route_follower.h"

#include "movement/gates.h"
#include "movement/ground_checks.h"
#include "movement/jumps.h"
#include "movement/ladders.h"
#include "movement/swimming.h"

namespace cobot {
namespace {

using wire::Move;

constexpr float kReach = 22, kExactReach = 9;  // How near counts as being at a waypoint
constexpr float kProgress = 30;                // Units that a bot must get on for it to count
constexpr float kShortLeg = 70;                // The brain draws legs this short only beside walls and edges.
constexpr float kDeepestDip = 44;              // A walk that would go down further has left the route.
constexpr float kGatePatience = 20;            // Seconds of one life, after which a shut gate blocks like a wall
constexpr float kExitPatience = 1.5F;          // Seconds that it waits for a mate to leave a teleport's exit
constexpr float kGroupPatience = 0.8F;         // Seconds that it stands for its group before it takes a step
constexpr std::size_t kMostOvertaken = 3;      // Waypoints of a new route that a bot may be past already
constexpr std::size_t kMostBehindButton = 8;   // Waypoints searched for the door that a button opens

bool plain(Move move) { return move == Move::walk || move == Move::crouch; }

// Whether a drop begins under something, such as a railing.
bool is_crawl(edict_t* bot, V3 from, V3 to) {
    if (feet(bot).z < from.z - kStepHeight) return false;
    const V3 start = from.raised(38), end = start + (to - from).level();
    return !is_clear(trace_hull(start, end, trace::kIgnorePlayers, hull::kStanding, bot));
}

// Whether the bot stands on breakable blocks, and the one that a waypoint at offset `gap` lay on is gone.
bool is_dug_away(edict_t* bot, V3 gap) {
    return on_ground(bot) && classname_of(bot->v.groundentity) == "func_breakable" &&
           is_drop(bot, gap.raised(2), kStepHeight);
}

// Whether one of these players is at a teleport's exit. Whoever follows at once would be stuck inside him.
bool stands_at(std::uint32_t players, V3 exit) {
    bool found = false;
    for_slots(players, [&](int slot) {
        const V3 off = feet(engine::edict(slot)) - exit;
        found = found || (off.level().length() < 2 * kReach && std::abs(off.z) < 110);
    });
    return found;
}

// Whether the way on from a button is open already, so that pressing it might shut the door.
bool stands_open(edict_t* bot, const wire::Path& path, std::size_t button) {
    V3 at = feet(bot).raised(30);
    const std::size_t end = std::min(path.waypoints.size(), button + 1 + kMostBehindButton);
    for (std::size_t index = button + 1; index < end; ++index) {
        const V3 to = V3(path.waypoints[index].pos).raised(30);
        const edict_t* met = trace_line(at, to, trace::kIgnorePlayers, bot).pHit;
        if (path.waypoints[index].move == Move::lift || classname_of(met).find("door") != std::string_view::npos)
            return false;
        at = to;
    }
    return end == path.waypoints.size() || (at - feet(bot)).length() > 200;
}

// Whether a place lies on the straight walk between two waypoints.
bool on_leg(V3 place, V3 from, V3 to) {
    const V3 leg = (to - from).level(), offset = place - from;
    const float share = offset.dot(leg) / (leg.dot(leg) + 1);
    const V3 aside = offset - (to - from) * share;
    return share > 0 && share < 1 && aside.level().length() < kExactReach && std::abs(aside.z) < 2 * kStepHeight;
}

}  // namespace

void RouteFollower::follow(wire::Path path, const edict_t* bot) {
    const V3 old_way = arrived() ? V3() : ahead(bot) - eye(bot);
    path_ = std::move(path);
    next_ = 0;
    from_ = feet(bot);
    // The route starts where the bot was a reaction time ago, and it need not go back there.
    const auto& points = path_.waypoints;
    has_gate_ = std::any_of(points.begin(), points.end(), [](const wire::Waypoint& it) { return it.gate; });
    for (std::size_t index = 1; index < std::min(points.size(), kMostOvertaken + 1); ++index) {
        if (!plain(points[index - 1].move) || !plain(points[index].move)) break;
        if (on_leg(from_, V3(points[index - 1].pos), V3(points[index].pos))) next_ = index;
    }
    shortest_ = remaining(bot);
    if (!arrived() && old_way.dot(ahead(bot) - eye(bot)) < 0) obstacles_.start_afresh();
}

void RouteFollower::turn_back(const edict_t* bot) {
    wire::Path back{path_.id, {}};
    for (auto it = path_.waypoints.rbegin(); it != path_.waypoints.rend(); ++it) {
        back.waypoints.push_back({it->pos, Move::walk, 0, false});
        if (it->move != Move::walk) break;
    }
    if (back.waypoints.size() > 1) follow(std::move(back), bot);
}

float RouteFollower::remaining(const edict_t* bot) const {
    float length = 0;
    V3 at = feet(bot);
    for (std::size_t index = next_; index < path_.waypoints.size(); ++index) {
        const V3 to(path_.waypoints[index].pos);
        length += (to - at).length();
        at = to;
    }
    return length;
}

void RouteFollower::track_progress(const edict_t* bot, float seconds) {
    const float left = remaining(bot);
    stalled_ = obstacles_.take_damage_done() ? 0 : stalled_ + seconds;
    // Each new route starts the count of what remains afresh, so hopping or pacing must not pass for progress.
    const V3 at = feet(bot);
    const bool hopping = !on_ground(bot) && !on_ladder(bot) && bot->v.waterlevel < 2;
    const bool elsewhere = std::all_of(progress_points_.begin(), progress_points_.end(), [&](V3 old) {
        return (hopping ? (at - old).level() : at - old).length() > kProgress;
    });
    if (left >= shortest_ || !elsewhere) return;
    std::rotate(progress_points_.begin(), progress_points_.end() - 1, progress_points_.end());
    progress_points_.front() = at;
    shortest_ = left;
    stalled_ = 0;
}

bool RouteFollower::walled_in(edict_t* bot) const {
    constexpr float kPatience = 2;  // Seconds in which the engine may yet nudge it free
    if (stalled_ < kPatience || on_ground(bot) || on_ladder(bot) || bot->v.waterlevel > 1) return false;
    // The trace alone is not proof, since it can start solid for a player who is only jumping against a wall.
    if (velocity(bot).length() > 0) return false;
    const TraceResult here = trace_hull(origin(bot), origin(bot), trace::kIgnorePlayers, hull::kDucking, bot);
    return here.fStartSolid != 0 && here.pHit == engine::world;
}

const wire::Waypoint* RouteFollower::after_next() const {
    return next_ + 1 < path_.waypoints.size() ? &path_.waypoints[next_ + 1] : nullptr;
}

bool RouteFollower::reached_rung(const edict_t* bot) const {
    const LadderPoint rung(path_.waypoints[next_]);
    const wire::Waypoint* then = after_next();
    const V3 gap = rung.feet - feet(bot);
    if (!off_ladder() && then != nullptr && then->move == Move::ladder) {
        const bool past = (then->pos[2] - rung.feet.z) * gap.z < 0;
        return rung.held_by(bot) && (past || std::abs(gap.z) < 50);
    }
    if (gap.level().length() > 30) return false;
    if (std::abs(gap.z) < 5) return true;
    if (rung.feet.z < from_.z) return gap.z > 0 || (on_ground(bot) && gap.z > -30);
    // A floor on the far side of the shaft has to be jumped to before the ladder ends.
    return gap.z < 0 || (then != nullptr && then->move != Move::ladder && feet(bot).z > then->pos[2] - kStepHeight);
}

bool RouteFollower::reached(edict_t* bot) const {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const wire::Waypoint* then = after_next();
    const V3 gap = V3(waypoint.pos) - feet(bot);
    const float away = gap.level().length();
    switch (waypoint.move) {
        case Move::press: return engine::now < pressed_ + 0.2 || stands_open(bot, path_, next_);
        case Move::teleport: return then != nullptr && (V3(then->pos) - feet(bot)).length() < 100;
        case Move::ladder: return reached_rung(bot);
        case Move::lift: return std::abs(gap.z) < 10;
        // Under a roof, a waypoint is as high as a crouching swimmer gets.
        case Move::swim: return away < kReach && gap.z < (bot->v.waterlevel > 1 ? 40 : 10) && gap.z > -50;
        case Move::jump: return (on_ground(bot) || on_ladder(bot) || bot->v.waterlevel >= 2) && reached_on_foot(bot);
        default: return reached_on_foot(bot);
    }
}

bool RouteFollower::reached_on_foot(edict_t* bot) const {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const wire::Waypoint* then = after_next();
    const V3 gap = V3(waypoint.pos) - feet(bot), leg = (V3(waypoint.pos) - from_).level();
    const float away = gap.level().length();
    if (gap.z > kStepHeight && away < kReach && is_dug_away(bot, gap)) return true;
    if (off_ladder() && gap.z > 0 && !on_ground(bot)) return false;
    const bool overshot = away < 3 * kReach && gap.dot(leg) < 0;
    const bool downhill = then != nullptr && then->pos[2] < waypoint.pos[2] - 8 && waypoint.pos[2] < from_.z - 8;
    if (overshot && downhill && plain(waypoint.move) && gap.z > 0 && gap.z < 60) return true;
    if (gap.z > (waypoint.move == Move::jump ? 12 : kStepHeight + 8) || gap.z < -50) return false;
    if (waypoint.move == Move::drop && gap.z < -kStepHeight) return false;
    // Someone may be standing on the very spot.
    const float held_up = then == nullptr || obstacles_.crowded() ? obstacles_.blocked() : 0;
    const float slack = std::clamp(std::max(held_up, plain(waypoint.move) ? stalled_ - 2 : 0), 0.0F, 1.5F) * 30;
    if (then == nullptr) return away < kExactReach + slack;
    const float onward = (V3(then->pos) - V3(waypoint.pos)).level().length();
    const float reach = plain(then->move) ? std::clamp(onward * 0.3F, kExactReach, kReach) : kExactReach;
    if (away < reach) return true;
    if (away > reach + slack && (away > 3 * reach || !overshot)) return false;
    // From further off, the next leg may be behind a corner.
    const V3 rest = (V3(then->pos) - feet(bot)).level();
    return !plain(then->move) ||
           is_clear(walk_into(bot, rest.unit() * std::min(rest.length(), 48.0F), trace::kIgnorePlayers));
}

V3 RouteFollower::ahead(const edict_t* bot) const {
    constexpr float kFarEnough = 150;
    std::size_t index = next_;
    while (index + 1 < path_.waypoints.size() && (V3(path_.waypoints[index].pos) - feet(bot)).length() < kFarEnough) {
        ++index;
    }
    return V3(path_.waypoints[index].pos).raised(53);
}

// Makes for a point a little ahead on the leg, so that a bot that was pushed aside comes back to it.
void RouteFollower::walk(edict_t* bot, float speed, std::uint32_t players, float seconds, MoveCommand& command) const {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const V3 gap = (V3(waypoint.pos) - feet(bot)).level(), leg = (V3(waypoint.pos) - from_).level();
    const bool cramped = leg.length() < kShortLeg || waypoint.move != Move::walk;
    const float beyond = std::max(gap.dot(leg.unit()) - (cramped ? 20.0F : 90.0F), 0.0F);
    const V3 straight = (gap - leg.unit() * beyond).unit();
    V3 way = plain(waypoint.move) ? steer_round_mates(bot, straight, players) : straight;
    if (way.dot(straight) < 0.99F && is_drop(bot, way * 24, kDeepestDip)) way = straight;

    const wire::Waypoint* then = after_next();
    const bool careful =
        then == nullptr || then->move == Move::ladder || then->move == Move::lift || then->move == Move::press;
    if (careful) speed = std::min(speed, 90 + 4 * gap.length());
    // Steering against the sideways part of its velocity keeps it from swinging wide at corners.
    const V3 moving = velocity(bot).level(), slip = way.right() * moving.dot(way.right());
    command.move = (way - slip * (1 / 120.0F)).unit() * speed;
    const bool risky = slip.length() > 40 || (cramped && moving.length() > 100);
    if (plain(waypoint.move) && on_ground(bot) && risky && is_drop(bot, moving * 0.12F, kDeepestDip)) {
        command.move = (brake(bot, seconds).unit() + way * 0.5F).unit() * kRunSpeed;
    }
}

void RouteFollower::press(const edict_t* bot, MoveCommand& command) {
    const V3 offset = V3(path_.waypoints[next_].pos) - eye(bot);
    command.view = Angles::along(offset);
    if (command.view->to({bot->v.v_angle[0], bot->v.v_angle[1]}).size() > 10) return;
    command.buttons |= button::kUse;
    pressed_ = engine::now;
}

// Amends a walk for whatever else the leg, or the place that the bot is in, calls for.
void RouteFollower::manoeuvre(edict_t* bot, V3 gap, float seconds, MoveCommand& command) const {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const bool over_sill = on_ground(bot) && gap.z < -kStepHeight && feet(bot).z > from_.z + kStepHeight;
    if (waypoint.move == Move::ladder) {
        const wire::Waypoint* then = after_next();
        const bool goes_on = !off_ladder() && then != nullptr && then->move == Move::ladder;
        climb_to(bot, LadderPoint(waypoint), from_, goes_on ? then->pos[2] : waypoint.pos[2], command);
    } else if (on_ladder(bot)) {
        leave_ladder(bot, gap, command);
    } else if (bot->v.waterlevel > 1) {
        swim_to(bot, gap, command);
    } else if (waypoint.move == Move::jump && !over_sill) {
        jump_to(bot, gap, seconds, command);
    } else if (!on_ground(bot) && (waypoint.move == Move::drop || off_ladder())) {
        command.move = glide_to(bot, gap, seconds);
        if (off_ladder() && gap.z > -4 && velocity(bot).z < 60) command.buttons |= button::kDuck;
    } else if (!plain(waypoint.move) && gap.z < -kDeepestDip) {
        const V3 beyond = gap.level() + (V3(waypoint.pos) - from_).level().unit() * 6;  // To be sure of falling
        command.move = beyond.unit() * (ducking(bot) ? kRunSpeed : std::min(110 + 3 * gap.level().length(), kRunSpeed));
    }
    if (waypoint.move == Move::drop && !on_ladder(bot) && is_crawl(bot, from_, V3(waypoint.pos)))
        command.buttons |= button::kDuck;
}

MoveCommand RouteFollower::step(edict_t* bot, wire::Pace pace, std::uint32_t players, Random& random, float seconds) {
    MoveCommand command;
    while (!arrived() && reached(bot)) {
        const wire::Waypoint& passed = path_.waypoints[next_++];
        from_ = passed.move == Move::press || passed.move == Move::teleport ? feet(bot) : V3(passed.pos);
    }
    if (pace == wire::Pace::crouch) command.buttons |= button::kDuck;
    const bool standing = on_ground(bot) && !on_ladder(bot);
    at_gate_ = has_gate_ && standing && gate_seconds_ < kGatePatience && gate_is_shut(bot, path_, next_);
    if (at_gate_) gate_seconds_ += seconds;
    const bool resting = arrived() || at_gate_ || (pace == wire::Pace::wait && standing);
    if (resting) {
        if (!obstacles_.give_way(bot, false, command)) command.move = brake(bot, seconds);
        if (bot->v.waterlevel > 2) command.buttons |= button::kJump;
        obstacles_.rest();
        if (arrived() && !path_.waypoints.empty()) stalled_ = 0;
        return command;
    }

    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const V3 gap = V3(waypoint.pos) - feet(bot);
    if (waypoint.move == Move::press || (waypoint.move == Move::lift && gap.level().length() < kExactReach)) {
        command.move = brake(bot, seconds);
        if (waypoint.move == Move::press) press(bot, command);
        return command;
    }
    const wire::Waypoint* exit = waypoint.move == Move::teleport ? after_next() : nullptr;
    if (exit != nullptr && standing && stalled_ < kExitPatience && stands_at(players, V3(exit->pos))) {
        command.move = brake(bot, seconds);
        return command;
    }
    travel(bot, pace, players, random, seconds, command);
    return command;
}

// Moves along the present leg, with the group and past what is in the way.
void RouteFollower::travel(edict_t* bot, wire::Pace pace, std::uint32_t players, Random& random, float seconds,
                           MoveCommand& command) {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const V3 gap = V3(waypoint.pos) - feet(bot);
    const bool quiet = pace == wire::Pace::walk && waypoint.move == Move::walk;
    walk(bot, quiet ? kWalkSpeed : kRunSpeed, players, seconds, command);
    const bool spaced = waypoint.move == Move::walk && on_ground(bot) && !ducking(bot) && stalled_ < kGroupPatience;
    const bool holds_back =
        spaced && spacing_.keep(bot, gap, players, {group_.members & players, group_.leader}, random, command);
    command.committed = !on_ground(bot) || waypoint.move == Move::jump;
    if (waypoint.move == Move::crouch) command.buttons |= button::kDuck;

    manoeuvre(bot, gap, seconds, command);
    const bool delicate = waypoint.move == Move::ladder && gap.level().length() < 24;
    if (holds_back) {
        obstacles_.rest();
    } else {
        obstacles_.overcome(bot, gap, delicate, random, seconds, command);
    }
    // A crouch in the air lowers the head, which has to reach a ladder that hangs above the floor.
    if (delicate && gap.z > 0 && !on_ground(bot) && !on_ladder(bot)) command.buttons &= ~button::kDuck;
    obstacles_.give_way(bot, true, command);
}

}  // namespace cobot
