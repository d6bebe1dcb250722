#include "engine/amx_mod_x.h"

#include <algorithm>

namespace cobot::amx_mod_x {
namespace {

using wire::Item;

// Each cvar has a 0 or a 1 for each of these, in this order.
constexpr std::array kWeaponOrder{Item::knife, Item::usp,       Item::glock18, Item::deagle, Item::p228,
                                  Item::elite, Item::fiveseven, Item::m3,      Item::xm1014, Item::mp5navy,
                                  Item::tmp,   Item::p90,       Item::mac10,   Item::ump45,  Item::ak47,
                                  Item::sg552, Item::m4a1,      Item::galil,   Item::famas,  Item::aug,
                                  Item::scout, Item::awp,       Item::g3sg1,   Item::sg550,  Item::m249};
constexpr std::array kEquipmentOrder{Item::vest,
                                     Item::vesthelm,
                                     Item::flashbang,
                                     Item::hegrenade,
                                     Item::smokegrenade,
                                     Item::defuser,
                                     Item::none /* night vision */,
                                     Item::primammo,
                                     Item::secammo};

template <class Order>
bool marked(engine::Cvar& marks, const Order& order, Item item) {
    const auto place = static_cast<std::size_t>(std::find(order.begin(), order.end(), item) - order.begin());
    return place < order.size() && place < marks.text().size() && marks.text()[place] == '1';
}

}  // namespace

int reserved_slots() {
    static engine::Cvar reservation("amx_reservation");
    const float slots = reservation.value();
    return wire::within(slots, 0, engine::kMaxSlots) ? static_cast<int>(slots) : 0;
}

bool restricts(Item item) {
    static engine::Cvar weapons("amx_restrweapons"), equipment("amx_restrequipammo");
    return marked(weapons, kWeaponOrder, item) || marked(equipment, kEquipmentOrder, item);
}

}  // namespace cobot::amx_mod_x
