#include "motor/legs.h"

#include "senses/sight.h"

namespace cobot {
namespace {

using wire::Move;

constexpr float kReach = 22, kExactReach = 9;  // How near counts as being at a waypoint
constexpr float kStepHeight = 18;
constexpr float kProgress = 8;  // Units by which a path must grow shorter to count
constexpr float kElbowRoom = 64;

bool plain(Move move) { return move == Move::walk || move == Move::crouch; }

// Bends the way round team-mates who stand in it.
V3 round_players(const edict_t* bot, V3 way, std::uint32_t players) {
    V3 bent = way;
    for_slots(players, [&](int slot) {
        const edict_t* other = engine::edict(slot);
        const V3 offset = origin(other) - origin(bot);
        const float along = offset.dot(way), across = offset.dot(way.right());
        if (other == bot || along < 0 || along > kElbowRoom || std::abs(across) > 36 || std::abs(offset.z) > 60) return;
        if (velocity(other).dot(way) > velocity(bot).dot(way) - 20 && velocity(other).dot(way) > 60) return;
        bent = bent + way.right() * (across > 4 ? -0.9F : 0.9F);
    });
    return bent.unit();
}

}  // namespace

void Legs::follow(wire::Path path, const edict_t* bot) {
    path_ = std::move(path);
    next_ = 0;
    from_ = feet(bot);
    shortest_ = remaining(bot);
}

void Legs::turn_back(const edict_t* bot) {
    wire::Path back{path_.id, {}};
    for (auto it = path_.waypoints.rbegin(); it != path_.waypoints.rend(); ++it) {
        back.waypoints.push_back({it->pos, Move::walk, 0});
        if (it->move != Move::walk) break;
    }
    if (back.waypoints.size() > 1) follow(std::move(back), bot);
}

float Legs::remaining(const edict_t* bot) const {
    float length = 0;
    V3 at = feet(bot);
    for (std::size_t index = next_; index < path_.waypoints.size(); ++index) {
        const V3 to(path_.waypoints[index].pos);
        length += (to - at).length();
        at = to;
    }
    return length;
}

void Legs::clock(const edict_t* bot, float seconds) {
    const float left = remaining(bot);
    stalled_ += seconds;
    if (left > shortest_ - kProgress && !arrived()) return;
    shortest_ = left;
    stalled_ = 0;
}

bool Legs::reached(const edict_t* bot) const {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const V3 gap = V3(waypoint.pos) - feet(bot);
    const bool last = next_ + 1 == path_.waypoints.size();
    const float away = gap.level().length();
    switch (waypoint.move) {
        case Move::press: return engine::now < pressed_ + 0.2;
        case Move::teleport: return !last && (V3(path_.waypoints[next_ + 1].pos) - feet(bot)).length() < 100;
        case Move::ladder: return away < 40 && (waypoint.pos[2] > from_.z ? gap.z < 2 : gap.z > -10);
        default: break;
    }
    if (gap.z > kStepHeight + 8 || gap.z < -50) return false;
    if (last || !plain(path_.waypoints[next_ + 1].move)) return away < kExactReach + blocked_ * 30;
    return away < kReach || (away < 3 * kReach && gap.dot((V3(waypoint.pos) - from_).level()) < 0);
}

V3 Legs::ahead(const edict_t* bot) const {
    constexpr float kFarEnough = 150;
    std::size_t index = next_;
    while (index + 1 < path_.waypoints.size() && (V3(path_.waypoints[index].pos) - feet(bot)).length() < kFarEnough) {
        ++index;
    }
    return V3(path_.waypoints[index].pos).raised(53);
}

void Legs::climb(const edict_t* bot, Stride& stride) const {
    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const bool up = waypoint.pos[2] > feet(bot).z;
    stride.view = Angles{up ? -60.0F : 80.0F, waypoint.facing};
    if (on_ladder(bot)) stride.move = stride.view->heading() * kRunSpeed;
}

void Legs::get_free(edict_t* bot, Stride& stride, Dice& dice, float seconds) {
    const V3 way = stride.move.unit();
    blocked_ = velocity(bot).length() < 30 ? blocked_ + seconds : std::max(0.0F, blocked_ - seconds);
    if (blocked_ > 0.3F && engine::now > sidestep_until_ && !breaking()) {
        const TraceResult hit = trace_hull(origin(bot), origin(bot) + way * 32, trace::kIgnorePlayers,
                                           ducking(bot) ? hull::kDucking : hull::kStanding, bot);
        const std::string_view what = hit.pHit != nullptr ? engine::text(hit.pHit->v.classname) : "";
        if (what == "func_breakable" && hit.pHit->v.takedamage > 0) {
            obstacle_ = middle(hit.pHit);
            break_until_ = engine::now + 0.5;
        } else {
            side_ = dice.chance(0.7F) ? -side_ : side_;
            sidestep_until_ = engine::now + dice.between(0.2F, 0.5F);
            if (what.substr(0, 9) == "func_door") stride.buttons |= button::kUse;
            if (blocked_ > 0.6F) stride.buttons |= button::kJump;
        }
    }
    if (breaking()) {
        stride.view = Angles::along(obstacle_ - eye(bot));
        if ((bot->v.button & button::kAttack) == 0) stride.buttons |= button::kAttack;
    } else if (engine::now < sidestep_until_) {
        stride.move = (way * 0.3F + way.right() * side_).unit() * kRunSpeed;
        if (!on_ground(bot)) stride.buttons |= button::kDuck;
    }
}

Stride Legs::step(edict_t* bot, wire::Pace pace, std::uint32_t players, Dice& dice, float seconds) {
    Stride stride;
    while (!arrived() && reached(bot)) from_ = V3(path_.waypoints[next_++].pos);
    if (pace == wire::Pace::crouch) stride.buttons |= button::kDuck;
    if (arrived() || (pace == wire::Pace::wait && on_ground(bot))) {
        stride.move = brake(bot, seconds);
        blocked_ = 0;
        return stride;
    }

    const wire::Waypoint& waypoint = path_.waypoints[next_];
    const V3 gap = V3(waypoint.pos) - feet(bot);
    const float speed = pace == wire::Pace::walk && waypoint.move == Move::walk ? kWalkSpeed : kRunSpeed;
    V3 way = gap.level().unit();
    if (plain(waypoint.move)) way = round_players(bot, way, players);
    // Steering against the sideways part of its velocity keeps it from swinging wide at corners.
    const V3 slip = way.right() * velocity(bot).dot(way.right());
    stride.move = (way - slip * (1 / 200.0F)).unit() * speed;
    stride.committed = !on_ground(bot) || waypoint.move == Move::jump;

    switch (waypoint.move) {
        case Move::crouch: stride.buttons |= button::kDuck; break;
        case Move::jump:
            if (!on_ground(bot)) {
                stride.buttons |= button::kDuck;
            } else if ((bot->v.button & button::kJump) == 0 && (feet(bot) - from_).length() < 40) {
                stride.buttons |= button::kJump;
            }
            break;
        case Move::ladder: climb(bot, stride); break;
        case Move::swim: stride.move = gap.unit() * kRunSpeed; break;
        case Move::press:
            stride.view = Angles::along(V3(waypoint.pos) - eye(bot));
            stride.move = {};
            if (stride.view->to({bot->v.v_angle[0], bot->v.v_angle[1]}).size() < 10) {
                stride.buttons |= button::kUse;
                pressed_ = engine::now;
            }
            return stride;
        case Move::lift:
            if (gap.level().length() > kReach) break;
            stride.move = {};
            return stride;
        default: break;
    }
    get_free(bot, stride, dice, seconds);
    return stride;
}

}  // namespace cobot
