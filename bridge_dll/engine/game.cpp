#include "engine/game.h"

#include <algorithm>
#include <cmath>

#include "engine/settings.h"
#include "engine/text.h"

namespace cobot::game {
namespace {

struct Weapon {
    std::string_view name;
    std::size_t ammo;  // The game's index for what it fires
};

// By weapon number. The game says this only as a map starts, which a plugin loaded later never hears.
constexpr std::array<Weapon, 31> kWeapons{{
    {"", 0},           {"p228", 9},      {"", 0},         {"scout", 2}, {"hegrenade", 12},
    {"xm1014", 5},     {"c4", 14},       {"mac10", 6},    {"aug", 4},   {"smokegrenade", 13},
    {"elite", 10},     {"fiveseven", 7}, {"ump45", 6},    {"sg550", 4}, {"galil", 4},
    {"famas", 4},      {"usp", 6},       {"glock18", 10}, {"awp", 1},   {"mp5navy", 10},
    {"m249", 3},       {"m3", 5},        {"m4a1", 4},     {"tmp", 10},  {"g3sg1", 2},
    {"flashbang", 11}, {"deagle", 8},    {"sg552", 4},    {"ak47", 2},  {"knife", 0},
    {"p90", 7},
}};

constexpr std::size_t kLongestName = 128;
constexpr double kEndlessRound = 3600;  // Seconds on the clock of a round that has no time limit
constexpr double kOvertime = 3;         // Seconds past the clock's end that show it to have none

engine::Cvar freeze_time("mp_freezetime");
engine::Cvar round_minutes("mp_roundtime");
engine::Cvar buy_minutes("mp_buytime");
engine::Cvar friendly_fire("mp_friendlyfire");

const Weapon& weapon(wire::Item item) {
    const auto number = static_cast<std::size_t>(item);
    return kWeapons[number < kWeapons.size() ? number : 0];
}

void read_name(int slot) {
    std::string name = text::clean(engine::text(engine::edict(slot)->v.netname), kLongestName);
    if (name == player(slot).name) return;
    player(slot).name = std::move(name);
    state.scoreboard_changed = true;
}

void read_languages(int slot) {
    constexpr std::size_t kLongestCode = 16;
    if (player(slot).kind != wire::PlayerKind::human) return;
    std::string languages = text::clean(engine::user_info(slot, "lang"), kLongestCode) + " " +
                            text::clean(settings::language.text(), kLongestCode);
    if (languages == player(slot).languages) return;
    player(slot).languages = std::move(languages);
    state.scoreboard_changed = true;
}

float seconds_until(double time) { return static_cast<float>(std::max(0.0, time - engine::now)); }

}  // namespace

int Player::reserve(wire::Item item) const { return ammo[game::weapon(item).ammo]; }

std::string_view weapon_name(wire::Item item) { return weapon(item).name; }

wire::Item weapon_named(std::string_view name) {
    const auto* found =
        std::find_if(kWeapons.begin(), kWeapons.end(), [&](const Weapon& it) { return it.name == name; });
    return found == kWeapons.end() ? wire::Item::none : static_cast<wire::Item>(found - kWeapons.begin());
}

void enter(int slot) {
    edict_t* entity = engine::edict(slot);
    Player& it = player(slot);
    if (it.in_game) return;
    it.connected = it.in_game = state.scoreboard_changed = true;
    it.userid = std::max(0, engine::api.pfnGetPlayerUserId(entity));
    read_name(slot);
    const char* auth = engine::api.pfnGetPlayerAuthId(entity);
    it.identity = text::clean(auth != nullptr ? auth : "", kLongestName);
    if ((entity->v.flags & flag::kFakeClient) != 0 || it.identity == "BOT" || it.identity == "ID_BOT") {
        it.kind = wire::PlayerKind::other_bot;
        it.identity = it.name;
    }
    read_languages(slot);
}

void leave(int slot) {
    player(slot) = {};
    state.scoreboard_changed = true;
}

void set_team(int slot, wire::Team team) {
    state.scoreboard_changed |= player(slot).team != team;
    player(slot).team = team;
}

bool departed(int slot) {
    return player(slot).in_game && (engine::api.pfnGetPlayerUserId(engine::edict(slot)) != player(slot).userid ||
                                    engine::user_info(slot, "name").empty());
}

void scan_slots() {
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        // The game never hears of a client who gives up while loading, but the engine wipes its user info.
        if (player(slot).in_game) {
            read_name(slot);
            read_languages(slot);
        } else {
            player(slot).connected = !engine::user_info(slot, "name").empty();
        }
    }
}

void find_players() {
    scan_slots();
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        if (player(slot).connected && engine::edict(slot)->pvPrivateData != nullptr) enter(slot);
    }
}

void begin_freeze() {
    state.round = {state.round.number, wire::Phase::freeze, engine::now, engine::now + std::floor(freeze_time.value())};
    state.radar = {};
}

void go_live() {
    Round& round = state.round;
    round.phase = wire::Phase::live;
    round.began = engine::now;
    round.ends = engine::now + (round_minutes.value() > 0 ? round_minutes.value() * 60.0 : kEndlessRound);
    announce({wire::EventKind::round_live});
}

wire::Game describe() {
    const Round& round = state.round;
    const double buy_seconds = buy_minutes.value() * 60.0;  // Negative for no limit
    wire::Game game;
    game.round = round.number;
    game.phase = round.phase;
    const bool overtime =
        round.phase == wire::Phase::live && !round.bomb_planted && engine::now > round.ends + kOvertime;
    game.time_left = seconds_until(overtime ? engine::now + kEndlessRound : round.ends);
    game.bomb_planted = round.bomb_planted;
    game.bomb_time_left = round.bomb_planted ? seconds_until(round.bomb_explodes) : 0;
    game.can_buy = buy_seconds < 0 || (buy_seconds > 0 && round.phase == wire::Phase::freeze) ||
                   (round.phase == wire::Phase::live && engine::now < round.began + buy_seconds);
    game.friendly_fire = friendly_fire.value() != 0;
    game.score = state.score;
    game.can_buy = game.can_buy && !state.mode.gun_game;
    game.free_for_all = state.mode.free_for_all;
    game.respawning = state.mode.respawning;
    game.gun_game = state.mode.gun_game;
    game.no_objectives = state.mode.no_objectives || round.bomb_spent;
    return game;
}

void announce(wire::Event event, wire::Team team) {
    auto& queue = team == wire::Team::none ? state.events : state.team_events[static_cast<std::size_t>(team)];
    if (queue.size() >= wire::kMaxEvents) queue.erase(queue.begin());
    event.time = static_cast<float>(engine::now);
    queue.push_back(std::move(event));
}

}  // namespace cobot::game
