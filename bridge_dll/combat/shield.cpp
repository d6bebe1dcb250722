#include "combat/shield.h"

#include <utility>

namespace cobot {
namespace {

constexpr double kLookEvery = 0.25;  // Seconds

// The game's factor on a bullet's damage.
float harm_of(int hit_group) {
    constexpr int kHead = 1, kLeftLeg = 6, kShield = 8;
    if (hit_group == kShield) return 0;
    if (hit_group == kHead) return 4;
    return hit_group >= kLeftLeg ? 0.75F : 1;
}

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

    // Shots scatter, so the best mark is the one round which they would do the most harm.
    constexpr int kColumns = 5, kRows = 9, kMiddle = kColumns / 2;
    const V3 from = eye(context.bot), across = (origin(him) - from).level().unit().right();
    const V3 top = animated_head(him), step = (feet(him).raised(4) - top) * (1.0F / (kRows - 1));
    const auto point = [&](int row, int column) {
        return top + step * static_cast<float>(row) + across * (6 * static_cast<float>(column - kMiddle));
    };
    std::array<std::array<float, kColumns + 2>, kRows + 2> harm{};  // With an empty border
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < kColumns; ++column) {
            const V3 at = point(row, column);
            const TraceResult shot = trace_line(from, at + (at - from).unit() * 32, trace::kEverything, context.bot);
            harm[row + 1][column + 1] = shot.pHit == him ? harm_of(shot.iHitgroup) : 0;
        }
    }
    float most = 0;
    for (int row = 1; row <= kRows; ++row) {
        for (int column = 1; column <= kColumns; ++column) {
            const float around =
                harm[row - 1][column] + harm[row + 1][column] + harm[row][column - 1] + harm[row][column + 1];
            const float worth = harm[row][column] > 0 ? harm[row][column] + around : 0;
            if (worth <= most) continue;
            most = worth;
            offset_ = point(row - 1, column - 1) - origin(him);
        }
    }
    covered_ = !offset_;
}

}  // namespace cobot
