// Reads the game's user messages, field by field as it writes them, into game::state.
#pragma once

#include "engine/abi.h"

namespace cobot::user_messages {

// Their numbers differ between engines. Call on each map, once the game has registered them.
void look_up_ids(int (*id_of)(const char* name));

void begin(int destination, int id, const float* origin, edict_t* to);
void write_int(int value);
void write_float(float value);
void write_text(const char* value);
void end();

}  // namespace cobot::user_messages
