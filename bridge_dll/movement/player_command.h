// Hands a bot's move to the engine, as the keys and speeds that a player's client would send.
#pragma once

#include "movement/move_command.h"

namespace cobot {

void send_player_command(int slot, Angles view, const MoveCommand& command, int msec, bool alive);

}  // namespace cobot
