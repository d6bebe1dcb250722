// What the game tells its players through user messages: their own displays, the round, the radar.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "link/messages.h"

namespace cobot::game {

constexpr double kNever = -1e9;

// A flashbang's whiteout: full for `hold` seconds, then fading for `fade`.
struct Flash {
    double time = kNever;
    float hold = 0, fade = 0;
    int alpha = 0;  // 255 when facing it, 200 when not
};

struct Damage {
    double time = kNever;
    int total = 0;     // Health lost since the map began. Compare it with an earlier value to find new damage.
    wire::Vec from{};  // The true place of whatever did it. A player is only shown the direction.
};

// Since the player joined this map. Shots count only while he has an enemy in view.
struct Accuracy {
    int shots = 0, hits = 0, kills = 0, headshot_kills = 0;
};

// Whose menu a human has open. `admin` and `role` are ours; `plugin` is a guess, as we cannot see other plugins' menus.
enum class Menu { none, game, plugin, admin, role };
constexpr double kUnseenMenuSeconds = 30;  // How long a menu is taken to stay open, if we will not see it close

// Why the game last refused a player a side.
enum class JoinRefusal { none, no_spawn_point, uneven_teams };

struct Player {
    bool connected = false;  // Holds a slot, perhaps still loading
    bool in_game = false;
    int userid = 0;
    wire::PlayerKind kind = wire::PlayerKind::human;
    wire::Team team = wire::Team::none;
    std::string name, identity;
    std::string languages;  // As in wire::Player

    int money = 0;
    wire::Item weapon = wire::Item::none;  // In hand
    std::array<int, 32> clips{};           // By weapon number, as last shown; 0 for a weapon without one
    std::array<int, 32> ammo{};            // By the game's ammunition index: use reserve()
    bool helmet = false, kit = false, buy_zone = false, in_site = false, has_bomb = false, vip = false;
    double bar_until = kNever;  // When the plant or the defusal on its progress bar is done
    double died_at = kNever;    // In this round, until we have seen whether he respawns
    double fired_at = kNever;   // When his muzzle last flashed
    Flash flash;
    Damage damage;
    Accuracy accuracy;
    Menu menu = Menu::none;  // Use open_menu()
    double menu_closes = kNever;
    JoinRefusal refusal = JoinRefusal::none;

    bool ours() const { return kind == wire::PlayerKind::cobot || kind == wire::PlayerKind::dummy; }
    int clip() const { return clips[static_cast<std::size_t>(weapon)]; }
    // Spare rounds for a gun, or how many of a grenade it holds.
    int reserve(wire::Item item) const;
    bool busy() const { return engine::now < bar_until; }
    Menu open_menu() const { return engine::now <= menu_closes ? menu : Menu::none; }
    void set_menu(Menu whose, double seconds) {
        menu = whose;
        menu_closes = engine::now + seconds;
    }
};

struct Round {
    int number = 0;
    wire::Phase phase = wire::Phase::freeze;
    double began = 0;  // Of this phase
    double ends = 0;   // Of this phase
    bool bomb_planted = false;
    double bomb_explodes = 0;
    bool bomb_spent = false;  // It has gone off or been defused, and the round goes on.
};

// As in wire::Game. engine/game_mode.h keeps it up to date.
struct Mode {
    bool free_for_all = false, respawning = false, gun_game = false, no_objectives = false;
    bool endless_grenades = false;
};

// What has been seen on this map that tells of its mode.
struct ModeSigns {
    int respawns = 0;        // Of our bots in mid-round, since one last stayed dead
    int level_ups = 0;       // Kills after which a bot's gun was swapped for another
    std::string objectives;  // Those that the map has, by their letters in mp_round_infinite
    int searched_in_round = -1;
};

// The bomb is on the terrorists' radar alone, and the hostages on the counter-terrorists' alone.
struct Radar {
    struct Hostage {
        int number;
        wire::Vec pos;
    };
    enum class Bomb { unseen, dropped, planted } bomb = Bomb::unseen;
    wire::Vec bomb_pos{};
    std::vector<Hostage> hostages;  // Those neither dead nor rescued
};

// Kills between our bots and other players, since the level was last adjusted to them.
struct Fights {
    int won = 0, lost = 0;  // By the others
};

struct State {
    std::array<Player, engine::kMaxSlots + 1> players;  // By slot
    Round round;
    Mode mode;
    ModeSigns mode_signs;
    Radar radar;
    Fights humans_fights, other_bots_fights;
    std::optional<wire::Score> score;
    bool scoreboard_changed = true;
    // Events waiting for the next tick: those that everyone may know, and each team's own, indexed by Team.
    std::vector<wire::Event> events;
    std::array<std::vector<wire::Event>, 3> team_events;
};

inline State state;  // Starts afresh on each map.

inline Player& player(int slot) { return state.players[static_cast<std::size_t>(slot)]; }

inline bool alive(int slot) {
    const entvars_t& vars = engine::edict(slot)->v;
    return player(slot).team != wire::Team::none && vars.deadflag == 0 && vars.health > 0;
}

// The name after "weapon_", as in "mp5navy"; empty for what is not a weapon.
std::string_view weapon_name(wire::Item item);
wire::Item weapon_named(std::string_view name);

// Keeps up with who is on the server: plugins and the game add their bots without telling us.
void enter(int slot);
void leave(int slot);
void set_team(int slot, wire::Team team);
bool departed(int slot);  // True if the player whom we last saw enter this slot is no longer in it
void scan_slots();
void find_players();  // Those who joined before we were loaded. We learn their sides when they next spawn.

void begin_freeze();
void go_live();

// The round and its clocks; `allowed` is left to the caller.
wire::Game describe();

// Queues an event for all (Team::none) or for one team. A full queue loses its oldest.
void announce(wire::Event event, wire::Team team = wire::Team::none);

}  // namespace cobot::game
