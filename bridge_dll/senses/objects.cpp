#include "senses/objects.h"

#include <array>
#include <optional>

namespace cobot {
namespace {

using wire::ThingKind;

constexpr float kGunRange = 700, kBombRange = 2000, kSmokeRange = 3000;  // How far each is made out
constexpr std::size_t kMostLying = 32, kMostThings = 128;

std::optional<wire::Thing> recognise(const edict_t* entity) {
    constexpr std::string_view kPrefix = "models/w_", kSuffix = ".mdl";
    std::string_view model = engine::text(entity->v.model);
    if ((entity->v.effects & kEffectNoDraw) != 0 || model.size() <= kPrefix.size() + kSuffix.size()) return {};
    model = model.substr(kPrefix.size(), model.size() - kPrefix.size() - kSuffix.size());
    wire::Thing thing{ThingKind::weapon, engine::index_of(entity), origin(entity).wire(), wire::Item::none};
    if (model == "c4") {
        thing.kind = ThingKind::planted_bomb;
    } else if (model == "backpack") {
        thing.kind = ThingKind::dropped_bomb;
    } else {
        thing.item = game::weapon_named(model == "mp5" ? "mp5navy" : model);
        if (thing.item == wire::Item::none || engine::text(entity->v.classname) == "grenade") return {};
    }
    return wire::valid(thing) ? std::optional(thing) : std::nullopt;
}

bool any_sees(std::uint32_t bots, const Smoke& smoke, V3 point, float range) {
    bool seen = false;
    for_slots(bots, [&](int slot) {
        edict_t* bot = engine::edict(slot);
        seen = seen || ((origin(bot) - point).length() < range && View(bot, smoke).sees(point));
    });
    return seen;
}

void read_radar(wire::TeamView& view) {
    const game::Radar& radar = game::state.radar;
    if (view.team == wire::Team::t && radar.bomb != game::Radar::Bomb::unseen) {
        const bool planted = radar.bomb == game::Radar::Bomb::planted;
        view.things.push_back({planted ? ThingKind::planted_bomb : ThingKind::dropped_bomb, 0, radar.bomb_pos, {}});
    }
    if (view.team != wire::Team::ct) return;
    for (const game::Radar::Hostage& hostage : radar.hostages) {
        view.things.push_back({ThingKind::hostage, hostage.number, hostage.pos, {}});
    }
}

}  // namespace

void find_flashbangs(std::vector<const edict_t*>& flying) {
    flying.clear();
    for (edict_t* grenade = engine::find_class(nullptr, "grenade"); grenade != nullptr && flying.size() < kMostLying;
         grenade = engine::find_class(grenade, "grenade")) {
        const bool spent = (grenade->v.effects & kEffectNoDraw) != 0;
        if (!spent && engine::text(grenade->v.model) == "models/w_flashbang.mdl") flying.push_back(grenade);
    }
}

void Objects::survey() {
    constexpr std::array<const char*, 5> kTurns{"weaponbox", nullptr, "armoury_entity", "grenade", nullptr};
    const char* classname = kTurns[turn_++ % kTurns.size()];
    lying_.clear();
    if (classname == nullptr || (classname == kTurns[3] && !game::state.round.bomb_planted)) return;
    for (edict_t* entity = engine::find_class(nullptr, classname); entity != nullptr;
         entity = engine::find_class(entity, classname)) {
        if (const auto thing = recognise(entity)) lying_.push_back(*thing);
    }
    // Where there are very many, each survey takes another run of them.
    if (lying_.size() <= kMostLying) return;
    const auto start = static_cast<std::ptrdiff_t>(turn_ / kTurns.size() * kMostLying % lying_.size());
    std::rotate(lying_.begin(), lying_.begin() + start, lying_.end());
    lying_.resize(kMostLying);
}

void Objects::report(std::uint32_t bots, const Smoke& smoke, wire::TeamView& view) const {
    read_radar(view);
    for (const wire::Thing& thing : lying_) {
        const bool gun = thing.kind == ThingKind::weapon;
        if (gun ? game::state.mode.gun_game : view.team == wire::Team::t) continue;
        if (any_sees(bots, smoke, V3(thing.pos).raised(4), gun ? kGunRange : kBombRange)) view.things.push_back(thing);
    }
    static const Smoke kClearAir;
    for (const Smoke::Cloud& cloud : smoke.clouds()) {
        if (turn_ % 5 != 0 || !any_sees(bots, kClearAir, cloud.middle.raised(40), kSmokeRange)) continue;
        view.things.push_back({ThingKind::smoke, static_cast<int>(cloud.until * 10), cloud.middle.wire(), {}});
    }
    if (view.things.size() > kMostThings) view.things.resize(kMostThings);
}

}  // namespace cobot
