// A small stand-in for Counter-Strike's library: joining, spawning and dying, and any user message on request.
// It prints each client command it is given, and keeps a player's side in `playerclass`.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <string>

#include "engine/abi.h"
#include "portable.h"

namespace {

enginefuncs_t api;
globalvars_t* globals;
edict_t* world;
std::map<std::string, int> message_ids;
int swallowed_joins = 0;
bool keeps_records = false;  // Off, so that a message on request need not agree with them
unsigned int last_seed = 0;

void print(const std::string& line) { api.pfnServerPrint((line + "\n").c_str()); }
std::string word(int index) { return api.pfnCmd_Argv(index); }
int whole(int index) { return std::atoi(api.pfnCmd_Argv(index)); }
float real(int index) { return std::strtof(api.pfnCmd_Argv(index), nullptr); }
int slot_of(const edict_t* player) { return static_cast<int>(player - world); }

void send(const char* name, edict_t* to, std::initializer_list<int> numbers, const char* text = nullptr) {
    api.pfnMessageBegin(to != nullptr ? 1 : 2, message_ids.at(name), nullptr, to);
    for (const int number : numbers) api.pfnWriteByte(number);
    if (text != nullptr) api.pfnWriteString(text);
    api.pfnMessageEnd();
}

struct Record {
    std::array<int, 5> others;
    int team, money;
};

Record& record_of(edict_t* player) { return *static_cast<Record*>(player->pvPrivateData); }

void set_team(edict_t* player, int team) {
    player->v.playerclass = team;
    if (player->pvPrivateData != nullptr) record_of(player).team = team;
    send("TeamInfo", nullptr, {slot_of(player)}, team == 1 ? "TERRORIST" : team == 2 ? "CT" : "UNASSIGNED");
}

// With a loaded AK-47, each side in a row and facing away from the other.
void spawn(edict_t* player) {
    constexpr int kAk47 = 28, kKnife = 29;
    entvars_t& vars = player->v;
    const float side = vars.playerclass == 1 ? -1 : 1;
    vars.flags = cobot::flag::kClient | cobot::flag::kOnGround;
    vars.origin[0] = 2000 * side;
    vars.origin[1] = 100.0F * static_cast<float>(slot_of(player));
    vars.origin[2] = 36;
    vars.view_ofs[2] = 17;
    vars.angles[1] = 90 - 90 * side;
    vars.fixangle = 1;
    vars.deadflag = 0;
    vars.health = 100;
    vars.takedamage = 2;
    vars.maxspeed = 221;
    vars.weapons = 1 << kAk47 | 1 << kKnife;
    send("CurWeapon", player, {1, kAk47, 30});
    if (keeps_records) record_of(player).money = 800;
    send("Money", player, {800, 0});
}

void client_command(edict_t* player) {
    std::string line = "command " + std::to_string(slot_of(player));
    for (int i = 0; i < api.pfnCmd_Argc(); ++i) line += " [" + word(i) + "]";
    print(line);
    const cvar_t* humans_side = api.pfnCVarGetPointer("humans_join_team");
    if (word(0) == "jointeam" && humans_side != nullptr && humans_side->string == std::string("CT") && whole(1) == 1)
        return;
    if (word(0) == "jointeam" && swallowed_joins-- <= 0) set_team(player, whole(1) == 5 ? 2 : whole(1));
    if (word(0) == "joinclass" && player->v.playerclass != 0 && player->v.maxspeed == 0) spawn(player);
}

void kill(edict_t* player) {
    player->v.health = 0;
    player->v.deadflag = 2;
    send("DeathMsg", nullptr, {0, slot_of(player), 0}, "world");
}

// message NAME TO FIELDS...: whole numbers, numbers with a point as coordinates, and anything else as strings
void send_message() {
    api.pfnMessageBegin(1, message_ids.at(word(1)), nullptr, whole(2) != 0 ? world + whole(2) : nullptr);
    for (int i = 3; i < api.pfnCmd_Argc(); ++i) {
        if (word(i).find_first_not_of("-0123456789.") != std::string::npos) {
            api.pfnWriteString(api.pfnCmd_Argv(i));
        } else if (word(i).find('.') != std::string::npos) {
            api.pfnWriteCoord(real(i));
        } else {
            api.pfnWriteLong(whole(i));
        }
    }
    api.pfnMessageEnd();
}

// event NAME SLOT X Y Z SECOND_INT
void play_event() {
    std::array<float, 3> origin{real(3), real(4), real(5)};
    const unsigned short id = api.pfnPrecacheEvent(1, ("events/" + word(1) + ".sc").c_str());
    api.pfnPlaybackEvent(0, whole(2) != 0 ? world + whole(2) : nullptr, id, 0, origin.data(), origin.data(), 0, 0, 0,
                         whole(6), 0, 0);
}

void add_command(const char* name, void (*run)()) { api.pfnAddServerCommand(const_cast<char*>(name), run); }

void initialise() {
    static std::array<std::array<std::string, 2>, 5> rules{{{"mp_freezetime", "0"},
                                                            {"mp_roundtime", "5"},
                                                            {"mp_buytime", "1.5"},
                                                            {"mp_c4timer", "45"},
                                                            {"mp_footsteps", "1"}}};
    static std::array<cvar_t, 5> cvars{};
    for (std::size_t i = 0; i < rules.size(); ++i) {
        cvars[i] = {rules[i][0].data(), rules[i][1].data(), 0, 0, nullptr};
        api.pfnCVarRegister(&cvars[i]);
    }
    add_command("message", send_message);
    add_command("event", play_event);
    add_command("sound", [] { api.pfnEmitSound(world + whole(1), 0, api.pfnCmd_Argv(2), 1, 0.8F, 0, 100); });
    add_command("swallow_joins", [] { swallowed_joins = whole(1); });
    add_command("slay", [] { kill(world + whole(1)); });
    add_command("keep_records", [] { keeps_records = true; });
    add_command("revive", [] { spawn(world + whole(1)); });
    add_command("move", [] { set_team(world + whole(1), whole(2)); });
    add_command("poke", [] {
        record_of(world + whole(1)) = {{}, whole(2), whole(3)};
    });  // As a plugin does: unannounced
    add_command("last_seed", [] { print(std::to_string(last_seed)); });
    add_command("create",
                [] { print(api.pfnCreateNamedEntity(api.pfnAllocString(api.pfnCmd_Argv(1))) ? "made" : "none"); });
}

void activate(edict_t* edicts, int /*count*/, int /*slots*/) {
    world = edicts;
    for (const char* name :
         {"TeamInfo",  "DeathMsg", "CurWeapon", "AmmoX",    "StatusIcon",  "ScreenFade", "Damage",   "TextMsg",
          "SendAudio", "HLTV",     "RoundTime", "BombDrop", "BombPickup",  "HostagePos", "HostageK", "ShowMenu",
          "VGUIMenu",  "Money",    "ArmorType", "BarTime",  "ScoreAttrib", "Battery",    "SayText",  "TeamScore"}) {
        message_ids[name] = api.pfnRegUserMsg(name, -1);
    }
}

}  // namespace

