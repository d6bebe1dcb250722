// Generated from protocol/schema.toml by protocol/generate.py. Edit those, not this.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "link/packing.h"

namespace cobot::wire {

constexpr int kVersion = 1;
constexpr int kMaxPlayers = 32;
constexpr int kMaxMessageBytes = 524288;
constexpr int kMapChunkBytes = 262144;
constexpr int kMaxMapBytes = 67108864;
constexpr int kMaxWaypoints = 256;
constexpr int kMaxEvents = 512;
constexpr int kMaxPhrases = 1024;
constexpr int kMaxNamedAreas = 4096;
constexpr int kMaxCycleMaps = 128;
using Slot = std::int32_t;  // A player's place on the server, from 1; 0 is nobody.
using Count = std::int32_t;  // A whole number, never negative.
using Bits = std::uint32_t;  // 32 bits.
using Real = float;  // A finite number.
using Coord = float;  // One axis of a position or a velocity.
using Name = std::string;  // Valid UTF-8.
using Text = std::string;  // Valid UTF-8.
using Chunk = std::vector<char>;  // A piece of a file.
using Vec = std::array<Coord, 3>;

inline bool valid(const Vec& it) {
    return within(it[0], -65536.0, 65536.0) && within(it[1], -65536.0, 65536.0) && within(it[2], -65536.0, 65536.0);
}

template <class T>
bool valid(const std::vector<T>& list, std::size_t most) {
    return list.size() <= most &&
           std::all_of(list.begin(), list.end(), [](const T& it) { return valid(it); });
}

// A side. Spectators and players who are still joining have none.
enum class Team : std::int32_t {
    none = 0, t = 1, ct = 2
};
inline bool valid(Team it) { return among(static_cast<int>(it), 0x7ULL); }

// Who moves a player.
enum class PlayerKind : std::int32_t {
    human = 0, cobot = 1, other_bot = 2, dummy = 3
};
inline bool valid(PlayerKind it) { return among(static_cast<int>(it), 0xfULL); }

// The part of the round.
enum class Phase : std::int32_t {
    freeze = 0, live = 1, over = 2
};
inline bool valid(Phase it) { return among(static_cast<int>(it), 0x7ULL); }

// What can be held or bought. Weapons have the game's own numbers.
enum class Item : std::int32_t {
    none = 0, p228 = 1, scout = 3, hegrenade = 4, xm1014 = 5, c4 = 6, mac10 = 7, aug = 8, smokegrenade = 9, elite = 10,
    fiveseven = 11, ump45 = 12, sg550 = 13, galil = 14, famas = 15, usp = 16, glock18 = 17, awp = 18, mp5navy = 19,
    m249 = 20, m3 = 21, m4a1 = 22, tmp = 23, g3sg1 = 24, flashbang = 25, deagle = 26, sg552 = 27, ak47 = 28, knife = 29,
    p90 = 30, vest = 32, vesthelm = 33, defuser = 34, primammo = 35, secammo = 36
};
inline bool valid(Item it) { return among(static_cast<int>(it), 0x1f7ffffffbULL); }

// A bot's part in a play. In a fight a stormer closes in between bursts, and a suppressor stays put and keeps
// firing; the others fight as a bot with no role does.
enum class Role : std::int32_t {
    none = 0, storm = 1, suppress = 2, trade = 3, flank = 4, anchor = 5, peek = 6
};
inline bool valid(Role it) { return among(static_cast<int>(it), 0x7fULL); }

// Walking is silent, a crouching bot stays down once it has arrived, and a waiting one keeps its route.
enum class Pace : std::int32_t {
    run = 0, walk = 1, crouch = 2, wait = 3
};
inline bool valid(Pace it) { return among(static_cast<int>(it), 0xfULL); }

// How a waypoint is reached. `press` is a button to use from where the bot stands, `lift` a place to be
// carried to, and `teleport` a trigger to walk into, with the exit as the next waypoint.
enum class Move : std::int32_t {
    walk = 0, crouch = 1, jump = 2, drop = 3, ladder = 4, swim = 5, press = 6, lift = 7, teleport = 8
};
inline bool valid(Move it) { return among(static_cast<int>(it), 0x1ffULL); }

// A tap of the use key (a hostage), holding it (defusing), or planting the bomb.
enum class UseKind : std::int32_t {
    press = 0, hold = 1, plant = 2
};
inline bool valid(UseKind it) { return among(static_cast<int>(it), 0x7ULL); }

// Bits of Body.state. `travelling` is on a route and outside a fight; `busy` is planting or defusing.
namespace state {
enum : Bits {
    buy_zone = 1, in_site = 2, has_bomb = 4, vip = 8, helmet = 16, kit = 32, ducking = 64, airborne = 128,
    on_ladder = 256, blind = 512, fighting = 1024, reloading = 2048, travelling = 4096, busy = 8192,
    throwing = 16384
};
}

// What was heard.
enum class SoundKind : std::int32_t {
    step = 0, shot = 1, handling = 2, door = 3, planting = 4, defusing = 5, bomb_beep = 6, hostage = 7
};
inline bool valid(SoundKind it) { return among(static_cast<int>(it), 0xffULL); }

// What lies or stands in the world.
enum class ThingKind : std::int32_t {
    planted_bomb = 0, dropped_bomb = 1, hostage = 2, weapon = 3, smoke = 4
};
inline bool valid(ThingKind it) { return among(static_cast<int>(it), 0x1fULL); }

// Known to all: `round_start` (freeze time begins), `round_live`, `round_end` (value: the winning Team, text:
// the round-end token), `kill` (actor, target, value: the Item, text: "headshot" or empty), `bomb_planted`,
// `hostage_rescued`, `trust_query` (from the server's console), `map_end` (the final scores are shown). Known
// to one team: `hurt` (target, value: health lost, pos: a point in the direction it came from), `radio`
// (actor, text: the command, such as "roger", value: the yaw that he faces, from 0 to 359), `answer` (actor,
// value: the menu key), `chat` (actor, text: the one of Orders.phrases that he said), `team_hit` (actor: a
// human, target: the mate whom he hurt, value: health lost).
enum class EventKind : std::int32_t {
    round_start = 0, round_live = 1, round_end = 2, kill = 3, bomb_planted = 4, hostage_rescued = 5,
    trust_query = 6, hurt = 7, radio = 8, answer = 9, chat = 10, team_hit = 11, map_end = 12
};
inline bool valid(EventKind it) { return among(static_cast<int>(it), 0x1fffULL); }

// Where a notice is shown. A menu opens only for a player who has turned it on, and only if he has no other
// menu open; its keys 1 to 9 come back as `answer` events. `trust` is kept, and shown in his chat when he
// asks for it.
enum class NoticeKind : std::int32_t {
    console = 0, menu = 1, chat = 2, trust = 3
};
inline bool valid(NoticeKind it) { return among(static_cast<int>(it), 0xfULL); }

constexpr std::array<Item, 24> kGunsBestFirst{
    Item::ak47, Item::m4a1, Item::sg552, Item::aug, Item::awp, Item::g3sg1, Item::sg550,
    Item::galil, Item::famas, Item::m249, Item::scout, Item::p90, Item::mp5navy, Item::deagle,
    Item::ump45, Item::xm1014, Item::mac10, Item::tmp, Item::m3, Item::usp, Item::p228,
    Item::fiveseven, Item::elite, Item::glock18
};

}  // namespace cobot::wire

