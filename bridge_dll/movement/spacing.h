// Keeps a bot from running right behind a mate: it takes a lane of its own where there is room, and else drops back,
// unless it is ordered to stay with a group.
#pragma once

#include "movement/ground_checks.h"
#include "movement/group_pace.h"
#include "senses/random.h"
#include "senses/sight.h"

namespace cobot {

class Spacing {
public:
    // Amends a walk towards a waypoint at offset `gap`. True if it now goes so slowly that friction may stop it.
    bool keep(edict_t* bot, V3 gap, std::uint32_t mates, const Group& group, Random& random, MoveCommand& command) {
        constexpr float kVeer = 0.45F;  // Against the route's pull back to its line, this settles some 40 units aside.
        if (engine::now >= next_check_) check(bot, gap, mates, random, command.move.unit());
        const float speed = std::min(command.move.length(), bot->v.maxspeed);
        if (lane_ != 0 && gap.level().length() > kRejoin) {
            const V3 way = command.move.unit();
            command.move = (way + way.right() * (lane_ * kVeer)).unit() * command.move.length();
        }
        const V3 way = command.move.unit();
        const float share = group.members != 0 ? group_pace(bot, way, group) : crowding_ ? 0.75F : 1;
        if (share >= 1) return false;
        command.move = way * (speed * share);
        return speed * share < kCreepingSpeed;
    }

private:
    static constexpr float kRejoin = 100;  // Units before a waypoint at which it makes straight for it
    static constexpr float kCreepingSpeed = 100;

    void check(edict_t* bot, V3 gap, std::uint32_t mates, Random& random, V3 way) {
        constexpr float kFileLength = 220, kFileWidth = 64, kShoulders = 30;
        next_check_ = engine::now + 0.25;
        if (distance_ == 0) distance_ = random.between(80, 130);
        float nearest = kFileLength, across = 0;
        crowding_ = false;
        for_slots(mates, [&](int slot) {
            const edict_t* mate = engine::edict(slot);
            const V3 offset = origin(mate) - origin(bot);
            const float ahead = offset.dot(way), aside = offset.dot(way.right());
            if (ahead < 32 || std::abs(aside) > kFileWidth || std::abs(offset.z) > 60 || velocity(mate).dot(way) < 80)
                return;
            crowding_ = crowding_ || (ahead < distance_ && std::abs(aside) < kShoulders);
            if (ahead >= nearest) return;
            nearest = ahead;
            across = aside;
        });
        lane_ = 0;
        if (nearest >= kFileLength || gap.level().length() <= kRejoin) return;
        const float side = across > 0 ? -1 : 1;
        const V3 there = way * 70 + way.right() * (side * 36);
        if (is_clear(walk_into(bot, there)) && !is_drop(bot, there, 2 * kStepHeight)) lane_ = side;
    }

    float distance_ = 0;  // That this bot likes to keep
    float lane_ = 0;      // -1 to the left, 1 to the right
    bool crowding_ = false;
    double next_check_ = 0;
};

}  // namespace cobot
