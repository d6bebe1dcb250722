#include "combat/buying.h"

#include "combat/guns.h"
#include "engine/amx_mod_x.h"

namespace cobot {
namespace {

using wire::Item;

std::string_view buy_alias(Item item) {
    switch (item) {
        case Item::glock18: return "glock";
        case Item::fiveseven: return "fn57";
        case Item::elite: return "elites";
        case Item::mp5navy: return "mp5";
        case Item::hegrenade: return "hegren";
        case Item::flashbang: return "flash";
        case Item::smokegrenade: return "sgren";
        case Item::vest: return "vest";
        case Item::vesthelm: return "vesthelm";
        case Item::defuser: return "defuser";
        case Item::primammo: return "primammo";
        case Item::secammo: return "secammo";
        case Item::c4:
        case Item::knife: return "";
        default: return game::weapon_name(item);
    }
}

}  // namespace

void buy(edict_t* bot, Item item, std::uint32_t allowed) {
    const bool permitted = (item >= Item::vest || holds(allowed, item)) && !amx_mod_x::restricts(item);
    if (permitted && !buy_alias(item).empty()) engine::client_command(bot, {buy_alias(item)});
}

// The bridge knows no prices: it asks for each gun in turn, and the game refuses those that it cannot afford.
void buy_without_brain(edict_t* bot, std::uint32_t allowed) {
    for (const Item item : wire::kGunsBestFirst) {
        const auto has = [&] { return holds(static_cast<std::uint32_t>(bot->v.weapons) & allowed, item); };
        if (!has() && !has_primary(static_cast<std::uint32_t>(bot->v.weapons) & allowed)) buy(bot, item, allowed);
        if (has()) break;
    }
    for (const Item item : {Item::primammo, Item::secammo, Item::vesthelm, Item::vest, Item::defuser})
        buy(bot, item, allowed);
}

}  // namespace cobot