EXPORT void STDCALL GiveFnptrsToDll(const enginefuncs_t* table, globalvars_t* given) {
    api = *table;
    globals = given;
}

EXPORT int GetEntityAPI(DLL_FUNCTIONS* table, int /*version*/) {
    table->pfnGameInit = initialise;
    table->pfnKeyValue = [](edict_t*, KeyValueData* pair) { print(std::string("key ") + pair->szKeyName); };
    table->pfnClientConnect = [](edict_t*, const char*, const char*, char*) { return 1; };
    table->pfnClientPutInServer = [](edict_t* player) {
        api.pfnPvAllocEntPrivateData(player, sizeof(Record));
        player->v.health = player->v.maxspeed = 0;
        player->v.playerclass = 0;
    };
    table->pfnClientDisconnect = [](edict_t* player) {
        print("disconnected");
        set_team(player, 0);
    };
    table->pfnClientKill = kill;
    table->pfnClientCommand = client_command;
    table->pfnServerActivate = activate;
    table->pfnStartFrame = [] {
        if (globals->time < 0) print("the game was given a bot's time");
    };
    table->pfnCmdStart = [](const edict_t*, const usercmd_s*, unsigned int seed) { last_seed = seed; };
    return 1;
}

EXPORT void player(entvars_t* vars) { api.pfnPvAllocEntPrivateData(vars->pContainingEntity, sizeof(Record)); }
EXPORT void func_door(entvars_t* /*vars*/) { print("constructed func_door"); }
