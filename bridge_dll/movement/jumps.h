// Jumps onto ledges and over gaps, and steers in the air.
#pragma once

#include "movement/move_command.h"

namespace cobot {

// Amends a run towards `gap`, the offset of the landing from the feet, to take off at the right moment.
void jump_to(edict_t* bot, V3 gap, float seconds, MoveCommand& command);

// The `move` that brings a player in the air down at that offset. The game lets him brake hard, but
// hardly speed up.
V3 glide_to(const edict_t* bot, V3 gap, float seconds);

}  // namespace cobot
