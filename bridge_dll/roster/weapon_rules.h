// Which weapons the admin lets bots buy and use.
#pragma once

#include <cstdint>
#include <string_view>

namespace cobot {

// A bit for each allowed wire::Item. `mode` is the index of cobot_weapon_mode, and `restricted` is the text of
// cobot_restricted_weapons. An unknown weapon name is logged.
std::uint32_t allowed_weapons(int mode, std::string_view restricted);

}  // namespace cobot
