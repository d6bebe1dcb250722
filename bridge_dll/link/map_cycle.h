// The other maps of the server's cycle, which the brain fetches and bakes before they are played.
#pragma once

#include <string>
#include <vector>

#include "link/messages.h"

namespace cobot {

// Those that are in the game's maps folder, starting with the one after `running`.
std::vector<wire::CycleMap> read_map_cycle(const std::string& running);

// A piece that is small enough to read during play. Empty past the end, or if the file is gone.
std::string cycle_map_chunk(const wire::CycleMap& map, int offset);

}  // namespace cobot
