// What a bot has lately seen of each enemy, so that it can aim by an older sight of him, as a person does.
#pragma once

#include "combat/aim/skill.h"
#include "senses/sight.h"

namespace cobot {

// One sight of an enemy.
struct Glimpse {
    double time = game::kNever;
    V3 origin, velocity;
    V3 head;  // From his origin
    float facing = 0;
    bool ducking = false;
    BodyPart part = BodyPart::head;  // The best part that showed
};

class EnemyTrack {
public:
    void record(const edict_t* enemy, BodyPart part, double now) {
        constexpr double kSpacing = 0.024;  // Seconds. Closer glimpses replace each other, so that the ring lasts.
        const bool crowded = at(0).time - at(1).time < kSpacing && now - at(0).time < kSpacing;
        if (!crowded) newest_ = (newest_ + 1) % glimpses_.size();
        const V3 head = part_of(enemy, BodyPart::head, {}) - origin(enemy) + head_sway_;
        glimpses_[newest_] = {now, origin(enemy), velocity(enemy), head, enemy->v.angles[1], ducking(enemy), part};
    }

    // Looks where his animation has put his head. That is slow, so the answer is kept for the glimpses to come.
    void find_head(const edict_t* enemy) {
        head_sway_ = animated_head(enemy) - part_of(enemy, BodyPart::head, {});
        glimpses_[newest_].head = part_of(enemy, BodyPart::head, {}) - origin(enemy) + head_sway_;
    }

    double last_seen() const { return at(0).time; }

    // Where the bot believes him to be now: the newest glimpse that is old enough, carried on at the speed that he had
    // then. It goes back no further than `since`.
    Glimpse perceived(const Skill& skill, double now, double since = game::kNever) const {
        constexpr double kRounding = 1e-4, kLongestGuess = 0.4;  // Seconds
        const double latest = std::max(now - skill.tracking_delay, since) + kRounding;
        std::size_t age = 0;
        while (age + 1 < glimpses_.size() && at(age).time > latest && at(age + 1).time > game::kNever) ++age;
        Glimpse glimpse = at(age);
        glimpse.velocity = glimpse.velocity * skill.anticipation;
        glimpse.origin =
            glimpse.origin + glimpse.velocity * static_cast<float>(std::min(now - glimpse.time, kLongestGuess));
        return glimpse;
    }

private:
    const Glimpse& at(std::size_t age) const {
        return glimpses_[(newest_ + glimpses_.size() - age) % glimpses_.size()];
    }

    std::array<Glimpse, 16> glimpses_{};
    std::size_t newest_ = 0;
    V3 head_sway_;
};

}  // namespace cobot
