#include "engine/team_and_money.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "engine/game.h"

namespace cobot::team_and_money {
namespace {

struct Pair {
    std::int32_t team, money;
};

std::size_t record_bytes = 0;  // The least of any player: the game's own bots have larger records.
std::optional<std::size_t> offset;

Pair pair_at(int slot, std::size_t place) {
    Pair pair{};
    std::memcpy(&pair, static_cast<const char*>(engine::edict(slot)->pvPrivateData) + place, sizeof pair);
    return pair;
}

bool readable(int slot) { return game::player(slot).in_game && engine::edict(slot)->pvPrivateData != nullptr; }

}  // namespace

void on_record(edict_t* entity, int bytes) {
    if (engine::slot_of(entity) == 0 || bytes <= 0) return;
    const auto size = static_cast<std::size_t>(bytes);
    record_bytes = record_bytes == 0 ? size : std::min(record_bytes, size);
    if (offset && *offset + sizeof(Pair) > record_bytes) offset.reset();
}

void locate(int slot) {
    constexpr int kTellingMoney = 100;  // A smaller number may lie there by chance.
    const game::Player& player = game::player(slot);
    if (offset || !player.ours() || player.team == wire::Team::none || player.money < kTellingMoney) return;
    if (!readable(slot)) return;
    int matches = 0;
    for (std::size_t place = 0; place + sizeof(Pair) <= record_bytes; place += sizeof(std::int32_t)) {
        const Pair pair = pair_at(slot, place);
        if (pair.team == static_cast<int>(player.team) && pair.money == player.money && ++matches == 1) offset = place;
    }
    if (matches > 1) offset.reset();
}

void refresh() {
    for (int slot = 1; offset && slot <= engine::max_slots(); ++slot) {
        if (!readable(slot)) continue;
        const Pair pair = pair_at(slot, *offset);
        game::set_team(slot, pair.team == 1 || pair.team == 2 ? static_cast<wire::Team>(pair.team) : wire::Team::none);
        game::player(slot).money = std::max(0, pair.money);
    }
}

}  // namespace cobot::team_and_money
