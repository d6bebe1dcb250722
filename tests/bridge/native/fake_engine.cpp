// A small stand-in for the engine: fake_engine LIBRARY, run in a folder that holds cstrike/.
//
// It loads the bridge stand-alone, reads console lines from standard input and prints "." after each. The world is
// a floor at height 0 with, if asked, one wall across the x axis. Like HLDS, it has a table of 158 functions and
// gives bots the seed 0.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <deque>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "engine/abi.h"
#include "portable.h"

namespace {

struct Client {
    int userid = 0;  // 0 for a free slot
    bool fake = false, spawned = false;
    std::map<std::string, std::string> info;
    long moved_ms = 0;
};

struct Variable {
    cvar_t* cvar;
    std::string text;
};

void* library;
DLL_FUNCTIONS game{};
NEW_DLL_FUNCTIONS extras{};
globalvars_t globals{};
std::vector<edict_t> edicts;  // Allocated anew for each map, so that a pointer kept from the last one is caught
std::array<Client, 33> clients;
std::vector<std::string> events, messages{""}, words;
std::deque<std::string> strings{""}, command_buffer;
std::map<std::string, Variable> cvars;
std::map<std::string, void (*)()> commands;
std::string rest_of_line, message;
double now = 1;
float wall = 1e9F;
int userids = 0, refusals = 0;
bool show_moves = false, silent_drops = false, clears_flags = false;

int slot_of(const edict_t* entity) { return static_cast<int>(entity - edicts.data()); }
Client& client_of(const edict_t* entity) { return clients.at(slot_of(entity)); }
double number(std::size_t word) { return std::stod(words.at(word)); }
edict_t* named_edict() { return &edicts.at(static_cast<std::size_t>(number(1))); }

int keep_string(const char* text) {
    const auto found = std::find(strings.begin(), strings.end(), text);
    if (found != strings.end()) return static_cast<int>(found - strings.begin());
    strings.emplace_back(text);
    return static_cast<int>(strings.size()) - 1;
}

void set_cvar(const char* name, const char* text) {
    Variable& it = cvars.at(name);
    it.text = text;
    it.cvar->string = it.text.data();
    it.cvar->value = std::strtof(it.text.c_str(), nullptr);
}

edict_t* seat(const char* name, bool fake) {
    for (int slot = 1; slot <= globals.maxClients; ++slot) {
        if (clients[slot].userid != 0) continue;
        clients[slot] = {++userids, fake, fake, {{"name", name}}};
        edicts[slot].v.netname = keep_string(name);
        edicts[slot].v.flags = cobot::flag::kClient | (fake ? cobot::flag::kFakeClient : 0);
        return &edicts[slot];
    }
    return nullptr;
}

void drop(edict_t* entity) {
    if (client_of(entity).spawned && !silent_drops) game.pfnClientDisconnect(entity);
    client_of(entity) = {};
    if (clears_flags) entity->v.flags = 0;
}

void trace(const float* from, const float* to, float floor, TraceResult* result) {
    *result = {};
    result->flFraction = 1;
    const auto stop_at = [&](int axis, float plane) {
        if ((from[axis] < plane) == (to[axis] < plane)) return;
        result->flFraction = std::min(result->flFraction, (plane - from[axis]) / (to[axis] - from[axis]));
        result->vecPlaneNormal[axis] = from[axis] < plane ? -1 : 1;
    };
    stop_at(0, wall);
    stop_at(2, floor);
    for (int i = 0; i < 3; ++i) result->vecEndPos[i] = from[i] + (to[i] - from[i]) * result->flFraction;
    result->pHit = edicts.data();
}

void run_player_move(edict_t* entity, const float* view, float forward, float side, float /*up*/,
                     unsigned short buttons, unsigned char /*impulse*/, unsigned char msec) {
    if (!client_of(entity).fake) return;
    game.pfnCmdStart(entity, nullptr, 0);
    client_of(entity).moved_ms += msec;
    entvars_t& vars = entity->v;
    const float yaw = view[1] * 0.01745329F;
    const float grip = std::hypot(forward, side) > 60 ? 1 : 0;  // The game's friction stops anything slower.
    vars.velocity[0] = grip * (forward * std::cos(yaw) + side * std::sin(yaw));
    vars.velocity[1] = grip * (forward * std::sin(yaw) - side * std::cos(yaw));
    for (int i = 0; i < 2; ++i) vars.origin[i] += vars.velocity[i] * static_cast<float>(msec) / 1000;
    std::copy_n(view, 3, vars.v_angle);
    vars.angles[1] = view[1];
    vars.button = buttons;
    globals.time = globals.frametime = -1;  // The real ones overwrite these too.
    if (!show_moves) return;
    std::cout << "move " << slot_of(entity) << ' ' << now << ' ' << view[0] << ' ' << view[1] << ' ' << forward << ' '
              << side << ' ' << buttons << '\n';
}

unsigned char* load_file(char* path, int* length) {
    std::ostringstream content;
    content << std::ifstream("cstrike/" + std::string(path), std::ios::binary).rdbuf();
    const std::string bytes = content.str();
    *length = static_cast<int>(bytes.size());
    return bytes.empty()
               ? nullptr
               : static_cast<unsigned char*>(std::memcpy(std::malloc(bytes.size()), bytes.data(), bytes.size()));
}

int number_in(std::vector<std::string>& list, const char* name) {
    if (std::find(list.begin(), list.end(), name) == list.end()) list.emplace_back(name);
    return static_cast<int>(std::find(list.begin(), list.end(), name) - list.begin());
}

void write_number(int value) { message += ' ' + std::to_string(value); }

void end_message() {
    std::replace(message.begin(), message.end(), '\n', '|');
    if (message.rfind("ShowMenu", 0) == 0 || message.rfind("SayText", 0) == 0) std::cout << message << '\n';
    const std::string to_console = " 2 %s|";
    if (const std::size_t at = message.find(to_console); message.rfind("TextMsg", 0) == 0 && at != std::string::npos)
        std::cout << "console" << message.erase(at, to_console.size()).substr(std::strlen("TextMsg")) << '\n';
}

enginefuncs_t engine_table() {
    enginefuncs_t api{};
    api.pfnFindEntityByString = [](edict_t* after, const char*, const char* classname) {
        const auto is_one = [&](const edict_t& it) { return it.free == 0 && strings.at(it.v.classname) == classname; };
        const auto found =
            std::find_if(edicts.begin() + (after != nullptr ? slot_of(after) : 0) + 1, edicts.end(), is_one);
        return found != edicts.end() ? &*found : edicts.data();
    };
    api.pfnFindEntityInSphere = [](edict_t*, const float*, float) { return edicts.data(); };
    api.pfnCreateEntity = [] {
        edict_t* entity =
            &*std::find_if(edicts.begin() + 33, edicts.end(), [](const edict_t& it) { return it.free != 0; });
        entity->free = 0;
        return entity;
    };
    api.pfnNumberOfEntities = [] {
        return static_cast<int>(
            std::count_if(edicts.begin(), edicts.end(), [](const edict_t& it) { return !it.free; }));
    };
    api.pfnRemoveEntity = [](edict_t* entity) { entity->free = 1; };
    api.pfnEmitSound = [](edict_t*, int, const char*, float, float, int, int) {};
    api.pfnTraceLine = [](const float* a, const float* b, int, edict_t*, TraceResult* out) { trace(a, b, 0, out); };
    api.pfnTraceHull = [](const float* a, const float* b, int, int hull, edict_t*, TraceResult* out) {
        trace(a, b, hull == cobot::hull::kStanding ? 36 : 18, out);
    };
    api.pfnPointContents = [](const float* point) {
        return point[2] < 0 ? cobot::kContentsSolid : cobot::kContentsEmpty;
    };
    api.pfnServerCommand = [](char* line) { command_buffer.emplace_back(line); };
    api.pfnMessageBegin = [](int, int id, const float*, edict_t* to) {
        message = messages.at(id) + ' ' + std::to_string(to != nullptr ? slot_of(to) : 0);
    };
    api.pfnMessageEnd = end_message;
    api.pfnWriteByte = api.pfnWriteChar = api.pfnWriteShort = api.pfnWriteLong = write_number;
    api.pfnWriteCoord = [](float) {};
    api.pfnWriteString = [](const char* text) {
        if (std::strlen(text) > 187) std::abort();  // As fatal as on a real server
        message += ' ' + std::string(text);
    };
    api.pfnCVarRegister = [](cvar_t* cvar) {
        cvars[cvar->name] = {cvar, ""};
        set_cvar(cvar->name, cvar->string);
    };
    api.pfnCVarSetString = set_cvar;
    api.pfnCVarGetPointer = [](const char* name) { return cvars.count(name) != 0 ? cvars[name].cvar : nullptr; };
    api.pfnPvAllocEntPrivateData = [](edict_t* entity, std::int32_t bytes) {
        static std::array<std::vector<char>, 33> records;
        return entity->pvPrivateData = (records.at(slot_of(entity)) = std::vector<char>(bytes)).data();
    };
    api.pfnFreeEntPrivateData = [](edict_t* entity) { entity->pvPrivateData = nullptr; };
    api.pfnSzFromIndex = [](int id) { return strings.at(id).c_str(); };
    api.pfnAllocString = keep_string;
    api.pfnPEntityOfEntOffset = [](int) { return edicts.data(); };
    api.pfnGetBonePosition = [](const edict_t* player, int, float* origin, float*) {
        std::copy_n(player->v.origin, 3, origin);
        origin[2] += 22;
    };
    api.pfnRegUserMsg = [](const char* name, int) { return number_in(messages, name); };
    api.pfnClientPrintf = [](edict_t* to, PRINT_TYPE, const char* text) {
        std::cout << "console " << slot_of(to) << ' ' << text;
    };
    api.pfnServerPrint = [](const char* text) { std::cout << text; };
    api.pfnCmd_Args = [] { return rest_of_line.c_str(); };
    api.pfnCmd_Argv = [](int index) { return index < static_cast<int>(words.size()) ? words[index].c_str() : ""; };
    api.pfnCmd_Argc = [] { return static_cast<int>(words.size()); };
    api.pfnLoadFileForMe = load_file;
    api.pfnFreeFile = [](void* bytes) { std::free(bytes); };
    api.pfnGetGameDir = [](char* out) { std::strcpy(out, "cstrike"); };
    api.pfnCreateFakeClient = [](const char* name) { return refusals-- > 0 ? nullptr : seat(name, true); };
    api.pfnRunPlayerMove = run_player_move;
    api.pfnGetInfoKeyBuffer = [](edict_t* entity) { return reinterpret_cast<char*>(&client_of(entity)); };
    api.pfnInfoKeyValue = [](char* buffer, char* key) { return reinterpret_cast<Client*>(buffer)->info[key].data(); };
    api.pfnSetClientKeyValue = [](int slot, char*, char* key, char* value) { clients.at(slot).info[key] = value; };
    api.pfnGetPlayerUserId = [](edict_t* entity) { return client_of(entity).userid; };
    api.pfnGetPlayerAuthId = [](edict_t* entity) { return client_of(entity).fake ? "BOT" : "STEAM_0:1:42"; };
    api.pfnIsDedicatedServer = [] { return 1; };
    api.pfnPrecacheEvent = [](int, const char* name) {
        return static_cast<unsigned short>(number_in(events, name) + 1);
    };
    api.pfnPlaybackEvent = [](int, const edict_t*, unsigned short, float, float*, float*, float, float, int, int, int,
                              int) {};
    api.pfnSetFatPVS = [](float*) { return reinterpret_cast<unsigned char*>(&globals); };
    api.pfnCheckVisibility = [](const edict_t*, unsigned char*) { return 1; };
    api.pfnAddServerCommand = [](char* name, void (*run)()) { commands[name] = run; };
    return api;
}

void execute(const std::string& line);

void run_frames() {
    for (int left = static_cast<int>(number(1)), rate = static_cast<int>(number(2) * 1000); left > 0; --left) {
        for (; !command_buffer.empty(); command_buffer.pop_front()) execute(command_buffer.front());
        now += 1000.0 / rate;
        globals.time = static_cast<float>(now);
        game.pfnStartFrame();
    }
}

void change_map() {
    if (!edicts.empty()) {
        for (int slot = 1; slot <= globals.maxClients; ++slot) {
            if (clients[slot].fake) drop(&edicts[slot]);
            clients[slot].spawned = false;
        }
        game.pfnServerDeactivate();
    }
    edicts = std::vector<edict_t>(64);
    for (edict_t& entity : edicts) {
        entity.free = slot_of(&entity) > 32 ? 1 : 0;
        entity.v.pContainingEntity = &entity;
    }
    strings = {""};
    globals.mapname = keep_string(words.at(1).c_str());
    globals.time = static_cast<float>(now = 1);
    game.pfnServerActivate(edicts.data(), static_cast<int>(edicts.size()), globals.maxClients);
}

// As HLDS makes a map's entity whose class the library does not export.
void spawn_from_map() {
    edict_t* entity = engine_table().pfnCreateEntity();
    entity->v.classname = keep_string(words.at(1).c_str());
    exported<void(entvars_t*)>(library, "custom")(&entity->v);
    for (std::string key : {"customclass", "origin"}) {
        KeyValueData pair{words[1].data(), key.data(), words[1].data(), 0};
        game.pfnKeyValue(entity, &pair);
    }
    if ((entity->v.flags & cobot::flag::kKillMe) != 0) std::cout << "freed " << words[1] << '\n';
}

void list_clients() {
    for (int slot = 1; slot <= globals.maxClients; ++slot) {
        Client& it = clients[slot];
        if (it.userid == 0) continue;
        const bool marked = it.info["*bot"] == "1" && (edicts[slot].v.flags & cobot::flag::kFakeClient) != 0;
        std::cout << slot << '\t' << it.userid << '\t' << (marked ? "bot" : "human") << '\t'
                  << edicts[slot].v.playerclass << '\t' << (edicts[slot].v.health > 0) << '\t' << it.moved_ms << '\t'
                  << it.info["name"] << '\n';
    }
}

void add_own_commands() {
    commands["frames"] = run_frames;  // COUNT PER_SECOND
    commands["map"] = change_map;
    commands["entity"] = spawn_from_map;
    commands["clients"] = list_clients;
    commands["connect"] = [] {
        const edict_t* entity = seat(words.at(1).c_str(), false);
        std::cout << (entity != nullptr ? slot_of(entity) : 0) << '\n';
    };
    commands["enter"] = [] {
        client_of(named_edict()).spawned = true;
        named_edict()->v.netname = keep_string(client_of(named_edict()).info["name"].c_str());
        game.pfnClientPutInServer(named_edict());
    };
    commands["drop"] = [] { drop(named_edict()); };
    commands["kick"] = [] {
        for (int slot = 1; slot <= globals.maxClients; ++slot) {
            if ("#" + std::to_string(clients[slot].userid) == words.at(1)) drop(&edicts[slot]);
        }
    };
    commands["as"] = [] {  // SLOT WORDS...: a human's command
        edict_t* entity = named_edict();
        words.erase(words.begin(), words.begin() + 2);
        rest_of_line.clear();
        for (std::size_t i = 1; i < words.size(); ++i) rest_of_line += words[i] + " ";
        game.pfnClientCommand(entity);
    };
    commands["setinfo"] = [] { client_of(named_edict()).info[words.at(2)] = words.at(3); };
    commands["place"] = [] {  // SLOT X Y YAW
        entvars_t& vars = named_edict()->v;
        vars.origin[0] = static_cast<float>(number(2));
        vars.origin[1] = static_cast<float>(number(3));
        vars.angles[1] = vars.v_angle[1] = static_cast<float>(number(4));
        vars.fixangle = 1;
    };
    commands["press"] = [] { named_edict()->v.button = static_cast<int>(number(2)); };        // SLOT BUTTONS
    commands["push"] = [] { named_edict()->v.velocity[2] = static_cast<float>(number(2)); };  // SLOT UPWARD_SPEED
    commands["draw"] = [] {                                                                   // SLOT MODE OPACITY
        named_edict()->v.rendermode = static_cast<int>(number(2));
        named_edict()->v.renderamt = static_cast<float>(number(3));
    };
    commands["takedamage"] = [] { named_edict()->v.takedamage = static_cast<float>(number(2)); };
    commands["weapons"] = [] { named_edict()->v.weapons = static_cast<int>(number(2)); };  // SLOT BITS
    commands["litter"] = [] {  // CLASS MODEL SECONDS_TO_STAY
        entvars_t& vars = engine_table().pfnCreateEntity()->v;
        vars.classname = keep_string(words.at(1).c_str());
        vars.model = keep_string(words.at(2).c_str());
        vars.nextthink = static_cast<float>(now + number(3));
    };
    commands["lasting"] = [] {
        for (const edict_t& it : edicts) {
            if (it.v.nextthink > now) std::cout << strings.at(it.v.model) << '\n';
        }
    };
    commands["cvar"] = [] {  // NAME VALUE: one that the game lacks
        static std::deque<cvar_t> added;
        cvars[words.at(1)] = {&added.emplace_back(), ""};
        set_cvar(words[1].c_str(), words.at(2).c_str());
    };
    commands["wall"] = [] { wall = static_cast<float>(number(1)); };
    commands["refuse_clients"] = [] { refusals = static_cast<int>(number(1)); };
    commands["silent_drops"] = [] { silent_drops = true; };
    commands["clear_flags"] = [] { clears_flags = true; };  // Of those dropped, as ReHLDS does
    commands["show_moves"] = [] { show_moves = true; };
}

void execute(const std::string& line) {
    words.clear();
    std::istringstream input(line);
    for (std::string word; input >> std::ws && !input.eof(); words.push_back(word)) {
        if (input.peek() == '"') {
            std::getline(input.ignore(), word, '"');
        } else {
            input >> word;
        }
    }
    if (words.empty()) return;
    if (commands.count(words[0]) != 0) {
        commands[words[0]]();
    } else if (cvars.count(words[0]) == 0) {
        std::cout << "Unknown command: " << line << '\n';
    } else if (words.size() > 1) {
        set_cvar(words[0].c_str(), words[1].c_str());
    } else {
        std::cout << cvars[words[0]].text << '\n';
    }
}

}  // namespace

int main(int /*count*/, char** arguments) {
    library = open_library(arguments[1]);
    globals.maxClients = 32;
    globals.maxEntities = 250;  // The bridge keeps 200 spare.
    add_own_commands();
    const enginefuncs_t full = engine_table();
    std::vector<void*> table(158);
    std::memcpy(table.data(), &full, table.size() * sizeof(void*));
    exported<void STDCALL(void*, globalvars_t*)>(library, "GiveFnptrsToDll")(table.data(), &globals);
    int extras_version = 1, version = 140;
    exported<int(NEW_DLL_FUNCTIONS*, int*)>(library, "GetNewDLLFunctions")(&extras, &extras_version);
    if (exported<int(DLL_FUNCTIONS*, int*)>(library, "GetEntityAPI2")(&game, &version) == 0) return 2;
    game.pfnGameInit();
    for (std::string line; std::getline(std::cin, line);) {
        execute(line);
        std::cout << "." << std::endl;
    }
    extras.pfnGameShutdown();
    close_library(library);
}
