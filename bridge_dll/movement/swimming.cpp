#include "movement/swimming.h"

#include "movement/ground_checks.h"

namespace cobot {
namespace {

constexpr float kLookAhead = 24;

// Whether the way on is clear from `rise` above where the bot is, and it can get to that height.
bool open_at(edict_t* bot, V3 way, float rise) {
    const V3 there(sweep(bot, origin(bot), origin(bot).raised(rise), trace::kIgnorePlayers).vecEndPos);
    return is_clear(sweep(bot, there, there + way, trace::kIgnorePlayers));
}

bool has_to_dive(edict_t* bot, V3 gap) {
    const V3 way = gap.level().unit() * std::min(gap.level().length(), kLookAhead);
    if (open_at(bot, way, 0) || open_at(bot, way, std::max(gap.z + 2, kStepHeight))) return false;
    const auto depths = {12.0F, 36.0F, 72.0F, 128.0F, 200.0F, 290.0F};
    return std::any_of(depths.begin(), depths.end(), [&](float depth) { return open_at(bot, way, -depth); });
}

}  // namespace

void swim_to(edict_t* bot, V3 gap, MoveCommand& command) {
    const bool diving = has_to_dive(bot, gap);
    const float rise = diving ? -kRunSpeed : std::clamp(gap.z * 8, -kRunSpeed, kRunSpeed);
    // The game lifts a swimmer onto the bank only if he faces it.
    command.view = Angles{0, Angles::along(gap).yaw};
    command.move = (gap.level().unit() * kRunSpeed).raised(rise);
    if (gap.z > 8 && !diving) command.buttons |= button::kJump;
}

}  // namespace cobot
