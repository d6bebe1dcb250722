// Swimming to a waypoint: along the surface, under whatever hangs into the water, and out onto the bank.
#pragma once

#include "movement/move_command.h"

namespace cobot {

// `gap` is from the bot's feet to the waypoint.
void swim_to(edict_t* bot, V3 gap, MoveCommand& command);

}  // namespace cobot
