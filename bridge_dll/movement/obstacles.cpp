#include "movement/obstacles.h"

#include <array>
#include <utility>

#include "movement/ground_checks.h"
#include "movement/ladders.h"
#include "senses/sight.h"

namespace cobot {
namespace {

constexpr float kMateClearance = 72;
constexpr float kHeadway = 25;  // Units a second, below which a bot is getting nowhere
constexpr float kNoticeSeconds = 0.1F, kJumpAfterSeconds = 0.7F, kQueueSeconds = 1.2F, kDesperateSeconds = 2;
constexpr float kSeamSeconds = 0.25F, kShotRange = 200;
constexpr float kPaneRange = 64, kHarmlessFall = 150, kHighestJump = 66;
constexpr double kDiagnosisInterval = 0.15, kRequestSeconds = 0.35;
constexpr double kPatience = 4, kRetryAfter = 15;  // Seconds, with something that will not break
constexpr float kSafeDepth = 60;                   // A dodge goes down no more than can be jumped back up
constexpr float kHeadOn = -0.3F;                   // The cosine between two bots' ways
constexpr int kUseOnly = 256;                      // A door's spawn flag

// "Let me past", from one bot to another that it has walked into.
struct MakeWayRequest {
    double at = -1;
    int from = 0;
    V3 way;
};
std::array<MakeWayRequest, engine::kMaxSlots + 1> requests;  // By the slot that is asked
std::array<MakeWayRequest, engine::kMaxSlots + 1> headings;  // Where each travelling bot is trying to go

MakeWayRequest& request_to(const edict_t* player) {
    return requests[static_cast<std::size_t>(engine::slot_of(player))];
}

bool is_fresh(const MakeWayRequest& request) {
    return engine::now >= request.at && engine::now < request.at + kRequestSeconds;
}

bool can_step(edict_t* bot, V3 offset) { return is_clear(walk_into(bot, offset)) && !is_drop(bot, offset, kSafeDepth); }

// A human always goes first. Of two bots who meet head-on or wedge each other, the one coming down a ladder, or else
// the lower slot, goes first.
bool yields(const edict_t* bot, const MakeWayRequest& request) {
    if (game::player(request.from).kind == wire::PlayerKind::human) return true;
    const edict_t* asker = engine::edict(request.from);
    const int slot = engine::slot_of(bot);
    const bool wedged = is_fresh(request_to(asker)) && request_to(asker).from == slot;
    if (!wedged && headings[static_cast<std::size_t>(slot)].way.dot(request.way) > kHeadOn) return false;
    return std::abs(request.way.z) > 0.7F ? request.way.z < 0 : request.from < slot;
}

edict_t* shot_at(edict_t* bot, V3 direction) {
    return trace_line(eye(bot), eye(bot) + direction.unit() * kShotRange, trace::kEverything, bot).pHit;
}

// Where a shot would hit a brush: straight ahead if it can, or else at the rim, since it may be only a frame.
V3 weak_point(edict_t* bot, const edict_t* brush, V3 ahead) {
    const V3 centre = middle(brush), half = V3(brush->v.absmax) - centre, off = ahead - centre;
    const auto within = [](float value, float size, float share) {
        const float limit = std::max(size * share - 3, 0.0F);
        return std::clamp(value, -limit, limit);
    };
    const auto towards = [&](V3 wish, float share) {
        return centre + V3(within(wish.x, half.x, share), within(wish.y, half.y, share), within(wish.z, half.z, share));
    };
    for (const V3 point : {towards(off, 0.6F), towards({999, 999, off.z}, 1), towards({-999, -999, off.z}, 1),
                           towards({0, 0, 999}, 1), towards({0, 0, -999}, 1)}) {
        if (shot_at(bot, point - eye(bot)) == brush) return point;
    }
    return centre;
}

}  // namespace

V3 steer_round_mates(const edict_t* bot, V3 way, std::uint32_t mates) {
    V3 bent = way;
    for_slots(mates, [&](int slot) {
        const edict_t* other = engine::edict(slot);
        const V3 offset = origin(other) - origin(bot);
        const float along = offset.dot(way), across = offset.dot(way.right());
        if (other == bot || along < 0 || along > kMateClearance || std::abs(across) > 36 || std::abs(offset.z) > 60)
            return;
        if (velocity(other).dot(way) > std::max(velocity(bot).dot(way) - 20, 60.0F)) return;
        bent = bent + way.right() * (across > 4 ? -0.9F : 0.9F);
    });
    return bent.unit();
}

void make_way_for_humans(const edict_t* bot, std::uint32_t humans) {
    for_slots(humans, [&](int slot) {
        const edict_t* human = engine::edict(slot);
        const V3 offset = origin(bot) - origin(human);
        if (offset.level().length() > kMateClearance + 24 || std::abs(offset.z) > 60) return;
        // His keys tell where he wants to go. His speed does not, once the bot has stopped him.
        const auto key = [&](int pressed) { return (human->v.button & pressed) != 0 ? 1.0F : 0.0F; };
        const V3 facing = Angles{0, human->v.v_angle[1]}.heading();
        const V3 way = (facing * (key(button::kForward) - key(button::kBack)) +
                        facing.right() * (key(button::kRight) - key(button::kLeft)))
                           .unit();
        const bool outrun = velocity(bot).dot(way) > 100;
        if (offset.dot(way) > 16 && std::abs(offset.dot(way.right())) < 40 && !outrun)
            request_to(bot) = {engine::now, slot, way};
    });
}

bool Obstacles::give_way(edict_t* bot, bool travelling, MoveCommand& command) {
    const MakeWayRequest& request = request_to(bot);
    if (!is_fresh(request)) return false;
    const edict_t* asker = engine::edict(request.from);
    if (travelling && !yields(bot, request)) return false;
    if (on_ladder(bot)) {
        leave_ladder(bot, request.way * 60, command);
        return true;
    }
    const V3 way =
        request.way.level().length() > 0.1F ? request.way.level().unit() : Angles{0, bot->v.v_angle[1]}.heading() * -1;
    const V3 aside = way.right() * ((origin(bot) - origin(asker)).dot(way.right()) < 0 ? -1.0F : 1.0F);
    for (const V3 step : {aside, (aside + way).unit(), way, (way - aside).unit(), aside * -1}) {
        if (!can_step(bot, step * 20)) continue;
        command.move = step * kRunSpeed;
        avoid_falling(bot, kSafeDepth, command);
        return true;
    }
    const edict_t* behind = walk_into(bot, way * 20).pHit;
    if (classname_of(behind) == "player" && behind != asker) {  // The whole queue has to back out.
        request_to(behind) = request;
        command.move = way * kRunSpeed;
        return true;
    }
    if (!travelling) command.buttons |= button::kDuck;  // Cornered, he can at least be jumped over.
    return false;
}

bool Obstacles::break_through(edict_t* bot, const edict_t* thing, V3 way) {
    if (classname_of(thing) != "func_breakable" || thing->v.takedamage <= 0) return false;
    if (thing != breakable_ || engine::now > breakable_since_ + kRetryAfter) {
        breakable_ = thing;
        breakable_since_ = engine::now;
        breakable_health_ = thing->v.health;
    }
    if (engine::now > breakable_since_ + kPatience) return false;
    aim_point_ = weak_point(bot, thing, eye(bot) + way * 24);
    break_until_ = engine::now + 2 * kDiagnosisInterval;
    return true;
}

bool Obstacles::take_damage_done() {
    constexpr float kMostLeft = 0.99F;  // Of its health. A hit that takes less is no progress.
    return breaking() && breakable_->v.health < kMostLeft * std::exchange(breakable_health_, breakable_->v.health);
}

bool Obstacles::open(edict_t* bot, const edict_t* door, V3 way, MoveCommand& command) {
    if (classname_of(door).substr(0, 9) != "func_door") return false;
    const bool swinging = V3(door->v.avelocity).length() > 0;
    const V3 sweep_here = (origin(bot) - origin(door)).right() * -door->v.avelocity[1];
    if (swinging && sweep_here.dot(way) < 0 && can_step(bot, way * -24)) {  // It opens this way.
        dodge_ = origin(bot) - way * 48;
        dodge_until_ = engine::now + 0.3;
    }
    if (swinging || velocity(door).length() > 0) {
        blocked_ = std::min(blocked_, kSeamSeconds);
        return true;
    }
    if ((door->v.spawnflags & kUseOnly) == 0 || engine::now < next_use_) return false;
    if (std::abs(door->v.angles[1]) > 30 && blocked_ < 1) return false;  // It stands open already.
    aim_point_ = middle(door);
    face_until_ = engine::now + 2 * kDiagnosisInterval;
    if (Angles{bot->v.v_angle[0], bot->v.v_angle[1]}.to(Angles::along(aim_point_ - eye(bot))).size() < 25) {
        command.buttons |= button::kUse;
        next_use_ = engine::now + 1.5;
    }
    return true;
}

// Looks for a pane, which may be behind a step or over a sill, or a grate underfoot; and for a door,
// which swings away only from a player who faces it.
bool Obstacles::probe_ahead(edict_t* bot, V3 gap) {
    const V3 way = gap.level().unit(), reach = way * std::min(gap.level().length() + 16, kPaneRange);
    if (gap.z < -kStepHeight && on_ground(bot) && break_through(bot, bot->v.groundentity, {0, 0, -1})) {
        duck_until_ = break_until_;  // Or a knife would not reach
        return true;
    }
    for (const float height : {0.0F, std::clamp(gap.z + 1, 1.0F, kSafeDepth), kStepHeight}) {
        const V3 level = feet(bot).raised(18 + height);
        const TraceResult hit = trace_hull(level, level + reach, trace::kIgnorePlayers, hull::kDucking, bot);
        if (break_through(bot, hit.pHit, way)) return true;
        // A hull that touches a pane starts inside it, and may name nothing.
        if (hit.fStartSolid != 0 &&
            break_through(bot, trace_line(level, level + reach, trace::kIgnorePlayers, bot).pHit, way))
            return true;
        if (classname_of(hit.pHit) == "func_door_rotating" && engine::now >= face_until_) {
            aim_point_ = eye(bot) - V3(hit.vecPlaneNormal) * 400;
            face_until_ = engine::now + kDiagnosisInterval;
        }
        if (is_clear(hit) && gap.z <= kStepHeight) break;
    }
    return false;
}

// The least step to one side from which the way ahead is clear.
bool Obstacles::sidestep(edict_t* bot, V3 way) {
    for (const float width : {5.0F, 12.0F, 22.0F, 36.0F, 52.0F}) {
        for (const float side : {side_, -side_}) {
            const V3 step = way.right() * (side * width), there = origin(bot).raised(ducking(bot) ? 1 : 8) + step;
            if (!is_clear(sweep(bot, there, there + way * 20)) || !can_step(bot, step)) continue;
            side_ = side;
            dodge_ = origin(bot) + step + step.unit() * 5 + way * 4;
            dodge_until_ = engine::now + 0.15 + width / (ducking(bot) ? 60 : 130);
            return true;
        }
    }
    return false;
}

// Anywhere that is free. The longer it has been stuck, the further it goes and the more it dares.
void Obstacles::dodge(edict_t* bot, V3 way, Random& random) {
    const bool desperate = blocked_ > kDesperateSeconds;
    for (int attempt = 0; attempt < 4; ++attempt) {
        const V3 step = Angles{0, Angles::along(way).yaw + random.around(desperate ? 180 : 130)}.heading();
        if (!is_clear(walk_into(bot, step * 20)) || is_drop(bot, step * 30, desperate ? kHarmlessFall : kSafeDepth))
            continue;
        dodge_ = origin(bot) + step * (desperate ? 120 : 36);
        dodge_until_ = engine::now + (desperate ? 0.7 : 0.3);
        return;
    }
}

// Asks a mate to make way, and says whether to queue behind him because he is going the same way.
bool Obstacles::meet_player(edict_t* bot, const edict_t* other, V3 way) {
    const int slot = engine::slot_of(bot);
    if (game::player(engine::slot_of(other)).team != game::player(slot).team) return false;
    request_to(other) = {engine::now, slot, way};
    const MakeWayRequest& heading = headings[static_cast<std::size_t>(engine::slot_of(other))];
    return is_fresh(heading) && heading.way.dot(way) > kHeadOn && blocked_ < kQueueSeconds;
}

void Obstacles::diagnose(edict_t* bot, V3 gap, bool delicate, Random& random, MoveCommand& command) {
    const V3 from = origin(bot), way = gap.level().unit();
    const bool upright = (on_ladder(bot) || bot->v.waterlevel > 1) && std::abs(gap.z) > gap.level().length();
    const V3 onward = upright ? V3(0, 0, std::copysign(1.0F, gap.z)) : way;
    const TraceResult hit = upright ? sweep(bot, from, from + onward * 24) : walk_into(bot, way * 20);
    if (break_through(bot, hit.pHit, onward) || open(bot, hit.pHit, way, command) || probe_ahead(bot, gap)) return;

    // Going down a ladder or off a ledge, the mate in the way is the one that he stands on.
    const bool riding = on_ground(bot) && gap.z < -kStepHeight && classname_of(bot->v.groundentity) == "player";
    const edict_t* other = riding ? bot->v.groundentity : hit.pHit;
    const bool player = classname_of(other) == "player";
    if (player || classname_of(other) == "hostage_entity") crowded_until_ = engine::now + 2 * kDiagnosisInterval;
    if (player && meet_player(bot, other, riding ? V3(0, 0, -1) : onward)) return;

    const V3 low = feet(bot).raised(18.05F);
    if (!player && !is_clear(hit) && !ducking(bot) &&
        (upright || is_clear(trace_hull(low, low + way * 20, trace::kEverything, hull::kDucking, bot)))) {
        duck_until_ = engine::now + 0.8;
        return;
    }
    if (on_ladder(bot)) {
        if (!player && blocked_ > kDesperateSeconds) command.buttons |= button::kJump;
        return;
    }
    if (engine::now < duck_until_ - 0.3 || (delicate && !player && blocked_ < kJumpAfterSeconds)) return;
    // A bot that has fallen below its route waits for a new one.
    if (gap.z < kHighestJump || gap.level().length() > kPaneRange || blocked_ > kDesperateSeconds) {
        work_free(bot, way, !is_clear(hit), random, command);
    }
}

// `solid` is false when nothing shows in the way: seams between slopes catch a player that they should not.
void Obstacles::work_free(edict_t* bot, V3 way, bool solid, Random& random, MoveCommand& command) {
    const bool patient = blocked_ < kJumpAfterSeconds;
    if (solid && (patient || random.chance(0.4F)) && sidestep(bot, way)) return;
    if (blocked_ < (crowded() ? kJumpAfterSeconds : kSeamSeconds)) return;
    if (!crowded() && !patient && !ducking(bot) && random.chance(0.5F)) {  // The smaller box has other seams.
        duck_until_ = engine::now + 0.9;
        return;
    }
    const bool ledge = is_drop(bot, way.right() * 24, kHarmlessFall) || is_drop(bot, way.right() * -24, kHarmlessFall);
    const bool hop = (patient || random.chance(0.5F)) && !(crowded() && (ledge || blocked_ < kDesperateSeconds));
    if (hop && on_ground(bot) && !is_drop(bot, way * 48, kSafeDepth)) {
        command.buttons |= button::kJump;
    } else {
        dodge(bot, way, random);
    }
}

void Obstacles::overcome(edict_t* bot, V3 gap, bool delicate, Random& random, float seconds, MoveCommand& command) {
    const bool free = on_ladder(bot) || bot->v.waterlevel > 1;
    const float headway = velocity(bot).dot(free ? gap.unit() : gap.level().unit());
    const bool hovering =
        !free && on_ground(bot) && gap.level().length() < (gap.z > 0 ? 24 : 7) && std::abs(gap.z) > kStepHeight + 8;
    const bool dodging = engine::now < dodge_until_ && !on_ladder(bot) && (dodge_ - origin(bot)).level().length() > 5;
    const bool held_up = headway < kHeadway || hovering;
    blocked_ = std::clamp(blocked_ + (held_up ? seconds : -seconds), 0.0F, kDesperateSeconds + 0.5F);
    if (!dodging) dodge_until_ = 0;
    headings[static_cast<std::size_t>(engine::slot_of(bot))] = {engine::now, 0, free ? gap.unit() : gap.level().unit()};

    const bool pushing = (on_ground(bot) || free) && (command.buttons & button::kJump) == 0;
    if (held_up && blocked_ > kNoticeSeconds && pushing && !dodging && engine::now >= next_diagnosis_) {
        next_diagnosis_ = engine::now + kDiagnosisInterval;
        diagnose(bot, gap, delicate, random, command);
    } else if ((held_up || gap.level().length() < kPaneRange) && engine::now >= next_probe_) {
        next_probe_ = engine::now + kDiagnosisInterval;
        probe_ahead(bot, gap);
    }
    act(bot, dodging, command);
}

void Obstacles::act(edict_t* bot, bool dodging, MoveCommand& command) const {
    // At the water's surface, ducking keeps a swimmer from diving, and the game from lifting him onto the bank.
    const bool afloat = !on_ground(bot) && !on_ladder(bot) && (bot->v.waterlevel == 1 || bot->v.waterlevel == 2);
    const bool airborne = !on_ground(bot) && !on_ladder(bot) && bot->v.waterlevel == 0;
    if ((engine::now < duck_until_ && !afloat) || (blocked_ > kJumpAfterSeconds && airborne)) {
        command.buttons |= button::kDuck;
    }
    if (breaking() || engine::now < face_until_) command.view = Angles::along(aim_point_ - eye(bot));
    if (breaking()) {
        command.view = *command.view - recoil(bot, 0);
        const Angles barrel = Angles{bot->v.v_angle[0], bot->v.v_angle[1]} + punch(bot);
        const bool aimed = shot_at(bot, barrel.forward()) == breakable_;
        if (aimed && (bot->v.button & button::kAttack) == 0) command.buttons |= button::kAttack;
        command.buttons &= ~button::kJump;
        if (on_ladder(bot)) command.move = {};
    } else if (dodging) {
        command.move = ((dodge_ - origin(bot)).level() * 12 - velocity(bot).level()).unit() * kRunSpeed;
        avoid_falling(bot, blocked_ > kDesperateSeconds ? kHarmlessFall : kSafeDepth, command);
    }
}

}  // namespace cobot
