// What AMX Mod X's stock plugins ask of bots, through their cvars.
#pragma once

#include "engine/game.h"

namespace cobot::amx_mod_x {

// Slots that amx_reservation keeps for admins. Anyone else who takes one is kicked.
int reserved_slots();

// Whether amx_restrict has taken an item off sale. It cannot stop a bot itself, except under ReGameDLL.
bool restricts(wire::Item item);

}  // namespace cobot::amx_mod_x
