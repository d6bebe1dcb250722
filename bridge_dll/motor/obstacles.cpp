#include "motor/obstacles.h"

#include <array>

#include "motor/footing.h"
#include "motor/ladders.h"
#include "senses/sight.h"

namespace cobot {
namespace {

constexpr float kElbowRoom = 72;
constexpr float kHeadway = 25;  // Units a second, below which a bot is getting nowhere
constexpr float kNoticeSeconds = 0.1F, kJumpAfterSeconds = 0.7F;
constexpr double kStudyInterval = 0.15, kPleaSeconds = 0.35;
constexpr double kPatience = 4, kRetryAfter = 15;  // Seconds, with something that will not break
constexpr float kSafeDepth = 60;                   // A dodge goes down no more than can be jumped back up
constexpr int kUseOnly = 256;                      // A door's spawn flag

// "Let me past", from one bot to another that it has walked into.
struct Plea {
    double at = -1;
    int from = 0;
    V3 way;
};
std::array<Plea, engine::kMaxSlots + 1> pleas;

Plea& plea_to(const edict_t* player) { return pleas[static_cast<std::size_t>(engine::slot_of(player))]; }

bool is_fresh(const Plea& plea) { return engine::now >= plea.at && engine::now < plea.at + kPleaSeconds; }

bool can_step(edict_t* bot, V3 offset) { return is_clear(walk_into(bot, offset)) && !is_void(bot, offset, kSafeDepth); }

V3 nearest_in(const edict_t* brush, V3 point) {
    const V3 centre = middle(brush), half = (V3(brush->v.absmax) - centre) * 0.6F, off = point - centre;
    const auto within = [](float value, float limit) { return std::min(std::max(value, -limit), limit); };
    return centre + V3(within(off.x, half.x), within(off.y, half.y), within(off.z, half.z));
}

}  // namespace

V3 round_mates(const edict_t* bot, V3 way, std::uint32_t mates) {
    V3 bent = way;
    for_slots(mates, [&](int slot) {
        const edict_t* other = engine::edict(slot);
        const V3 offset = origin(other) - origin(bot);
        const float along = offset.dot(way), across = offset.dot(way.right());
        if (other == bot || along < 0 || along > kElbowRoom || std::abs(across) > 36 || std::abs(offset.z) > 60) return;
        if (velocity(other).dot(way) > std::max(velocity(bot).dot(way) - 20, 60.0F)) return;
        bent = bent + way.right() * (across > 4 ? -0.9F : 0.9F);
    });
    return bent.unit();
}

bool Obstacles::give_way(edict_t* bot, bool travelling, Stride& stride) {
    const Plea& plea = plea_to(bot);
    if (!is_fresh(plea)) return false;
    const edict_t* asker = engine::edict(plea.from);
    if (travelling) {
        // Of two who meet head-on, the one who is going down a ladder, or else the lower slot, goes first.
        const Plea& own = plea_to(asker);
        if (!is_fresh(own) || own.from != engine::slot_of(bot)) return false;
        const float above = origin(asker).z - origin(bot).z;
        if (std::abs(above) > 30 ? above < 0 : plea.from > own.from) return false;
    }
    if (on_ladder(bot)) {
        leave_ladder(bot, plea.way * 60, stride);
        return true;
    }
    const V3 way = plea.way.level().unit();
    const V3 aside = way.right() * ((origin(bot) - origin(asker)).dot(way.right()) < 0 ? -1.0F : 1.0F);
    for (const V3 step : {aside, (aside + way).unit(), way, (way - aside).unit(), aside * -1}) {
        if (!can_step(bot, step * 20)) continue;
        stride.move = step * kRunSpeed;
        return true;
    }
    if (!travelling) stride.buttons |= button::kDuck;  // Cornered, he can at least be jumped over.
    return false;
}

bool Obstacles::attack(edict_t* bot, const edict_t* thing, V3 way) {
    if (kind_of(thing) != "func_breakable" || thing->v.takedamage <= 0) return false;
    if (thing != victim_ || engine::now > victim_since_ + kRetryAfter) {
        victim_ = thing;
        victim_since_ = engine::now;
    }
    if (engine::now > victim_since_ + kPatience) return false;
    mark_ = nearest_in(thing, eye(bot) + way * 24);
    break_until_ = engine::now + 2 * kStudyInterval;
    return true;
}

bool Obstacles::open(edict_t* bot, const edict_t* door, V3 way, Stride& stride) {
    if (kind_of(door).substr(0, 9) != "func_door") return false;
    const bool swinging = V3(door->v.avelocity).length() > 0;
    if (swinging && blocked_ > 0.3F && can_step(bot, way * -24)) {  // It opens this way, and he is stopping it.
        dodge_ = way * -1;
        dodge_until_ = engine::now + 0.3;
    }
    if (swinging || velocity(door).length() > 0) return true;
    if ((door->v.spawnflags & kUseOnly) == 0 || engine::now < next_use_) return false;
    if (std::abs(door->v.angles[1]) > 30 && blocked_ < 1) return false;  // It stands open already.
    mark_ = middle(door);
    face_until_ = engine::now + 2 * kStudyInterval;
    if (Angles{bot->v.v_angle[0], bot->v.v_angle[1]}.to(Angles::along(mark_ - eye(bot))).size() < 25) {
        stride.buttons |= button::kUse;
        next_use_ = engine::now + 1.5;
    }
    return true;
}

// Takes the least turn that is free, and keeps to one side so as not to dither.
void Obstacles::dodge(edict_t* bot, V3 way, V3 normal, Dice& dice) {
    const float lean = normal.dot(way.right());
    if (engine::now > dodge_until_ + 0.6) side_ = std::abs(lean) > 0.1F ? std::copysign(1.0F, lean) : side_;
    if (blocked_ > kJumpAfterSeconds && dice.chance(0.3F)) side_ = -side_;
    for (const float turn : {35.0F, 65.0F, 95.0F, -35.0F, -65.0F, -95.0F, 135.0F, -135.0F}) {
        const V3 step = way * std::cos(turn * kDegree) + way.right() * (side_ * std::sin(turn * kDegree));
        if (!can_step(bot, step * 18)) continue;
        side_ = turn < 0 ? -side_ : side_;
        dodge_ = step;
        dodge_until_ = engine::now + dice.between(0.15F, 0.2F + std::min(blocked_, 1.0F) * 0.25F);
        return;
    }
}

void Obstacles::study(edict_t* bot, V3 gap, Dice& dice, Stride& stride) {
    const V3 from = origin(bot), way = gap.level().unit();
    const bool upright = on_ladder(bot) || bot->v.waterlevel > 1 || std::abs(gap.z) > 3 * gap.level().length();
    const V3 onward = upright ? V3(0, 0, std::copysign(1.0F, gap.z)) : way;
    const TraceResult hit = upright ? sweep(bot, from, from + onward * 24) : walk_into(bot, way * 24);
    if (attack(bot, hit.pHit, onward) || open(bot, hit.pHit, way, stride)) return;
    // A grate may be under his feet, or over a sill that he has yet to jump onto.
    if (gap.z < -kStepHeight && on_ground(bot) && attack(bot, bot->v.groundentity, {0, 0, -1})) return;
    const V3 level = feet(bot).raised(18 + std::max(gap.z + 1, 0.0F));
    if (attack(bot, trace_hull(level, level + way * 40, trace::kIgnorePlayers, hull::kDucking, bot).pHit, way)) return;

    const bool player = kind_of(hit.pHit) == "player";
    if (player && game::player(engine::slot_of(hit.pHit)).team == game::player(engine::slot_of(bot)).team) {
        plea_to(hit.pHit) = {engine::now, engine::slot_of(bot), onward};
    }
    const V3 low = feet(bot).raised(18);
    if (!player && !is_clear(hit) && !ducking(bot) &&
        (upright || is_clear(trace_hull(low, low + way * 24, trace::kEverything, hull::kDucking, bot)))) {
        duck_until_ = engine::now + 0.8;
        return;
    }
    if (on_ladder(bot)) {
        if (!player && blocked_ > 1.5F) stride.buttons |= button::kJump;
        return;
    }
    if (engine::now > duck_until_ - 0.3) dodge(bot, way, V3(hit.vecPlaneNormal), dice);
    if (blocked_ > kJumpAfterSeconds && on_ground(bot) && dice.chance(0.5F) && !is_void(bot, way * 48, kSafeDepth)) {
        stride.buttons |= button::kJump;
    }
}

void Obstacles::overcome(edict_t* bot, V3 gap, Dice& dice, float seconds, Stride& stride) {
    const bool free = on_ladder(bot) || bot->v.waterlevel > 1;
    const float headway = free ? velocity(bot).length() : velocity(bot).dot(gap.level().unit());
    const bool hovering = !free && gap.level().length() < 10 && std::abs(gap.z) > kStepHeight;
    blocked_ = headway < kHeadway || hovering ? blocked_ + seconds : std::max(0.0F, blocked_ - 2 * seconds);
    blocked_ = std::min(blocked_, 2.0F);
    if (blocked_ > kNoticeSeconds && headway < 2 * kHeadway && engine::now >= std::max(next_study_, dodge_until_)) {
        next_study_ = engine::now + kStudyInterval;
        const bool pushing = on_ground(bot) || free;
        if (pushing && (stride.buttons & button::kJump) == 0) study(bot, gap, dice, stride);
    }
    if (engine::now < duck_until_ || (blocked_ > kJumpAfterSeconds && !on_ground(bot) && !free)) {
        stride.buttons |= button::kDuck;
    }
    if (breaking() || engine::now < face_until_) stride.view = Angles::along(mark_ - eye(bot));
    if (breaking()) {
        const bool aimed = stride.view->to({bot->v.v_angle[0], bot->v.v_angle[1]}).size() < 12;
        if (aimed && (bot->v.button & button::kAttack) == 0) stride.buttons |= button::kAttack;
        stride.buttons &= ~button::kJump;
        if (on_ladder(bot)) stride.move = {};
    } else if (engine::now < dodge_until_ && !on_ladder(bot)) {
        stride.move = dodge_ * kRunSpeed;
    }
}

}  // namespace cobot
