// Works out which mode the server plays, from the game's and plugins' cvars and from what happens to our bots.
#pragma once

#include <string>

namespace cobot::game {

// Brings state.mode up to date. Twice a second is enough.
void update_mode();

// Such as "free-for-all, respawning, no objectives", or "rounds".
std::string mode_name();

}  // namespace cobot::game
