// Buying, at the brain's order or without one.
#pragma once

#include "combat/bot_context.h"

namespace cobot {

// Asks the game for an item, unless it is a weapon outside `allowed` or a plugin has taken it off sale.
void buy(edict_t* bot, wire::Item item, std::uint32_t allowed);

// The best gun that its money buys, unless it has one, then ammunition, armour and a defusal kit.
void buy_without_brain(edict_t* bot, std::uint32_t allowed);

}  // namespace cobot
