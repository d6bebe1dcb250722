// Reads the game's user messages, field by field as it writes them, into game::state.
#pragma once

#include <string_view>

#include "engine/abi.h"

namespace cobot::user_messages {

// Their numbers differ between engines. Call on each map, once the game has registered them.
void learn_ids(int (*id_of)(const char* name));

void begin(int destination, int id, const float* origin, edict_t* to);
void write_int(int value);
void write_float(float value);
void write_text(const char* value);
void end();

// Never from inside another message. `keys` has bit 0 for key 1, up to bit 9 for key 0.
void show_menu(int slot, int keys, int seconds, std::string_view text);

}  // namespace cobot::user_messages
