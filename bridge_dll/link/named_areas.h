// The place names in the server's own .nav file, which the bots use in chat. The brain may be on another machine.
#pragma once

#include <string_view>
#include <vector>

#include "link/messages.h"

namespace cobot {

// Only version 5 has names. A file that is damaged gives none.
std::vector<wire::NamedArea> named_areas(std::string_view nav_file);

}  // namespace cobot
