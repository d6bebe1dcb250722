#include "combat/guns.h"

#include <algorithm>
#include <array>

namespace cobot {
namespace {

using wire::Item;

constexpr float kAnySpeed = 1000;

constexpr std::array<Gun, 25> kGuns{{
    {Item::ak47, GunKind::automatic, 30, .0100F, 140, .47F, 2.45F, .0955F},
    {Item::m4a1, GunKind::automatic, 30, .0062F, 140, .47F, 3.05F, .0875F},
    {Item::sg552, GunKind::automatic, 30, .0062F, 140, .47F, 3.0F, .0825F},
    {Item::aug, GunKind::automatic, 30, .0062F, 140, .47F, 3.3F, .0825F},
    {Item::awp, GunKind::bolt, 10, .001F, 10, 1.45F, 2.5F, 1.45F},
    {Item::g3sg1, GunKind::scoped_automatic, 20, .012F, 0, .45F, 3.5F, .25F},
    {Item::sg550, GunKind::scoped_automatic, 30, .008F, 0, .45F, 3.35F, .25F},
    {Item::galil, GunKind::automatic, 35, .0133F, 140, .47F, 2.45F, .0875F},
    {Item::famas, GunKind::automatic, 25, .0130F, 140, .47F, 3.3F, .0825F},
    {Item::m249, GunKind::automatic, 100, .0122F, 140, .47F, 4.7F, .1F},
    {Item::scout, GunKind::bolt, 10, .007F, 170, 1.25F, 2.0F, 1.25F},
    {Item::p90, GunKind::automatic, 50, .0205F, 170, .47F, 3.4F, .066F},
    {Item::mp5navy, GunKind::automatic, 30, .0182F, kAnySpeed, .47F, 2.63F, .075F},
    {Item::ump45, GunKind::automatic, 25, .0202F, kAnySpeed, .47F, 3.5F, .1F},
    {Item::xm1014, GunKind::shotgun, 7, .0725F, kAnySpeed, .25F, 1.0F, .25F},
    {Item::mac10, GunKind::automatic, 30, .0182F, kAnySpeed, .47F, 3.15F, .07F},
    {Item::tmp, GunKind::automatic, 30, .0167F, kAnySpeed, .47F, 2.12F, .07F},
    {Item::m3, GunKind::shotgun, 8, .0675F, kAnySpeed, .875F, 1.0F, .875F},
    {Item::deagle, GunKind::pistol, 7, .013F, 0, .4F, 2.2F, .225F},
    {Item::usp, GunKind::pistol, 12, .008F, 0, .3F, 2.7F, .15F},
    {Item::p228, GunKind::pistol, 13, .015F, 0, .325F, 2.7F, .15F},
    {Item::fiveseven, GunKind::pistol, 20, .012F, 0, .275F, 2.7F, .15F},
    {Item::elite, GunKind::pistol, 30, .012F, 0, .325F, 4.5F, .122F},
    {Item::glock18, GunKind::pistol, 20, .010F, 0, .325F, 2.2F, .15F},
    {Item::knife, GunKind::knife, 0, 0, kAnySpeed, 0, 0, .4F},
}};

constexpr std::array<Gun, 37> kByItem = [] {
    std::array<Gun, 37> table{};
    for (const Gun& each : kGuns) table[static_cast<std::size_t>(each.item)] = each;
    return table;
}();

}  // namespace

const Gun& gun(Item item) { return kByItem[static_cast<std::size_t>(item)]; }

bool has_primary(std::uint32_t weapons) {
    return std::any_of(kGuns.begin(), kGuns.end(), [&](const Gun& each) {
        return each.clip > 0 && each.kind != GunKind::pistol && holds(weapons, each.item);
    });
}

Item best_gun(const game::Player& player, std::uint32_t weapons, bool loaded) {
    for (const Item item : wire::kGunsBestFirst) {
        if (!holds(weapons, item)) continue;
        if (player.clips[static_cast<std::size_t>(item)] + (loaded ? 0 : player.reserve(item)) > 0) return item;
    }
    return holds(weapons, Item::knife) ? Item::knife : Item::none;
}

}  // namespace cobot