MSGPACK_ADD_ENUM(cobot::wire::Team)
MSGPACK_ADD_ENUM(cobot::wire::PlayerKind)
MSGPACK_ADD_ENUM(cobot::wire::Phase)
MSGPACK_ADD_ENUM(cobot::wire::Item)
MSGPACK_ADD_ENUM(cobot::wire::Role)
MSGPACK_ADD_ENUM(cobot::wire::Pace)
MSGPACK_ADD_ENUM(cobot::wire::Move)
MSGPACK_ADD_ENUM(cobot::wire::UseKind)
MSGPACK_ADD_ENUM(cobot::wire::SoundKind)
MSGPACK_ADD_ENUM(cobot::wire::ThingKind)
MSGPACK_ADD_ENUM(cobot::wire::EventKind)
MSGPACK_ADD_ENUM(cobot::wire::NoticeKind)

namespace cobot::wire {

// The rounds that each side has won, as the scoreboard shows them.
struct Score {
    Count t{};
    Count ct{};
    MSGPACK_DEFINE_ARRAY(t, ct)
};
inline bool valid([[maybe_unused]] const Score& it) {
    return within(it.t, 0, 2147483647) &&
           within(it.ct, 0, 2147483647);
}

// What the game shows every player, and the admin's rules.
struct Game {
    Count round{};  // Rounds begun on this map
    Phase phase{};
    Real time_left{};  // On the clock of this phase
    bool bomb_planted{};
    Real bomb_time_left{};  // Counted from the announcement
    bool can_buy{};  // Buy time has not run out
    bool friendly_fire{};
    Bits allowed{};  // Bit i is set when bots may buy and use the weapon numbered i
    std::optional<Score> score{};  // Nil until the game has shown one
    bool free_for_all{};  // Everyone is an enemy
    bool respawning{};  // The dead come back within the round
    bool gun_game{};  // A plugin hands out the weapons, and no other counts
    bool no_objectives{};  // The map has none, or they are not to be played
    MSGPACK_DEFINE_ARRAY(round, phase, time_left, bomb_planted, bomb_time_left, can_buy, friendly_fire, allowed, score, free_for_all, respawning, gun_game, no_objectives)
};
inline bool valid([[maybe_unused]] const Game& it) {
    return within(it.round, 0, 2147483647) &&
           valid(it.phase) &&
           within(it.time_left, -1000000000.0, 1000000000.0) &&
           within(it.bomb_time_left, -1000000000.0, 1000000000.0) &&
           (!it.score || valid(*it.score));
}

// One line of the scoreboard.
struct Player {
    Slot slot{};
    Count userid{};  // Differs for each occupant of a slot
    Name name{};  // As shown
    Name identity{};  // A human's auth id, or a bot's name without its prefix
    PlayerKind kind{};
    Team team{};
    Name languages{};  // For a human: his own `lang` setting, a space, and cobot_language
    MSGPACK_DEFINE_ARRAY(slot, userid, name, identity, kind, team, languages)
};
inline bool valid([[maybe_unused]] const Player& it) {
    return within(it.slot, 0, 32) &&
           within(it.userid, 0, 2147483647) &&
           it.name.size() <= 128 &&
           it.identity.size() <= 128 &&
           valid(it.kind) &&
           valid(it.team) &&
           it.languages.size() <= 128;
}

// Something that happened. Fields that its kind does not use are zero.
struct Event {
    EventKind kind{};
    Real time{};
    Slot actor{};
    Slot target{};
    Count value{};
    Vec pos{};
    Name text{};
    MSGPACK_DEFINE_ARRAY(kind, time, actor, target, value, pos, text)
};
inline bool valid([[maybe_unused]] const Event& it) {
    return valid(it.kind) &&
           within(it.time, -1000000000.0, 1000000000.0) &&
           within(it.actor, 0, 32) &&
           within(it.target, 0, 32) &&
           within(it.value, 0, 2147483647) &&
           valid(it.pos) &&
           it.text.size() <= 128;
}

// How a player stands to the enemy in his view whom he is taking on.
struct Duel {
    Slot target{};
    Real range{};
    Real pitch{};  // Of his own view; down is positive
    Real off_pitch{};  // His view less the bearing of the target's head
    Real off_yaw{};
    Real turn_pitch{};  // How fast his view has turned since the last tick, a second
    Real turn_yaw{};
    Real drift_pitch{};  // How fast the bearing changes, a second
    Real drift_yaw{};
    Real kick_pitch{};  // Recoil, which the game adds to the view for a shot
    Real kick_yaw{};
    Real speed{};  // His own, on the level
    Real rest{};  // Since his last shot, up to 10 seconds
    Count burst{};  // Shots with no pause of half a second, up to now
    Bits weapons{};  // As Body.weapons
    Bits loaded{};  // Those of them with rounds in the clip
    MSGPACK_DEFINE_ARRAY(target, range, pitch, off_pitch, off_yaw, turn_pitch, turn_yaw, drift_pitch, drift_yaw, kick_pitch, kick_yaw, speed, rest, burst, weapons, loaded)
};
inline bool valid([[maybe_unused]] const Duel& it) {
    return within(it.target, 0, 32) &&
           within(it.range, -1000000000.0, 1000000000.0) &&
           within(it.pitch, -1000000000.0, 1000000000.0) &&
           within(it.off_pitch, -1000000000.0, 1000000000.0) &&
           within(it.off_yaw, -1000000000.0, 1000000000.0) &&
           within(it.turn_pitch, -1000000000.0, 1000000000.0) &&
           within(it.turn_yaw, -1000000000.0, 1000000000.0) &&
           within(it.drift_pitch, -1000000000.0, 1000000000.0) &&
           within(it.drift_yaw, -1000000000.0, 1000000000.0) &&
           within(it.kick_pitch, -1000000000.0, 1000000000.0) &&
           within(it.kick_yaw, -1000000000.0, 1000000000.0) &&
           within(it.speed, -1000000000.0, 1000000000.0) &&
           within(it.rest, -1000000000.0, 1000000000.0) &&
           within(it.burst, 0, 2147483647);
}

// What a living bot knows of itself.
struct Body {
    Slot slot{};
    Vec pos{};
    Real yaw{};
    Count health{};
    Count armor{};
    Count money{};
    Item weapon{};  // In hand
    Bits weapons{};  // Bit i is set when it holds the weapon numbered i
    Count clip{};  // Rounds in the gun in hand
    Count reserve{};  // Spare rounds for the gun in hand
    Bits state{};  // State bits
    Count route{};  // The id of the route it follows
    Count waypoint{};  // The waypoint it makes for; the route's length once it has arrived
    Real stalled{};  // How long its path has grown no shorter while travelling, across new routes
    std::optional<Duel> duel{};  // Only while its order has an aim, and an enemy is in its view
    MSGPACK_DEFINE_ARRAY(slot, pos, yaw, health, armor, money, weapon, weapons, clip, reserve, state, route, waypoint, stalled, duel)
};
inline bool valid([[maybe_unused]] const Body& it) {
    return within(it.slot, 0, 32) &&
           valid(it.pos) &&
           within(it.yaw, -1000000000.0, 1000000000.0) &&
           within(it.health, 0, 2147483647) &&
           within(it.armor, 0, 2147483647) &&
           within(it.money, 0, 2147483647) &&
           valid(it.weapon) &&
           within(it.clip, 0, 2147483647) &&
           within(it.reserve, 0, 2147483647) &&
           within(it.route, 0, 2147483647) &&
           within(it.waypoint, 0, 2147483647) &&
           within(it.stalled, -1000000000.0, 1000000000.0) &&
           (!it.duel || valid(*it.duel));
}

// A living team-mate that is not our bot, as the radar shows it.
struct Mate {
    Slot slot{};
    Vec pos{};
    Bits state{};  // Only has_bomb, vip and, when in view, busy
    MSGPACK_DEFINE_ARRAY(slot, pos, state)
};
inline bool valid([[maybe_unused]] const Mate& it) {
    return within(it.slot, 0, 32) &&
           valid(it.pos);
}

// An enemy seen since the last tick.
struct Sighting {
    Slot slot{};
    Real time{};  // When last seen
    Vec pos{};
    Item weapon{};
    Bits seen_by{};  // Bit slot - 1 for each bot that saw him
    MSGPACK_DEFINE_ARRAY(slot, time, pos, weapon, seen_by)
};
inline bool valid([[maybe_unused]] const Sighting& it) {
    return within(it.slot, 0, 32) &&
           within(it.time, -1000000000.0, 1000000000.0) &&
           valid(it.pos) &&
           valid(it.weapon);
}

// A sound not made by a team-mate.
struct Sound {
    SoundKind kind{};
    Vec pos{};  // With an error that grows with distance
    Real error{};  // The most it is off on each level axis
    Bits heard_by{};  // Bit slot - 1 for each bot in earshot; the error is that of the nearest
    MSGPACK_DEFINE_ARRAY(kind, pos, error, heard_by)
};
inline bool valid([[maybe_unused]] const Sound& it) {
    return valid(it.kind) &&
           valid(it.pos) &&
           within(it.error, -1000000000.0, 1000000000.0);
}

// An object in view or on the team's radar.
struct Thing {
    ThingKind kind{};
    Count id{};  // Stays the same while it exists
    Vec pos{};
    Item item{};  // For a weapon
    MSGPACK_DEFINE_ARRAY(kind, id, pos, item)
};
inline bool valid([[maybe_unused]] const Thing& it) {
    return valid(it.kind) &&
           within(it.id, 0, 2147483647) &&
           valid(it.pos) &&
           valid(it.item);
}

// All that one team senses. It reaches that team's mind alone.
struct TeamView {
    Team team{};
    std::vector<Body> bodies{};
    std::vector<Mate> mates{};
    std::vector<Sighting> sightings{};
    std::vector<Sound> sounds{};
    std::vector<Thing> things{};
    std::vector<Event> events{};
    Slot owner{};  // In a free-for-all, the one bot whose view this is; otherwise 0
    MSGPACK_DEFINE_ARRAY(team, bodies, mates, sightings, sounds, things, events, owner)
};
inline bool valid([[maybe_unused]] const TeamView& it) {
    return valid(it.team) &&
           valid(it.bodies, 32) &&
           valid(it.mates, 32) &&
           valid(it.sightings, 32) &&
           valid(it.sounds, 64) &&
           valid(it.things, 128) &&
           valid(it.events, 512) &&
           within(it.owner, 0, 32);
}

// A living player as it really is.
struct TruePlayer {
    Slot slot{};
    Vec pos{};
    Real eye_height{};
    Vec velocity{};
    Real pitch{};  // Down is positive
    Real yaw{};
    Real fov{};  // 0 when not zoomed
    Count health{};
    Item weapon{};
    Count buttons{};  // The engine's button bits
    Count shots{};  // Fired since the last Truth
    Count hits{};  // Those of them that hurt an enemy
    std::optional<Duel> duel{};  // With the enemy in view who is nearest to his crosshair
    MSGPACK_DEFINE_ARRAY(slot, pos, eye_height, velocity, pitch, yaw, fov, health, weapon, buttons, shots, hits, duel)
};
inline bool valid([[maybe_unused]] const TruePlayer& it) {
    return within(it.slot, 0, 32) &&
           valid(it.pos) &&
           within(it.eye_height, -1000000000.0, 1000000000.0) &&
           valid(it.velocity) &&
           within(it.pitch, -1000000000.0, 1000000000.0) &&
           within(it.yaw, -1000000000.0, 1000000000.0) &&
           within(it.fov, -1000000000.0, 1000000000.0) &&
           within(it.health, 0, 2147483647) &&
           valid(it.weapon) &&
           within(it.buttons, 0, 2147483647) &&
           within(it.shots, 0, 2147483647) &&
           within(it.hits, 0, 2147483647) &&
           (!it.duel || valid(*it.duel));
}

// One player command of a living bot.
struct Command {
    Slot slot{};
    Real time{};
    Count msec{};  // How long it lasted
    Real pitch{};
    Real yaw{};
    Count buttons{};
    Slot target{};  // The enemy it aims at
    bool forced{};  // The game set the view, as on a spawn or a teleport
    bool inhuman{};  // It plays at that level, whose turning limits are lower
    MSGPACK_DEFINE_ARRAY(slot, time, msec, pitch, yaw, buttons, target, forced, inhuman)
};
inline bool valid([[maybe_unused]] const Command& it) {
    return within(it.slot, 0, 32) &&
           within(it.time, -1000000000.0, 1000000000.0) &&
           within(it.msec, 0, 2147483647) &&
           within(it.pitch, -1000000000.0, 1000000000.0) &&
           within(it.yaw, -1000000000.0, 1000000000.0) &&
           within(it.buttons, 0, 2147483647) &&
           within(it.target, 0, 32);
}

// The moment an enemy came into a bot's view.
struct Glance {
    Slot slot{};  // The bot
    Slot target{};
    Real time{};
    Vec eye{};
    Real pitch{};
    Real yaw{};
    Real fov{};  // 0 when not zoomed
    Vec point{};  // The part of him that was seen
    MSGPACK_DEFINE_ARRAY(slot, target, time, eye, pitch, yaw, fov, point)
};
inline bool valid([[maybe_unused]] const Glance& it) {
    return within(it.slot, 0, 32) &&
           within(it.target, 0, 32) &&
           within(it.time, -1000000000.0, 1000000000.0) &&
           valid(it.eye) &&
           within(it.pitch, -1000000000.0, 1000000000.0) &&
           within(it.yaw, -1000000000.0, 1000000000.0) &&
           within(it.fov, -1000000000.0, 1000000000.0) &&
           valid(it.point);
}

// One step of a route.
struct Waypoint {
    Vec pos{};
    Move move{};  // How to get here from the waypoint before
    Real facing{};  // On a ladder, the yaw that faces it
    bool gate{};  // The way here leads through something that only the map opens, so the bot waits for that
    MSGPACK_DEFINE_ARRAY(pos, move, facing, gate)
};
inline bool valid([[maybe_unused]] const Waypoint& it) {
    return valid(it.pos) &&
           valid(it.move) &&
           within(it.facing, -1000000000.0, 1000000000.0);
}

// Waypoints to follow; with none, the bot stands still.
struct Path {
    Count id{};  // Comes back in Body.route
    std::vector<Waypoint> waypoints{};
    MSGPACK_DEFINE_ARRAY(id, waypoints)
};
inline bool valid([[maybe_unused]] const Path& it) {
    return within(it.id, 0, 2147483647) &&
           valid(it.waypoints, 256);
}

// What to do with the hands on arrival.
struct Use {
    UseKind kind{};
    Vec point{};  // What to face
    bool urgent{};  // Carry on with an enemy in view
    MSGPACK_DEFINE_ARRAY(kind, point, urgent)
};
inline bool valid([[maybe_unused]] const Use& it) {
    return valid(it.kind) &&
           valid(it.point);
}

// A grenade to throw from where the bot stands.
struct Throw {
    Item grenade{};
    Vec point{};  // Where it should go off. A flashbang need only be seen from there
    MSGPACK_DEFINE_ARRAY(grenade, point)
};
inline bool valid([[maybe_unused]] const Throw& it) {
    return valid(it.grenade) &&
           valid(it.point);
}

// An aim style's answer to a duel. It counts only once the bot has reacted to that target.
struct Aim {
    Slot target{};  // 0: there is no duel to answer
    Real off_pitch{};  // What Duel.off_pitch should be a tick later
    Real off_yaw{};
    bool fire{};  // Until then
    Item weapon{};  // To fight with; none leaves the choice to the bridge
    MSGPACK_DEFINE_ARRAY(target, off_pitch, off_yaw, fire, weapon)
};
inline bool valid([[maybe_unused]] const Aim& it) {
    return within(it.target, 0, 32) &&
           within(it.off_pitch, -1000000000.0, 1000000000.0) &&
           within(it.off_yaw, -1000000000.0, 1000000000.0) &&
           valid(it.weapon);
}

// How a player moves his view: in strokes, with rests between. A scatter is the sd of a logarithm.
struct Hand {
    Real flick_speed{};  // The peak speed of a stroke of 20 degrees, a second
    Real flick_exponent{};  // The peak speed grows with the stroke's size to this power
    Real speed_scatter{};  // Of the peak speed
    Real miss{};  // The median correction after a flick, as a share of the flick
    Real rest{};  // The median time for which the view is still
    Real rest_scatter{};
    Real adjustment{};  // The median size of strokes under 5 degrees
    Real adjustment_scatter{};
    Real pitch_share{};  // How much of their movement is up or down
    MSGPACK_DEFINE_ARRAY(flick_speed, flick_exponent, speed_scatter, miss, rest, rest_scatter, adjustment, adjustment_scatter, pitch_share)
};
inline bool valid([[maybe_unused]] const Hand& it) {
    return within(it.flick_speed, -1000000000.0, 1000000000.0) &&
           within(it.flick_exponent, -1000000000.0, 1000000000.0) &&
           within(it.speed_scatter, -1000000000.0, 1000000000.0) &&
           within(it.miss, -1000000000.0, 1000000000.0) &&
           within(it.rest, -1000000000.0, 1000000000.0) &&
           within(it.rest_scatter, -1000000000.0, 1000000000.0) &&
           within(it.adjustment, -1000000000.0, 1000000000.0) &&
           within(it.adjustment_scatter, -1000000000.0, 1000000000.0) &&
           within(it.pitch_share, -1000000000.0, 1000000000.0);
}

// One bot's orders. Path, buy, drop, toss, say and radio happen once; the rest stand until the next order.
struct Order {
    Slot slot{};
    Count userid{};  // The order is dropped unless this is the slot's occupant
    Role role{};
    Pace pace{};
    std::optional<Vec> look{};  // Nil: along the route
    Item weapon{};  // None: the best gun with ammunition
    std::optional<Use> use{};
    std::optional<Path> path{};  // Nil: keep the route it has
    std::vector<Item> buy{};
    Item drop{};  // A weapon to throw down where it looks
    std::optional<Throw> toss{};
    Name say{};  // A line of team chat, or empty
    std::optional<Aim> aim{};  // Nil: the bridge aims by itself
    std::optional<Hand> hand{};  // An aim style's. Nil: the numbers fitted to people
    Real skill_offset{};  // Added to its level's skill of 0 to 100, within 10 either way; not to inhuman's
    bool alert{};  // An enemy is known to be at `look`, or about to show there: it looks nowhere else
    std::optional<Vec> fire_at{};  // A point to fire at while no enemy is in view, if its gun can pierce the cover between
    Name radio{};  // A radio call to make, by its command, such as coverme; or empty
    bool flash_calls{};  // Its fellow bots call their flashbangs, so it turns away from those that it has not seen
    Bits group{};  // Bit slot - 1 for each mate to stay close to: it slows down when it gets ahead of them
    Slot leader{};  // The one of them whom it does not overtake, or 0
    MSGPACK_DEFINE_ARRAY(slot, userid, role, pace, look, weapon, use, path, buy, drop, toss, say, aim, hand, skill_offset, alert, fire_at, radio, flash_calls, group, leader)
};
inline bool valid([[maybe_unused]] const Order& it) {
    return within(it.slot, 0, 32) &&
           within(it.userid, 0, 2147483647) &&
           valid(it.role) &&
           valid(it.pace) &&
           (!it.look || valid(*it.look)) &&
           valid(it.weapon) &&
           (!it.use || valid(*it.use)) &&
           (!it.path || valid(*it.path)) &&
           valid(it.buy, 16) &&
           valid(it.drop) &&
           (!it.toss || valid(*it.toss)) &&
           it.say.size() <= 128 &&
           (!it.aim || valid(*it.aim)) &&
           (!it.hand || valid(*it.hand)) &&
           within(it.skill_offset, -1000000000.0, 1000000000.0) &&
           (!it.fire_at || valid(*it.fire_at)) &&
           it.radio.size() <= 128 &&
           within(it.leader, 0, 32);
}

// Text for one human.
struct Notice {
    NoticeKind kind{};
    Slot slot{};  // 0 is the server's console
    Count userid{};
    Text text{};
    Slot speaker{};  // For chat: the bot on his team who says it, or 0 for nobody
    MSGPACK_DEFINE_ARRAY(kind, slot, userid, text, speaker)
};
inline bool valid([[maybe_unused]] const Notice& it) {
    return valid(it.kind) &&
           within(it.slot, 0, 32) &&
           within(it.userid, 0, 2147483647) &&
           it.text.size() <= 2048 &&
           within(it.speaker, 0, 32);
}

// A rectangle of floor to which the server's .nav file gives a place name.
struct NamedArea {
    Name name{};  // As the file spells it, such as BombsiteA
    Vec corner{};  // With the least x and y
    Vec opposite{};
    MSGPACK_DEFINE_ARRAY(name, corner, opposite)
};
inline bool valid([[maybe_unused]] const NamedArea& it) {
    return it.name.size() <= 128 &&
           valid(it.corner) &&
           valid(it.opposite);
}

// A whole line of chat that the bots understand. Letter case, spacing and punctuation do not count.
struct Phrase {
    Name text{};
    MSGPACK_DEFINE_ARRAY(text)
};
inline bool valid([[maybe_unused]] const Phrase& it) {
    return it.text.size() <= 128;
}

// A map that the server will play later.
struct CycleMap {
    Name name{};  // Only ever shown, never used as a path
    Count size{};  // Of the .bsp, in bytes
    MSGPACK_DEFINE_ARRAY(name, size)
};
inline bool valid([[maybe_unused]] const CycleMap& it) {
    return it.name.size() <= 128 &&
           within(it.size, 0, 2147483647);
}

// Opens a session: one server on one map. Repeated until it is answered.
struct Hello {
    static constexpr int kTag = 1;
    int tag = kTag;
    Bits epoch{};  // Differs for each map; messages of another epoch are dropped
    Name map{};  // Only ever shown, never used as a path
    Bits map_crc{};  // CRC-32 of the .bsp, as zlib computes it
    Count map_bytes{};
    Bits seed{};
    bool lockstep{};  // The server waits for each tick's orders
    std::vector<CycleMap> cycle{};  // The rest of the map cycle, the next map first; empty in lock-step
    MSGPACK_DEFINE_ARRAY(tag, epoch, map, map_crc, map_bytes, seed, lockstep, cycle)
};
inline bool valid([[maybe_unused]] const Hello& it) {
    return it.map.size() <= 128 &&
           within(it.map_bytes, 0, 2147483647) &&
           valid(it.cycle, 128);
}

// Answers NeedMap.
struct MapChunk {
    static constexpr int kTag = 2;
    int tag = kTag;
    Bits epoch{};
    Count offset{};
    Chunk data{};
    Count cycle_map{};  // As asked
    MSGPACK_DEFINE_ARRAY(tag, epoch, offset, data, cycle_map)
};
inline bool valid([[maybe_unused]] const MapChunk& it) {
    return within(it.offset, 0, 2147483647) &&
           it.data.size() <= 262144 &&
           within(it.cycle_map, 0, 2147483647);
}

// The percepts of all of a server's bots.
struct Tick {
    static constexpr int kTag = 3;
    int tag = kTag;
    Bits epoch{};
    Count seq{};
    Real time{};
    Game game{};
    std::optional<std::vector<Player>> players{};  // Sent after Welcome and whenever it changes
    Bits alive{};  // Bit slot - 1 for each living player, as the scoreboard shows
    std::vector<Event> events{};  // Those known to all
    std::vector<TeamView> views{};  // One for each team that has our bots or, in a free-for-all, for each bot
    std::vector<NamedArea> areas{};  // Sent once a session, with the first scoreboard that has a human
    MSGPACK_DEFINE_ARRAY(tag, epoch, seq, time, game, players, alive, events, views, areas)
};
inline bool valid([[maybe_unused]] const Tick& it) {
    return within(it.seq, 0, 2147483647) &&
           within(it.time, -1000000000.0, 1000000000.0) &&
           valid(it.game) &&
           (!it.players || valid(*it.players, 32)) &&
           valid(it.events, 512) &&
           valid(it.views, 32) &&
           valid(it.areas, 4096);
}

// True state, sent before its tick when cobot_truth is on. It is recorded and never reaches a mind.
struct Truth {
    static constexpr int kTag = 4;
    int tag = kTag;
    Bits epoch{};
    Real time{};
    std::vector<TruePlayer> players{};
    std::vector<Command> commands{};  // Since the last Truth
    std::vector<Glance> glances{};  // Since the last Truth
    std::vector<Vec> smokes{};  // The middle of each cloud
    Bits blind{};  // Bit slot - 1 for each blinded bot
    MSGPACK_DEFINE_ARRAY(tag, epoch, time, players, commands, glances, smokes, blind)
};
inline bool valid([[maybe_unused]] const Truth& it) {
    return within(it.time, -1000000000.0, 1000000000.0) &&
           valid(it.players, 32) &&
           valid(it.commands, 2048) &&
           valid(it.glances, 1024) &&
           valid(it.smokes, 64);
}

// The map or the server ends.
struct Goodbye {
    static constexpr int kTag = 5;
    int tag = kTag;
    Bits epoch{};
    MSGPACK_DEFINE_ARRAY(tag, epoch)
};
inline bool valid([[maybe_unused]] const Goodbye& it) {
    return true;
}

// Asks for one chunk of a map that the brain has no atlas for.
struct NeedMap {
    static constexpr int kTag = 16;
    int tag = kTag;
    Bits epoch{};
    Count offset{};  // The map's size means that nothing is needed but time to bake it
    Count cycle_map{};  // 0 is the running map, and 1 the first of Hello.cycle
    MSGPACK_DEFINE_ARRAY(tag, epoch, offset, cycle_map)
};
inline bool valid([[maybe_unused]] const NeedMap& it) {
    return within(it.offset, 0, 2147483647) &&
           within(it.cycle_map, 0, 2147483647);
}

// The brain is ready for ticks.
struct Welcome {
    static constexpr int kTag = 17;
    int tag = kTag;
    Bits epoch{};
    MSGPACK_DEFINE_ARRAY(tag, epoch)
};
inline bool valid([[maybe_unused]] const Welcome& it) {
    return true;
}

// Answers a tick, with only the orders that changed.
struct Orders {
    static constexpr int kTag = 18;
    int tag = kTag;
    Bits epoch{};
    Count seq{};  // The newest tick it answers
    std::vector<Order> orders{};
    std::vector<Notice> notices{};
    std::optional<std::vector<Phrase>> phrases{};  // The only lines of team chat that are passed on to the brain. Nil: as before
    MSGPACK_DEFINE_ARRAY(tag, epoch, seq, orders, notices, phrases)
};
inline bool valid([[maybe_unused]] const Orders& it) {
    return within(it.seq, 0, 2147483647) &&
           valid(it.orders, 32) &&
           valid(it.notices, 32) &&
           (!it.phrases || valid(*it.phrases, 1024));
}

// The brain does not know this session, as after a restart: say Hello again.
struct Rejoin {
    static constexpr int kTag = 19;
    int tag = kTag;
    Bits epoch{};
    MSGPACK_DEFINE_ARRAY(tag, epoch)
};
inline bool valid([[maybe_unused]] const Rejoin& it) {
    return true;
}

// The brain will not serve this session.
struct Refusal {
    static constexpr int kTag = 20;
    int tag = kTag;
    Bits epoch{};
    Text reason{};  // For the server's log
    MSGPACK_DEFINE_ARRAY(tag, epoch, reason)
};
inline bool valid([[maybe_unused]] const Refusal& it) {
    return it.reason.size() <= 2048;
}

}  // namespace cobot::wire
