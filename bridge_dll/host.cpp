#include "host.h"

#include <algorithm>
#include <memory>
#include <random>

#include "bodies.h"
#include "engine/dropped_guns.h"
#include "engine/game_mode.h"
#include "engine/settings.h"
#include "engine/team_and_money.h"
#include "engine/text.h"
#include "engine/user_messages.h"
#include "link/link.h"
#include "link/tick_sender.h"
#include "roster/commands.h"
#include "roster/levels.h"
#include "roster/weapon_rules.h"
#include "senses/darkness.h"

namespace cobot::host {
namespace {

// Seconds. Each period is 3 ms short of a round figure, so that at 100 frames a second it never ends a frame late.
constexpr double kTickEvery = 0.097;
constexpr double kLeastTickGap = 0.027;  // From a tick to the extra one sent when a team first sees an enemy
constexpr double kIdleUpkeepEvery = 0.497;
constexpr double kUpkeepAfterTick = 0.045;  // So that the two seldom share a frame
constexpr double kFirstTick = 0.2;          // Config files are still running as a map starts.

constexpr std::string_view kEventNames =
    "ak47 aug awp createexplo createsmoke deagle elite_left elite_right famas fiveseven g3sg1 galil glock18 knife "
    "m249 m3 m4a1 mac10 mp5n p228 p90 scout sg550 sg552 tmp ump45 usp xm1014";

void obey(wire::Orders& orders, double sensed_at);

// The settings whose change we must act on, each with the value that was last acted on.
struct AppliedSettings {
    std::string session, seed, weapons, prefix;
    int join_team = 0;
};

struct Bridge {
    explicit Bridge(const Loader& given) : loader(given), roster(given.construct) {}

    Loader loader;
    Roster roster;
    Talk talk;
    Menus menus;
    Link link{obey};
    Commands commands{roster, talk, menus, link.status()};
    TickSender tick_sender{link};
    PlaySettings play_settings;
    AppliedSettings applied;

    // For one map
    std::unique_ptr<Bodies> bodies;
    std::vector<std::string> events;  // The names of the game's events, such as events/ak47.sc, by id
    std::uint32_t seed = 0;
    std::minstd_rand spread_seeds;
    double last_tick = 0, next_tick = 0, next_upkeep = 0;
    bool awaits_aim = false, map_settings_are_read = false;
};

// Not a static object: its destructor joins ZeroMQ's threads, which must not happen as the process exits.
Bridge* bridge = nullptr;
bool fault_reported = false;

bool map_running() { return bridge != nullptr && bridge->bodies != nullptr; }

template <class Value>
bool update_if_changed(Value& applied, const Value& current) {
    return std::exchange(applied, current) != current;
}

void show(const wire::Notice& notice) {
    const game::Player& reader = game::player(notice.slot);
    const bool human = reader.in_game && reader.kind == wire::PlayerKind::human && reader.userid == notice.userid;
    if (notice.kind == wire::NoticeKind::console && (human || notice.slot == 0))
        bridge->talk.print(notice.slot, notice.text);
    if (notice.kind == wire::NoticeKind::chat && human) bridge->talk.chat(notice.slot, notice.speaker, notice.text);
    if (notice.kind == wire::NoticeKind::trust && human) bridge->talk.keep_trust_report(notice.slot, notice.text);
    if (notice.kind == wire::NoticeKind::menu && human) bridge->menus.show(notice.slot, game::Menu::role, notice.text);
}

void obey(wire::Orders& orders, double sensed_at) {
    for (wire::Order& order : orders.orders) {
        const game::Player& it = game::player(order.slot);
        if (it.kind != wire::PlayerKind::cobot || it.userid != order.userid || !game::alive(order.slot)) continue;
        Talk::say(order.slot, order.say);
        Talk::radio(order.slot, order.radio);
        bridge->bodies->obey(std::move(order), sensed_at);
    }
    for (const wire::Notice& notice : orders.notices) show(notice);
    if (orders.phrases) bridge->talk.listen_for(*orders.phrases);
}

void reseed() {
    const double chosen = settings::seed.number();
    bridge->seed = chosen < 0 ? std::random_device()() : static_cast<std::uint32_t>(chosen);
    bridge->applied.seed = settings::seed.text();
    bridge->applied.session.clear();
    bridge->bodies = std::make_unique<Bodies>(bridge->seed);
    bridge->spread_seeds.seed(bridge->seed);
    bridge->roster.begin_map(bridge->seed);
}

void apply_settings() {
    AppliedSettings& applied = bridge->applied;
    if (update_if_changed(applied.seed, settings::seed.text())) {
        if (bridge->roster.empty()) {
            reseed();
        } else {
            engine::log("cobot_seed takes effect on the next map");
        }
    }
    const Link::Options options{settings::brain.text(), settings::key_file.text(), bridge->seed,
                                settings::lockstep.on(), settings::lockstep_timeout.number()};
    if (update_if_changed(applied.session, options.address + "\n" + options.key_file + "\n" +
                                               settings::lockstep.text() + "\n" + settings::lockstep_timeout.text())) {
        bridge->link.begin(std::string(engine::text(engine::globals->mapname)), options);
    }

    PlaySettings& play_settings = bridge->play_settings;
    if (update_if_changed(applied.weapons, settings::weapon_mode.text() + "\n" + settings::restricted_weapons.text())) {
        play_settings.allowed = allowed_weapons(settings::weapon_mode.whole(), settings::restricted_weapons.text());
    }
    levels::assign(play_settings.levels);
    play_settings.reaction = static_cast<float>(settings::reaction_time.number());
    play_settings.truth = settings::truth.on();
    bridge->bodies->set_play_settings(play_settings);

    const bool renamed = update_if_changed(applied.prefix, settings::name_prefix.text());
    const bool side_forced =
        update_if_changed(applied.join_team, settings::join_team.whole()) && applied.join_team != 0;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        const BotSpec* spec = bridge->roster.at(slot);
        if (spec == nullptr) continue;
        const bool on_wrong_side =
            spec->team == wire::Team::none && static_cast<int>(game::player(slot).team) != applied.join_team;
        if (renamed || (side_forced && on_wrong_side)) bridge->roster.rejoin(slot);
    }
}

// Metamod-FWGS passes ClientDisconnect on to nobody, not even the game, which would keep our bot's body in the round.
void disconnect_from_game(int slot) {
    edict_t* client = engine::edict(slot);
    if (game::player(slot).ours() && client->pvPrivateData != nullptr) engine::game_api.pfnClientDisconnect(client);
    on_disconnect(client);
}

// ReHLDS stops with a fatal error if the game respawns a dropped bot, so this runs on every frame. ReHLDS clears the
// flags of a client that it drops, which is quick to test.
void disconnect_dropped_bots() {
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        const bool cleared = game::player(slot).ours() && (engine::edict(slot)->v.flags & flag::kClient) == 0;
        if (cleared && game::departed(slot)) disconnect_from_game(slot);
    }
}

