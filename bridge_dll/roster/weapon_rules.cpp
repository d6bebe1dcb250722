#include "roster/weapon_rules.h"

#include "engine/game.h"
#include "engine/text.h"

namespace cobot {
namespace {

constexpr std::string_view kAlwaysAllowed = "knife c4";
constexpr std::string_view kSidearms = "glock18 usp p228 deagle fiveseven elite hegrenade flashbang smokegrenade";

enum Mode { kStandard, kKnife, kPistol };
constexpr std::array<std::string_view, 7> kMainWeapons{
    "", "", "", "m3 xm1014", "tmp mac10 mp5navy ump45 p90", "galil famas ak47 m4a1 sg552 aug", "scout awp sg550 g3sg1"};

// The buy commands that differ from the weapon's name. Admins may write either.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kBuyAliases{{
    {"glock", "glock18"},
    {"fn57", "fiveseven"},
    {"elites", "elite"},
    {"mp5", "mp5navy"},
    {"hegren", "hegrenade"},
    {"flash", "flashbang"},
    {"sgren", "smokegrenade"},
}};

std::uint32_t weapon_bits(std::string_view names) {
    std::uint32_t result = 0;
    for (std::string_view name : text::words(names, " ,;")) {
        for (const auto& [word, weapon] : kBuyAliases) {
            if (name == word) name = weapon;
        }
        const wire::Item item = game::weapon_named(name);
        if (item == wire::Item::none) {
            engine::log("cobot_restricted_weapons: there is no weapon called " + std::string(name));
        } else {
            result |= 1U << static_cast<unsigned>(item);
        }
    }
    return result;
}

}  // namespace

std::uint32_t allowed_weapons(int mode, std::string_view restricted) {
    std::uint32_t allowed = mode == kStandard ? ~0U : 0U;
    if (mode >= kPistol) allowed = weapon_bits(kSidearms) | weapon_bits(kMainWeapons[static_cast<std::size_t>(mode)]);
    return (allowed & ~weapon_bits(text::lower(restricted))) | weapon_bits(kAlwaysAllowed);
}

}  // namespace cobot
