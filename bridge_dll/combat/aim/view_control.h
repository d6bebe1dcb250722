// Enforces the turning limits. Every change of a bot's view passes through here.
#pragma once

#include "combat/aim/skill.h"
#include "senses/vectors.h"

namespace cobot {

class ViewControl {
public:
    static constexpr float kSteepest = 83;  // Degrees of pitch. It leaves room to overshoot within the game's 89.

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
    Angles view_, rate_;
};

}  // namespace cobot