// The work that need not be done on every frame: who has left, changed cvars, and the quota.
void run_upkeep() {
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        if (game::departed(slot)) disconnect_from_game(slot);
    }
    bridge->roster.remove_dropped_bodies(*bridge->bodies);
    // Not as the map starts, when server.cfg has yet to run.
    if (!std::exchange(bridge->map_settings_are_read, true))
        settings::begin_map(std::string(engine::text(engine::globals->mapname)));
    if (settings::refresh()) apply_settings();
    game::scan_slots();
    game::update_mode();
    if (game::state.mode.respawning && !bridge->roster.empty()) game::expire_dropped_guns();
    const bool busy = bridge->roster.maintain_quota(*bridge->bodies);
    if (levels::assign(bridge->play_settings.levels)) bridge->bodies->set_play_settings(bridge->play_settings);
    bridge->next_upkeep = engine::now + (busy ? kTickEvery : kIdleUpkeepEvery);
}

void tick() {
    bridge->last_tick = engine::now;
    bridge->next_tick = engine::now + kTickEvery;
    // A bot obeys only after its reaction time, so nothing is lost by reading the last tick's answer this late.
    bridge->link.listen(engine::now);
    if (update_if_changed(bridge->play_settings.guided, bridge->link.ready()))
        bridge->bodies->set_play_settings(bridge->play_settings);
    team_and_money::refresh();
    bridge->tick_sender.send(*bridge->bodies, bridge->play_settings);
    bridge->awaits_aim = bridge->link.ready() && bridge->bodies->duelling();
    bridge->talk.flush(bridge->link.ready());
    bridge->menus.flush();
}

// After a command of ours, which may have changed the quota or a setting.
void schedule_upkeep_soon() { bridge->next_upkeep = std::min(bridge->next_upkeep, engine::now + kUpkeepAfterTick); }

bool run_command(int caller) {
    if (caller == 0) settings::read();
    if (!bridge->commands.run(caller)) return false;
    schedule_upkeep_soon();
    return true;
}

// The game has precached every one of these, so asking again only looks up its number, even in mid-map.
void look_up_event_ids() {
    bridge->events.clear();
    for (const std::string_view event : text::words(kEventNames)) {
        std::string name = "events/" + std::string(event) + ".sc";
        const std::size_t id = engine::api.pfnPrecacheEvent(1, name.c_str());
        bridge->events.resize(std::max(bridge->events.size(), id + 1));
        bridge->events[id] = std::move(name);
    }
}

std::string engine_name() {
    const auto has = [](const char* cvar) { return engine::api.pfnCVarGetPointer(cvar) != nullptr; };
    if (has("host_ver")) return "Xash3D";
    if (has("sv_rehlds_force_dlmax")) return "ReHLDS";
    return has("sv_version") ? "HLDS" : "an unknown engine";
}

}  // namespace

void start(const Loader& loader) {
    bridge = new Bridge(loader);
    engine::log(std::string("version ") + kVersion + " loaded " + loader.mode + " on " + engine_name());
    settings::create();
    Commands::create([] { guarded([] { return bridge != nullptr && run_command(0); }); });
}

void stop() {
    if (bridge == nullptr) return;
    on_map_end();
    delete std::exchange(bridge, nullptr);
}

