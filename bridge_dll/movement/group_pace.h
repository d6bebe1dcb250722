// Keeps a group close where it may meet the enemy: whoever gets ahead slows down, so that they all see him at once.
#pragma once

#include <algorithm>
#include <array>

#include "senses/sight.h"

namespace cobot {

// The mates that a bot is ordered to stay with.
struct Group {
    std::uint32_t members = 0;
    int leader = 0;  // The one of them whom it does not overtake, or 0
};

// The share of its speed at which a bot that is going along `way` should go on.
inline float group_pace(const edict_t* bot, V3 way, const Group& group) {
    constexpr float kFirstGap = 10, kSlowest = 0.3F;
    constexpr float kRowGap = 22;  // Units behind it, for each mate. Two go abreast where there is room.
    constexpr float kSlack = 110;  // Units of further lead at which it would stand still
    constexpr float kLeadersLead = 24;
    std::array<float, engine::kMaxSlots> behind{};
    std::size_t count = 0;
    float excess = 0;
    for_slots(group.members, [&](int slot) {
        const edict_t* mate = engine::edict(slot);
        // Round a corner, the two do not go the same way.
        const V3 onward = (way + velocity(mate).level() * (1 / 150.0F)).unit();
        const float lead = (origin(bot) - origin(mate)).dot(onward);
        if (slot == group.leader) excess = std::max(excess, 2 * (lead + kLeadersLead));
        if (lead > 0) behind[count++] = lead;
    });
    std::sort(behind.begin(), behind.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::size_t row = 0; row < count; ++row)
        excess = std::max(excess, behind[row] - kFirstGap - kRowGap * static_cast<float>(row + 1));
    return std::max(1 - excess / kSlack, kSlowest);
}

}  // namespace cobot
