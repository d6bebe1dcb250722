// The next player command, as it is put together: the route fills it in, and then equipment and combat amend it.
#pragma once

#include <optional>

#include "senses/geometry.h"

namespace cobot {

constexpr float kRunSpeed = 400;   // More than any weapon allows
constexpr float kWalkSpeed = 138;  // Silent, and slow enough for a rifle to shoot straight

struct MoveCommand {
    V3 move;                     // The velocity asked for
    int buttons = 0;             // Other than the direction keys, which follow from `move`
    std::optional<Angles> view;  // Where the view has to be, as on a ladder
    bool committed = false;      // Mid-jump or mid-climb: a fight must not change `move`
};

// The `move` that stops a player within one command of `seconds`, or comes nearest to it.
inline V3 brake(const edict_t* player, float seconds) {
    constexpr float kFriction = 4, kStopSpeed = 75, kAcceleration = 5;
    const V3 moving = velocity(player).level();
    const float left = moving.length() - std::max(moving.length(), kStopSpeed) * kFriction * seconds;
    if (left <= 0 || !on_ground(player)) return {};
    return moving.unit() * -std::min(left / (kAcceleration * seconds), kRunSpeed);
}

}  // namespace cobot