void unload() {
    if (map_running()) {
        bridge->roster.kick_all();
        // The engine runs the kicks after we are unloaded, so tell the game now that the bots have left.
        for (int slot = 1; slot <= engine::max_slots(); ++slot) disconnect_from_game(slot);
    }
    stop();
}

void on_map_start() {
    if (bridge == nullptr) return;
    on_map_end();
    bridge->loader.late = fault_reported = false;
    engine::world = engine::api.pfnPEntityOfEntOffset(0);
    engine::now = engine::globals->time;
    user_messages::look_up_ids(bridge->loader.message_id);
    bridge->menus = Menus(bridge->loader.message_id("ShowMenu"));
    bridge->talk = Talk(bridge->loader.message_id);
    bridge->tick_sender.begin_map(engine::text(engine::globals->mapname));
    levels::begin_map();
    look_up_event_ids();
    game::begin_freeze();
    darkness = Darkness(engine::read_file("maps/" + std::string(engine::text(engine::globals->mapname)) + ".bsp"));
    settings::read();
    reseed();
    apply_settings();
    bridge->next_tick = bridge->last_tick = engine::now + kFirstTick;
    bridge->next_upkeep = engine::now + kUpkeepAfterTick;
}

void on_map_end() {
    if (!map_running()) return;
    bridge->link.end();
    bridge->roster.end_map();
    bridge->bodies.reset();
    settings::end_map();
    bridge->awaits_aim = bridge->map_settings_are_read = false;
    bridge->talk = Talk();
    bridge->menus = Menus();
    game::state = {};
    darkness = {};
    engine::world = nullptr;
}

void on_frame() {
    if (bridge != nullptr && bridge->loader.late) {
        on_map_start();
        game::find_players();
    }
    if (!map_running()) return;
    // Running a bot's command overwrites these, and the game is about to read them.
    const float time = engine::globals->time, frame_time = engine::globals->frametime;
    const double now = engine::now = std::max<double>(engine::now, time);

    const game::Round& round = game::state.round;
    if (round.phase == wire::Phase::freeze && now >= round.ends) game::go_live();
    disconnect_dropped_bots();
    bridge->roster.remove_dropped_bodies(*bridge->bodies);
    if (now >= bridge->next_upkeep) run_upkeep();
    if (bridge->awaits_aim || bridge->link.baking()) bridge->link.listen(now);
    if (bridge->bodies->frame(now)) bridge->next_tick = std::min(bridge->next_tick, bridge->last_tick + kLeastTickGap);
    if (now >= bridge->next_tick) {
        bridge->roster.remove_dropped_bodies(*bridge->bodies);
        tick();
    }
    engine::globals->time = time;
    engine::globals->frametime = frame_time;
}

void on_put_in_server(edict_t* client) {
    const int slot = engine::slot_of(client);
    if (slot == 0) return;
    if (game::departed(slot)) on_disconnect(client);
    game::enter(slot);
}

void on_disconnect(edict_t* client) {
    const int slot = engine::slot_of(client);
    if (slot == 0) return;
    bridge->roster.on_disconnect(slot);
    bridge->talk.forget(slot);
    bridge->menus.forget(slot);
    game::leave(slot);
}

void on_sound(const edict_t* source, const char* sample, float attenuation) {
    if (map_running()) bridge->bodies->on_sound(source, sample, attenuation);
}

void on_event(const edict_t* source, unsigned short id, const float* origin, int second_int, bool first_bool,
              bool second_bool) {
    if (!map_running() || id >= bridge->events.size() || bridge->events[id].empty()) return;
    bridge->bodies->on_event(source, bridge->events[id], origin, second_int, first_bool, second_bool);
}

bool on_client_command(edict_t* client) {
    const int slot = engine::slot_of(client);
    const game::Player& it = game::player(slot);
    if (slot == 0 || !it.in_game || it.kind != wire::PlayerKind::human) return false;
    bridge->talk.hear(slot);
    return run_command(slot);
}

bool after_client_command(edict_t* client, bool taken_by_plugin) {
    if (!map_running() || !bridge->commands.answer_menu(engine::slot_of(client), taken_by_plugin)) return false;
    schedule_upkeep_soon();
    return true;
}

// HLDS gives every bot's command the seed 0, which would send each shot's spread the same way.
bool on_command_start(const edict_t* player, const usercmd_s* command, unsigned int seed) {
    constexpr std::size_t kMsecOffset = 2;  // In usercmd_s, after a short
    if (command != nullptr) engine::last_command_msec = reinterpret_cast<const unsigned char*>(command)[kMsecOffset];
    if (seed != 0 || !game::player(engine::slot_of(player)).ours()) return false;
    engine::game_api.pfnCmdStart(player, command, static_cast<unsigned int>(bridge->spread_seeds()));
    return true;
}

void report_fault(const char* what) noexcept {
    if (std::exchange(fault_reported, true)) return;
    for (const char* piece : {"[CO-Bot] internal fault, logged once a map: ", what, "\n"})
        engine::api.pfnServerPrint(piece);
}

}  // namespace cobot::host
