// On a ladder the game ignores the speeds asked for. It takes the direction keys through the view, pitch
// and all, and turns whatever points into the ladder upward.
#include "movement/ladders.h"

#include "movement/ground_checks.h"

namespace cobot {
namespace {

constexpr float kThickestLadder = 15;
constexpr float kCreepSpeed = 90;  // Slow enough to step off a ledge and still catch the ladder below
constexpr float kWideShaft = 24;   // Too far to drift across from the top of a ladder
constexpr float kClimbPitch = -25;

// The keys, as a move, that come nearest to `wish` with the view as it is, which a fight may have taken.
V3 keys_for(const edict_t* bot, V3 outward, V3 wish) {
    const Angles view{bot->v.v_angle[0], bot->v.v_angle[1]};
    V3 best;
    float most = 0.2F;
    for (const float forward : {-1.0F, 0.0F, 1.0F}) {
        for (const float side : {0.0F, -1.0F, 1.0F}) {
            const V3 asked = view.forward() * forward + view.heading().right() * side;
            const float out = asked.dot(outward);
            if (on_ground(bot) && wish.z > 0 && out > -0.1F) continue;  // At its foot, that pushes him off.
            const V3 got = (asked - outward * out).raised(-out);
            const float score = got.unit().dot(wish.unit()) * std::min(got.length() * 2, 1.0F);
            if (score <= most) continue;
            most = score;
            best = view.heading() * forward + view.heading().right() * side;
        }
    }
    return best.unit() * kRunSpeed;
}

// The side of its ladder that the game takes the bot to be on.
V3 outward_of_ladder(edict_t* bot) {
    const V3 at = origin(bot);
    edict_t* near = nullptr;
    while ((near = engine::api.pfnFindEntityInSphere(near, at.wire().data(), 64)) != nullptr &&
           near != engine::edict(0)) {
        if (classname_of(near) != "func_ladder") continue;
        const V3 off = at - middle(near), half = (V3(near->v.absmax) - V3(near->v.absmin)) * 0.5F;
        if (std::abs(off.x) > half.x + 17 || std::abs(off.y) > half.y + 17) continue;
        if (std::abs(off.x) * half.y > std::abs(off.y) * half.x) return {std::copysign(1.0F, off.x), 0, 0};
        return {0, std::copysign(1.0F, off.y), 0};
    }
    return Angles{0, bot->v.v_angle[1]}.heading() * -1;
}

void jump_off(const edict_t* bot, MoveCommand& command) {
    if ((bot->v.button & button::kJump) == 0) command.buttons |= button::kJump;
}

}  // namespace

bool LadderPoint::held_by(const edict_t* bot) const {
    const V3 off = cobot::feet(bot) - feet;
    return on_ladder(bot) && off.dot(outward) > -kThickestLadder && off.level().length() < 28;
}

void climb_to(edict_t* bot, const LadderPoint& rung, V3 from, float onward, MoveCommand& command) {
    const V3 at = feet(bot), across = rung.outward.right();
    const V3 gap = (rung.feet - at).level();
    const float out = -gap.dot(rung.outward), aside = gap.dot(across), rise = rung.feet.z - at.z;
    command.committed = on_ladder(bot) || !on_ground(bot);
    if (gap.length() < 80) command.view = Angles{kClimbPitch, Angles::along(rung.outward * -1).yaw};
    if (on_ladder(bot)) {
        const V3 touched = outward_of_ladder(bot);
        const bool level_ground = on_ground(bot) && std::abs(rise) < 40;
        if (touched.dot(rung.outward) < -0.5F || (touched.dot(rung.outward) < 0.5F && level_ground)) {
            leave_ladder(bot, gap + rung.outward * 6, command);  // Over its top, or round its edge
        } else {
            const float slant = std::abs(aside) < 5 ? 0 : std::clamp(aside / 9, -2.5F, 2.5F);
            command.move =
                keys_for(bot, rung.outward, (across * slant).raised(std::clamp((onward - at.z) / 4, -1.0F, 1.0F)));
        }
        return;
    }
    // From the top he must first get clear of the ledge; from anywhere else, press against the ladder.
    const bool on_ledge = out < 2 && onward < at.z - 1 && (on_ground(bot) || (out < -3 && at.z > from.z - 24));
    const float depth = on_ledge ? 5 : (std::abs(aside) > 8 && out > 0 ? 2 : -8);
    const V3 way = gap + rung.outward * depth;
    const float speed =
        on_ledge || onward < at.z - 40 ? std::min(kCreepSpeed + 3 * (way.length() - 10), kRunSpeed) : kRunSpeed;
    command.move = (way.unit() * speed - velocity(bot).level() * 0.5F).unit() * std::max(speed, kCreepSpeed);
    const bool beneath =
        on_ground(bot) && rise > 4 && onward > at.z && std::abs(aside) < 12 && out < 1 && velocity(bot).length() < 60;
    if (beneath || (on_ground(bot) && rise > -8 && onward > at.z && is_drop(bot, way.unit() * 8, 60)))
        jump_off(bot, command);
}

void leave_ladder(edict_t* bot, V3 gap, MoveCommand& command) {
    const V3 outward = outward_of_ladder(bot), across = outward.right();
    const float out = gap.dot(outward), aside = gap.dot(across);
    command.committed = true;
    if (out > 6 && out > std::abs(aside) * 0.5F && gap.z < (out > kWideShaft ? 14 : -1)) {
        jump_off(bot, command);
        return;
    }
    const bool over = out < -std::abs(aside) && gap.z > -50;
    const float rise = gap.z > -2 || over ? 1 : (gap.z < -std::abs(aside) ? -1 : 0);
    const float slant = std::abs(aside) < 5 || over ? 0 : std::clamp(aside / std::max(gap.z, 8.0F), -3.0F, 3.0F);
    command.move = keys_for(bot, outward, (across * slant).raised(rise));
    if (!command.view) command.view = Angles{kClimbPitch, Angles::along(outward * -1).yaw};
}

}  // namespace cobot
