// Turns the view. All aiming passes through here, so no part of a bot can turn faster than its level allows.
#pragma once

#include "combat/skill.h"
#include "senses/geometry.h"

namespace cobot {

class ViewControl {
public:
    Angles view() const { return view_; }

    // For when the game itself sets the view.
    void set(Angles view) {
        view_ = {std::clamp(wrapped(view.pitch), -kSteepest, kSteepest), wrapped(view.yaw)};
        rate_ = {};
    }

    // The quickest turn that still stops on a mark drifting at `drift` degrees a second.
    void turn(Angles mark, Angles drift, const Skill& skill, float seconds) {
        if (std::abs(mark.pitch) > kSteepest) drift.pitch = 0;
        mark.pitch = std::clamp(mark.pitch, -kSteepest, kSteepest);
        const Angles gap = view_.to(mark) - drift * seconds;
        const float step = skill.turn_force * seconds;
        const float stoppable = std::sqrt(step * step / 4 + 2 * skill.turn_force * gap.size()) - step / 2;
        const Angles wanted = (drift + (gap * (1 / seconds)).at_most(stoppable)).at_most(skill.turn_speed);
        rate_ = rate_ + (wanted - rate_).at_most(step);
        view_ = {view_.pitch + rate_.pitch * seconds, wrapped(view_.yaw + rate_.yaw * seconds)};
    }

private:
    static constexpr float kSteepest = 83;  // Leaves room to overshoot: a hard stop would break the limits.
    Angles view_, rate_;
};

}  // namespace cobot
