#include "engine/game_mode.h"

#include <algorithm>
#include <utility>

#include "engine/game.h"
#include "engine/settings.h"

namespace cobot::game {
namespace {

constexpr int kEnoughSigns = 2;         // One could be an admin's doing.
constexpr double kLongestRespawn = 15;  // Seconds

// What an objective's entity is called, and the letter of mp_round_infinite that keeps it from ending a round.
constexpr std::array<std::pair<const char*, char>, 5> kObjectives{{
    {"func_vip_safetyzone", 'c'},
    {"func_escapezone", 'd'},
    {"func_bomb_target", 'e'},
    {"info_bomb_target", 'e'},
    {"hostage_entity", 'g'},
}};

bool unless_forced(const settings::Setting& setting, bool recognised) {
    constexpr int kAuto = 2;
    return setting.whole() == kAuto ? recognised : setting.on();
}

void count_respawns() {
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        Player& bot = player(slot);
        if (bot.died_at == kNever || !bot.ours()) continue;
        const bool back = alive(slot);
        if (!back && engine::now < bot.died_at + kLongestRespawn) continue;
        state.mode_signs.respawns = back ? std::min(state.mode_signs.respawns + 1, kEnoughSigns) : 0;
        bot.died_at = kNever;
    }
}

// Deathmatch plugins take the objectives out of the map, so we look for them again in each round.
void find_objectives() {
    ModeSigns& signs = state.mode_signs;
    if (std::exchange(signs.searched_in_round, state.round.number) == state.round.number) return;
    signs.objectives.clear();
    for (const auto& [classname, letter] : kObjectives) {
        if (engine::find_class(nullptr, classname) != nullptr) signs.objectives += letter;
    }
}

bool bomb_in_play() {
    static engine::Cvar handed_out("mp_give_player_c4", 1);
    return handed_out.value() != 0 || state.radar.bomb != Radar::Bomb::unseen ||
           std::any_of(state.players.begin(), state.players.end(), [](const Player& it) { return it.has_bomb; });
}

bool objective_ends_rounds() {
    static engine::Cvar endless("mp_round_infinite");
    const std::string_view blocked = endless.text();
    const std::string& present = state.mode_signs.objectives;
    return blocked != "1" && std::any_of(present.begin(), present.end(), [&](char letter) {
               return blocked.find(letter) == std::string_view::npos && (letter != 'e' || bomb_in_play());
           });
}

bool bomb_ticking() {
    for (edict_t* it = engine::find_class(nullptr, "grenade"); it != nullptr; it = engine::find_class(it, "grenade")) {
        if (engine::text(it->v.model) == "models/w_c4.mdl" && (it->v.effects & kEffectNoDraw) == 0) return true;
    }
    return false;
}

// No message says that a bomb has gone off, unless that ends the round.
void forget_spent_bomb() {
    Round& round = state.round;
    if (!round.bomb_planted || round.phase != wire::Phase::live || engine::now < round.bomb_explodes + 1) return;
    if (bomb_ticking()) return;
    round.bomb_planted = false;
    round.bomb_spent = true;
    state.radar.bomb = Radar::Bomb::unseen;
}

}  // namespace

void update_mode() {
    // CSDM has an mp_freeforall of its own where the game has none.
    static engine::Cvar free_for_all("mp_freeforall"), forced_respawn("mp_forcerespawn"), csdm("csdm_active");
    static engine::Cvar gun_game("gg_enabled", -1), gun_game_respawn("gg_dm"), grenades("mp_infinite_grenades");
    count_respawns();
    find_objectives();
    forget_spent_bomb();

    Mode& mode = state.mode;
    const float plugin = gun_game.value();
    const bool respawns = forced_respawn.value() > 0 || csdm.value() != 0 ||
                          state.mode_signs.respawns >= kEnoughSigns || (plugin > 0 && gun_game_respawn.value() != 0);
    mode.free_for_all = unless_forced(settings::free_for_all, free_for_all.value() != 0);
    mode.respawning = unless_forced(settings::respawning, respawns);
    mode.gun_game =
        unless_forced(settings::gungame, plugin < 0 ? state.mode_signs.level_ups >= kEnoughSigns : plugin > 0);
    mode.endless_grenades = grenades.value() > 0;
    mode.no_objectives =
        mode.free_for_all || mode.gun_game || unless_forced(settings::ignore_objectives, !objective_ends_rounds());
}

std::string mode_name() {
    const Mode& mode = state.mode;
    std::string name = mode.respawning ? "respawning" : "rounds";
    if (mode.free_for_all) name += ", free-for-all";
    if (mode.gun_game) name += ", GunGame";
    return mode.no_objectives ? name + ", no objectives" : name;
}

}  // namespace cobot::game
