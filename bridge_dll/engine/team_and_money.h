// Notices when a plugin changes a player's team or money.
//
// Plugins write both straight into the game's record of the player, and Metamod shows no plugin another's messages. So
// this is the one place where we read the game's private memory. No offset is assumed: the two numbers lie side by
// side, and we look for them in the record when the game itself has just told us both.
#pragma once

#include "engine/engine.h"

namespace cobot::team_and_money {

// The engine's hook for a new record, which tells us how far we may read.
void on_record(edict_t* entity, int bytes);

// The game has just sent this player's money.
void locate(int slot);

// Brings every player's team and money up to date, once they have been located.
void refresh();

}  // namespace cobot::team_and_money
