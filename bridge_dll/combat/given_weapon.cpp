#include "combat/given_weapon.h"

#include <utility>

namespace cobot {
namespace {

using wire::Item;

constexpr double kSoonAfter = 1.5;  // Seconds within which a plugin acts on a spawn or a kill

Item best_gun_among(std::uint32_t weapons) {
    const auto& guns = wire::kGunsBestFirst;
    const auto* found = std::find_if(guns.begin(), guns.end(), [&](Item item) { return holds(weapons, item); });
    return found != guns.end() ? *found : Item::none;
}

}  // namespace

bool GivenWeapon::watch(const game::Player& hud, std::uint32_t carried, double now) {
    if (kills_ != hud.accuracy.kills) (kills_ < 0 ? born_at_ : killed_at_) = now;
    kills_ = hud.accuracy.kills;
    if (carried == carried_) return false;
    const std::uint32_t before = std::exchange(carried_, carried), gained = carried & ~before;
    if (best_gun_among(before & ~carried) != Item::none) lost_at_ = now;

    const auto lately = [&](double time) { return now < time + kSoonAfter; };
    const Item gun_gained = best_gun_among(gained);
    if (holds(gained, Item::hegrenade) && !has_primary(carried)) {
        given_ = Item::hegrenade;  // A pistol comes with the grenade level, and its kills do not count.
    } else if (gun_gained != Item::none && (lately(born_at_) || lately(killed_at_) || lately(lost_at_))) {
        const bool with_grenade = given_ == Item::hegrenade && lately(given_at_) && !has_primary(gained);
        if (!with_grenade) given_ = gun_gained;
    } else {
        return false;  // It has only walked over something.
    }
    given_at_ = now;
    return gun_gained != Item::none && lately(killed_at_) && lately(lost_at_) && !lately(traded_at_);
}

std::uint32_t GivenWeapon::usable(const game::Player& hud) const {
    const std::uint32_t only = item_bit(given_) | item_bit(Item::knife);
    return best_gun(hud, carried_ & only, false) == given_ ? only : ~0U;
}

}  // namespace cobot
