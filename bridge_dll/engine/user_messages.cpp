#include "engine/user_messages.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/game.h"
#include "engine/radio.h"
#include "engine/team_and_money.h"
#include "engine/text.h"

namespace cobot::user_messages {
namespace {

using game::state;
using wire::EventKind;
using wire::Team;

// The fields of one user message. Numbers are indexed without counting strings. A missing field reads as 0 or "".
struct Message {
    int to = 0;  // A slot, or 0 for everybody; game::player(0) is a spare, so writing to it does no harm.
    std::array<float, 8> numbers{};
    std::size_t count = 0;
    std::string text;  // The first string
    bool has_text = false;

    int at(std::size_t index) const {
        return wire::within(numbers[index], -1e9, 1e9) ? static_cast<int>(numbers[index]) : 0;
    }
    int slot(std::size_t index) const { return at(index) >= 1 && at(index) <= engine::max_slots() ? at(index) : 0; }
    wire::Vec point(std::size_t index) const { return {numbers[index], numbers[index + 1], numbers[index + 2]}; }
    game::Player& player() const { return game::player(to); }
};

engine::Cvar freeze_time("mp_freezetime");
engine::Cvar bomb_timer("mp_c4timer");
engine::Cvar restart_delay("mp_round_restart_delay", 5);

void team_info(const Message& it) {
    const int slot = it.slot(0);
    if (slot == 0) return;
    const Team team = it.text == "TERRORIST" ? Team::t : it.text == "CT" ? Team::ct : Team::none;
    if (team != Team::none) game::enter(slot);
    game::set_team(slot, team);
}

void money(const Message& it) {
    it.player().money = std::max(0, it.at(0));
    team_and_money::locate(it.to);
}

void team_score(const Message& it) {
    wire::Score& score = state.score ? *state.score : state.score.emplace();
    (it.text == "CT" ? score.ct : score.t) = std::max(0, it.at(0));
}

void count_fight(const game::Player& killer, const game::Player& victim) {
    if (killer.team == Team::none || killer.ours() == victim.ours()) return;
    static engine::Cvar free_for_all("mp_freeforall");
    if (killer.team == victim.team && free_for_all.value() == 0) return;
    const bool human = (killer.ours() ? victim : killer).kind == wire::PlayerKind::human;
    game::Fights& fights = human ? state.humans_fights : state.other_bots_fights;
    ++(victim.ours() ? fights.won : fights.lost);
}

void death(const Message& it) {
    game::Player& victim = game::player(it.slot(1));
    count_fight(game::player(it.slot(0)), victim);
    victim.helmet = victim.kit = false;
    victim.bar_until = game::kNever;
    victim.died_at = engine::now;
    if (it.slot(0) != it.slot(1)) {
        game::Accuracy& killer = game::player(it.slot(0)).accuracy;
        killer.kills += 1;
        killer.headshot_kills += it.at(2) != 0 ? 1 : 0;
    }
    const wire::Item weapon = it.text == "grenade" ? wire::Item::hegrenade : game::weapon_named(it.text);
    game::announce(
        {EventKind::kill, 0, it.slot(0), it.slot(1), static_cast<int>(weapon), {}, it.at(2) != 0 ? "headshot" : ""});
}

void current_weapon(const Message& it) {
    const auto weapon = static_cast<wire::Item>(it.at(1));
    if (game::weapon_name(weapon).empty()) {
        it.player().weapon = wire::Item::none;
        return;
    }
    it.player().clips[static_cast<std::size_t>(weapon)] = std::max(0, it.at(2));
    if (it.at(0) != 0) it.player().weapon = weapon;
}

void ammo(const Message& it) {
    const auto index = static_cast<std::size_t>(it.at(0));
    if (index > 0 && index < it.player().ammo.size()) it.player().ammo[index] = std::max(0, it.at(1));
}

void status_icon(const Message& it) {
    constexpr int kFlashing = 2;
    const bool shown = it.at(0) != 0;
    if (it.text == "buyzone") it.player().buy_zone = shown;
    if (it.text == "defuser") it.player().kit = shown;
    if (it.text == "c4") {
        it.player().has_bomb = shown;
        it.player().in_site = it.at(0) == kFlashing;
    }
}

void screen_fade(const Message& it) {
    constexpr float kUnitsPerSecond = 4096;
    const bool white = it.at(3) == 255 && it.at(4) == 255 && it.at(5) == 255;
    if (!white || it.at(6) < 200) return;
    const auto seconds = [&](std::size_t index) { return static_cast<float>(it.at(index) & 0xFFFF) / kUnitsPerSecond; };
    it.player().flash = {engine::now, seconds(1), seconds(0), it.at(6)};
}

// The game tells a whole team who attacked a mate. A bullet's or a knife's damage comes from the attacker's middle.
void note_team_hit(const Message& it) {
    constexpr float kSamePlace = 8;
    const wire::Vec from = it.point(3);
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        const game::Player& mate = game::player(slot);
        if (mate.kind != wire::PlayerKind::human || mate.team != it.player().team) continue;
        const float* origin = engine::edict(slot)->v.origin;
        if (game::alive(slot) && std::hypot(origin[0] - from[0], origin[1] - from[1]) < kSamePlace)
            game::announce({EventKind::team_hit, 0, slot, it.to, std::min(it.at(1), 255)}, mate.team);
    }
}

void damage(const Message& it) {
    if (it.at(1) > 0 && it.player().ours()) note_team_hit(it);
    game::Damage& last = it.player().damage;
    if (it.at(1) > 0) last = {engine::now, last.total + std::min(it.at(1), 255), it.point(3)};
}

void round_result(const Message& it) {
    static constexpr std::array<std::pair<std::string_view, Team>, 16> kWinners{{
        {"#Terrorists_Win", Team::t},
        {"#CTs_Win", Team::ct},
        {"#Target_Bombed", Team::t},
        {"#Bomb_Defused", Team::ct},
        {"#Hostages_Not_Rescued", Team::t},
        {"#Target_Saved", Team::ct},
        {"#VIP_Assassinated", Team::t},
        {"#All_Hostages_Rescued", Team::ct},
        {"#VIP_Not_Escaped", Team::t},
        {"#VIP_Escaped", Team::ct},
        {"#Terrorists_Escaped", Team::t},
        {"#CTs_PreventEscape", Team::ct},
        {"#Round_Draw", Team::none},
        {"#Escaping_Terrorists_Neutralized", Team::ct},
        {"#Game_Commencing", Team::none},
        {"#Terrorists_Not_Escaped", Team::ct},
    }};
    for (const auto& [token, winner] : kWinners) {
        if (it.text != token) continue;
        state.round.phase = wire::Phase::over;
        state.round.began = engine::now;
        state.round.ends = engine::now + restart_delay.value();
        game::announce({EventKind::round_end, 0, 0, 0, static_cast<int>(winner), {}, it.text.substr(1)});
    }
}

// A human's radio call counts once its text follows its sound. The game's own "Go go go", which it plays in a
// player's voice as a round starts, has no text.
struct {
    int slot = 0;
    std::string_view command;
} sounded;

void radio_text(const Message& it) {
    if (it.to != sounded.slot || sounded.command.empty() || text::number(it.text) != it.to) return;
    const float facing = engine::edict(it.to)->v.v_angle[1];
    const int yaw = wire::within(facing, -360, 360) ? static_cast<int>(facing + 360) % 360 : 0;
    const std::string command(std::exchange(sounded.command, ""));
    game::announce({EventKind::radio, 0, it.to, 0, yaw, {}, command}, it.player().team);
}

void text_message(const Message& it) {
    constexpr int kRadio = 5;
    if (it.to == 0) {
        round_result(it);
    } else if (it.at(0) == kRadio) {
        radio_text(it);
    } else if (it.text == "#Terrorists_Full" || it.text == "#CTs_Full" || it.text == "#All_Teams_Full") {
        it.player().refusal = game::JoinRefusal::no_spawn_point;
    } else if (it.text == "#Too_Many_Terrorists" || it.text == "#Too_Many_CTs") {
        it.player().refusal = game::JoinRefusal::uneven_teams;
    }
}

void audio(const Message& it) {
    constexpr std::string_view kPrefix = "%!MRAD_";
    if (!text::starts_with(it.text, kPrefix)) return;
    const std::string_view code = std::string_view(it.text).substr(kPrefix.size());
    if (code == "rescued") game::announce({EventKind::hostage_rescued});
    // The game sends a radio call to each listener. Count only the copy that goes to the speaker.
    if (it.slot(0) != it.to || it.player().kind != wire::PlayerKind::human || it.player().team == Team::none) return;
    sounded = {it.to, ""};
    for (const auto& [sound, command] : game::kRadioCalls) {
        if (code == sound) sounded.command = command;
    }
}

void new_round(const Message& it) {
    if (it.at(0) != 0 || it.at(1) != 0) return;
    ++state.round.number;
    game::begin_freeze();
    for (game::Player& player : state.players) player.bar_until = player.flash.time = player.died_at = game::kNever;
    game::announce({EventKind::round_start});
}

// This message has only whole seconds, so it corrects our round clock only when that is far out, as after a late load.
void round_time(const Message& it) {
    constexpr double kSlack = 1.5;
    game::Round& round = state.round;
    const double left = it.at(0);
    // On a restart the game first sends what was left of the round before.
    if (round.phase == wire::Phase::freeze && engine::now == round.began) return;
    if (round.phase == wire::Phase::freeze && left > freeze_time.value() + kSlack) game::go_live();
    if (round.phase != wire::Phase::over && !round.bomb_planted && std::abs(round.ends - engine::now - left) > kSlack) {
        round.ends = engine::now + left;
    }
}

void bomb_down(const Message& it) {
    const bool planted = it.at(3) != 0;
    state.radar.bomb = planted ? game::Radar::Bomb::planted : game::Radar::Bomb::dropped;
    state.radar.bomb_pos = it.point(0);
    if (!planted || state.round.bomb_planted) return;
    state.round.bomb_planted = true;
    state.round.bomb_explodes = engine::now + bomb_timer.value();
    game::announce({EventKind::bomb_planted});
}

auto find_hostage(int number) {
    auto& all = state.radar.hostages;
    return std::find_if(all.begin(), all.end(), [&](const auto& hostage) { return hostage.number == number; });
}

void hostage_position(const Message& it) {
    const int number = it.at(1) & 0xFF;
    const auto known = find_hostage(number);
    if (known != state.radar.hostages.end()) {
        known->pos = it.point(2);
    } else {
        state.radar.hostages.push_back({number, it.point(2)});
    }
}

void hostage_gone(const Message& it) {
    const auto known = find_hostage(it.at(0));
    if (known != state.radar.hostages.end()) state.radar.hostages.erase(known);
}

// Its numbers are the keys that it takes, of which none means "close", and its seconds, or -1 for no limit.
void text_menu(const Message& it) {
    constexpr double kNoLimit = 1e9;
    it.player().set_menu(it.at(0) != 0 ? game::Menu::game : game::Menu::none, it.at(1) > 0 ? it.at(1) : kNoLimit);
}

void graphical_menu(const Message& it) { it.player().set_menu(game::Menu::game, game::kUnseenMenuSeconds); }

void bar_time(const Message& it) {
    constexpr double kLag = 0.2;  // The bomb checks on its defuser every 0.12 s, and a jump before that cancels it.
    it.player().bar_until = it.at(0) > 0 ? engine::now + it.at(0) + kLag : game::kNever;
}

using Reader = void (*)(const Message&);
constexpr std::array<std::pair<const char*, Reader>, 23> kReaders{{
    {"TeamInfo", team_info},
    {"TeamScore", team_score},
    {"DeathMsg", death},
    {"CurWeapon", current_weapon},
    {"AmmoX", ammo},
    {"StatusIcon", status_icon},
    {"ScreenFade", screen_fade},
    {"Damage", damage},
    {"TextMsg", text_message},
    {"SendAudio", audio},
    {"HLTV", new_round},
    {"RoundTime", round_time},
    {"BombDrop", bomb_down},
    {"HostagePos", hostage_position},
    {"HostageK", hostage_gone},
    {"ShowMenu", text_menu},
    {"VGUIMenu", graphical_menu},
    {"BombPickup", [](const Message&) { state.radar.bomb = game::Radar::Bomb::unseen; }},
    {"Money", money},
    {"ArmorType", [](const Message& it) { it.player().helmet = it.at(0) != 0; }},
    // A helmet goes with the last of the armour, as at a restart, and no ArmorType says so.
    {"Battery", [](const Message& it) { it.player().helmet &= it.at(0) > 0; }},
    {"ScoreAttrib", [](const Message& it) { game::player(it.slot(0)).vip = (it.at(1) & 4) != 0; }},
    {"BarTime", bar_time},
}};

std::array<Reader, 256> readers{};  // By id
Reader reader = nullptr;            // For the message being written, if we want it
Message message;

}  // namespace

