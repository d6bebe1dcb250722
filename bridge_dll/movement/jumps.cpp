#include "movement/jumps.h"

#include "movement/ground_checks.h"

namespace cobot {
namespace {

constexpr float kJumpHeight = 45, kTuck = 18;
constexpr float kFatigue = 0.00019F;  // Of a jump's speed, for each millisecond still on the game's timer
constexpr float kAirAcceleration = 10;

bool can_stand(edict_t* bot) {
    const V3 middle = feet(bot).raised(36);
    return is_clear(trace_hull(middle, middle, trace::kEverything, hull::kStanding, bot));
}

}  // namespace

void jump_to(edict_t* bot, V3 gap, float seconds, MoveCommand& command) {
    if (!on_ground(bot)) {
        command.buttons |= button::kDuck;
        command.move = glide_to(bot, gap, seconds);
        return;
    }
    command.buttons &= ~button::kDuck;
    const V3 way = gap.level().unit();
    const float speed = velocity(bot).dot(way), away = gap.level().length();
    const bool wall = !is_clear(walk_into(bot, way * std::min(away, 10 + speed * 0.12F), trace::kIgnorePlayers));
    const bool edge = !wall && is_drop(bot, way * (4 + speed * seconds * 1.5F), kStepHeight + 6);
    if ((!wall && !edge) || gap.z > kJumpHeight + kTuck + kStepHeight) return;

    // Pulling up the legs adds height only to a jump that begins upright, and a tired jump is lower.
    const float spring = 1 - kFatigue * bot->v.fuser2;
    const bool tired = bot->v.fuser2 > 0 && (edge || kJumpHeight * spring * spring + kTuck < gap.z + 4);
    if (tired || (ducking(bot) && can_stand(bot))) {
        if (edge) command.move = way * -kWalkSpeed;
    } else if ((bot->v.button & button::kJump) == 0) {
        command.buttons |= button::kJump;
    }
}

V3 glide_to(const edict_t* bot, V3 gap, float seconds) {
    const float rising = velocity(bot).z;
    const float left = (rising + std::sqrt(std::max(rising * rising - 2 * kGravity * gap.z, 0.0F))) / kGravity;
    const V3 wanted = gap.level() * (1 / std::max(left, 0.08F));
    const V3 change = wanted - velocity(bot).level();
    return change.unit() * std::min(change.length() / (kAirAcceleration * seconds), kRunSpeed);
}

}  // namespace cobot
