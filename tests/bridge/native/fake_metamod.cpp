// A small stand-in for Metamod, which loads the bridge and fake_game, and has one more plugin with a menu of its own.
//
// That plugin does as AMX Mod X does. It opens its menu unseen, on a player's `amx_menu` or the server's
// `amx_vote`. It forgets the menu when it sees a ShowMenu message, and otherwise takes the next `menuselect`.
// It comes before the bridge in the list of plugins, until `amx_last`.
#include <array>
#include <cstring>
#include <map>
#include <string>

#include "engine/abi.h"
#include "portable.h"

namespace {

constexpr int kIgnored = 1, kSupercede = 4;

struct {
    int result, previous, status;
    void *original, *overriding;
} meta{};

// The real functions, the bridge's hooks before and after them, and what their callers are given.
template <class Table>
struct Tables {
    static inline Table real{}, before{}, after{}, hooked{};
};
using Engine = Tables<enginefuncs_t>;
using Game = Tables<DLL_FUNCTIONS>;
using Extras = Tables<NEW_DLL_FUNCTIONS>;

void *game, *bridge;
std::map<std::string, int> message_ids;
bool menu_open = false, plugin_first = true;

template <class Table, class Result, class... Arguments>
Result call_hooked(Result (*Table::*slot)(Arguments...), Arguments... arguments) {
    if constexpr (std::is_void_v<Result>) {
        (Tables<Table>::before.*slot)(arguments...);
    } else {
        const Result answer = (Tables<Table>::before.*slot)(arguments...);
        if (meta.result == kSupercede) return answer;
    }
    return (Tables<Table>::real.*slot)(arguments...);
}

template <auto... Slots, class Table>
void pass_through_bridge(Table& table) {
    ((table.*Slots = [](auto... arguments) { return call_hooked(Slots, arguments...); }), ...);
}

void other_plugin_command() {
    const std::string command = Engine::real.pfnCmd_Argv(0);
    const bool answers = command == "menuselect" && menu_open;
    if (answers) Engine::real.pfnServerPrint("the other plugin took the key\n");
    if (answers || command == "amx_menu") {
        menu_open = !answers;
        meta.status = kSupercede;
    }
}

void client_command(edict_t* player) {
    meta.status = kIgnored;
    if (plugin_first) other_plugin_command();
    Game::before.pfnClientCommand(player);
    if (meta.result == kSupercede) meta.status = kSupercede;
    if (!plugin_first) other_plugin_command();
    if (meta.status != kSupercede) Game::real.pfnClientCommand(player);
    if (Game::after.pfnClientCommand != nullptr) Game::after.pfnClientCommand(player);
}

void hook_tables() {
    using E = enginefuncs_t;
    Engine::hooked = Engine::real;
    pass_through_bridge<&E::pfnWriteByte, &E::pfnWriteChar, &E::pfnWriteShort, &E::pfnWriteLong, &E::pfnWriteString,
                        &E::pfnMessageEnd, &E::pfnCmd_Argc, &E::pfnCmd_Argv>(Engine::hooked);
    Engine::hooked.pfnMessageBegin = [](int destination, int id, const float* origin, edict_t* to) {
        if (id == message_ids["ShowMenu"]) menu_open = false;
        call_hooked(&E::pfnMessageBegin, destination, id, origin, to);
    };
    Engine::hooked.pfnRegUserMsg = [](const char* name, int size) {
        return message_ids[name] = Engine::real.pfnRegUserMsg(name, size);
    };
    Game::hooked = Game::real;
    pass_through_bridge<&DLL_FUNCTIONS::pfnStartFrame, &DLL_FUNCTIONS::pfnClientPutInServer>(Game::hooked);
    Game::hooked.pfnClientCommand = client_command;
    Game::hooked.pfnServerActivate = [](edict_t* edicts, int count, int slots) {
        Game::real.pfnServerActivate(edicts, count, slots);
        Game::after.pfnServerActivate(edicts, count, slots);
    };
}

int construct(void* /*plugin*/, const char* classname, entvars_t* vars) {
    exported<void(entvars_t*)>(game, classname)(vars);
    return 1;
}

int message_id(void* /*plugin*/, const char* name, int* /*size*/) { return message_ids[name]; }

void give_tables(void* /*plugin*/, enginefuncs_t** engine, DLL_FUNCTIONS** functions, void* /*extras*/) {
    if (engine != nullptr) *engine = &Engine::hooked;
    *functions = &Game::hooked;
}

void attach_bridge(globalvars_t* globals) {
    static std::array<void*, 18> utilities{};
    utilities[7] = reinterpret_cast<void*>(construct);
    utilities[8] = reinterpret_cast<void*>(message_id);
    utilities[17] = reinterpret_cast<void*>(give_tables);
    std::array<int (*)(void*, int*), 8> getters{};
    std::array<void*, 2> game_tables{&Game::real, nullptr};
    void* info = nullptr;
    exported<void()>(bridge, "Meta_Init")();
    exported<void STDCALL(void*, void*)>(bridge, "GiveFnptrsToDll")(&Engine::real, globals);
    exported<int(const char*, void*, void*)>(bridge, "Meta_Query")("5:13", &info, utilities.data());
    exported<int(int, void*, void*, void*)>(bridge, "Meta_Attach")(1, getters.data(), &meta, game_tables.data());
    getters[2](&Game::before, nullptr);
    getters[3](&Game::after, nullptr);
    getters[4](&Extras::before, nullptr);
    getters[6](&Engine::before, nullptr);
}

}  // namespace

EXPORT void STDCALL GiveFnptrsToDll(const enginefuncs_t* table, globalvars_t* globals) {
    std::memcpy(&Engine::real, table, sizeof(enginefuncs_t) - sizeof(void*));
    game = open_library(FAKE_GAME);
    bridge = open_library(BRIDGE);
    exported<int(DLL_FUNCTIONS*, int)>(game, "GetEntityAPI")(&Game::real, 140);
    hook_tables();
    exported<void STDCALL(void*, void*)>(game, "GiveFnptrsToDll")(&Engine::hooked, globals);
    attach_bridge(globals);
    Engine::real.pfnAddServerCommand(const_cast<char*>("amx_vote"), [] { menu_open = true; });
    Engine::real.pfnAddServerCommand(const_cast<char*>("amx_last"), [] { plugin_first = false; });
}

EXPORT int GetEntityAPI2(DLL_FUNCTIONS* table, int* /*version*/) {
    *table = Game::hooked;
    return 1;
}

EXPORT int GetNewDLLFunctions(NEW_DLL_FUNCTIONS* table, int* /*version*/) {
    *table = Extras::before;
    return 1;
}
