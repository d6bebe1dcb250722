#include "combat/shield.h"

#include <utility>

namespace cobot {
namespace {

constexpr int kShieldHitGroup = 8;
constexpr double kLookEvery = 0.25;  // Seconds

bool has_shield(const edict_t* player) {
    return player->v.gamestate == 0 &&
           engine::text(static_cast<string_t>(player->v.weaponmodel)).find("shield") != std::string_view::npos;
}

}  // namespace

void ShieldGap::look(const BotContext& context, int enemy) {
    if (std::exchange(enemy_, enemy) == enemy && context.now < next_look_) return;
    next_look_ = context.now + kLookEvery;
    const edict_t* him = context.player(enemy);
    offset_.reset();
    covered_ = has_shield(him);
    if (!covered_) return;

    const V3 from = eye(context.bot), across = (origin(him) - from).level().unit().right();
    const auto open = [&](V3 point) {
        const V3 beyond = point + (point - from).unit() * 32;
        const TraceResult shot = trace_line(from, beyond, trace::kEverything, context.bot);
        return shot.pHit == him && shot.iHitgroup != kShieldHitGroup;
    };
    const auto take_if_open = [&](V3 point) {
        if (!covered_ || !open(point)) return;
        offset_ = point - origin(him);
        covered_ = false;
    };
    take_if_open(animated_head(him));
    const V3 chest = part_of(him, BodyPart::chest, from);
    for (const V3 level : {chest, chest.raised(10), feet(him).raised(16), feet(him).raised(5)}) {
        for (const float aside : {0.0F, -7.0F, 7.0F, -13.0F, 13.0F}) take_if_open(level + across * aside);
    }
}

}  // namespace cobot
