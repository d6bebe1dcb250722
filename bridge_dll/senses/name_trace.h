// Five times a second the game traces ahead of each player, to show the name of whoever is under the crosshair.
// That poses the skeleton of everyone near the line, and is a fifth of all that a group of bots costs. A bot has no
// screen to show the name on, so for our bots the trace is answered here, with a miss.
#pragma once

#include "engine/game.h"
#include "senses/geometry.h"

namespace cobot {

// Takes the arguments of TraceLine. True if it was that trace, and `result` has been filled in.
inline bool skip_name_trace(const float* from, const float* to, int mode, edict_t* skip, TraceResult* result) {
    constexpr float kNameRange = 2048;  // No weapon has this range.
    if (mode != trace::kEverything || !game::player(engine::slot_of(skip)).ours()) return false;
    const bool armed = (skip->v.button & (button::kAttack | button::kAttack2)) != 0;
    const bool ahead = (V3(from) - eye(skip)).length() < 1 && std::abs((V3(to) - V3(from)).length() - kNameRange) < 1;
    if (armed || !ahead) return false;
    *result = {};
    result->flFraction = 1;
    result->pHit = engine::world;
    std::copy_n(to, 3, &result->vecEndPos[0]);
    return true;
}

}  // namespace cobot