void look_up_ids(int (*id_of)(const char*)) {
    readers = {};
    for (const auto& [name, read] : kReaders) readers[static_cast<std::uint8_t>(id_of(name))] = read;
    readers[0] = nullptr;
    constexpr std::size_t kIntermission = 30;  // One of the engine's own messages
    readers[kIntermission] = [](const Message&) { game::announce({EventKind::map_end}); };
}

void begin(int /*destination*/, int id, const float* /*origin*/, edict_t* to) {
    const int slot = engine::slot_of(to);
    // A spawn wipes this flag, and without it the engine would queue messages for a client that never reads them.
    if (game::player(slot).ours()) to->v.flags |= flag::kFakeClient;
    reader = engine::world != nullptr ? readers[static_cast<std::uint8_t>(id)] : nullptr;
    if (reader == nullptr) return;
    message.to = slot;
    message.numbers = {};
    message.count = 0;
    message.text.clear();
    message.has_text = false;
}

void write_int(int value) { write_float(static_cast<float>(value)); }

void write_float(float value) {
    if (reader != nullptr && message.count < message.numbers.size()) message.numbers[message.count++] = value;
}

void write_text(const char* value) {
    if (reader != nullptr && !std::exchange(message.has_text, true) && value != nullptr) message.text = value;
}

void end() {
    if (reader != nullptr) std::exchange(reader, nullptr)(message);
}

}  // namespace cobot::user_messages
