// Which weapons the admin lets bots buy and use.
#pragma once

#include <cstdint>
#include <string_view>

namespace cobot {

// As Game.allowed, from the place of cobot_weapon_mode's choice and from cobot_restricted_weapons.
// A name that is not a weapon's is logged.
std::uint32_t allowed_weapons(int mode, std::string_view restricted);

}  // namespace cobot
