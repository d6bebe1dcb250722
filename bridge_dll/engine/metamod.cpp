// Loading as a Metamod plugin, interface 5:13. GiveFnptrsToDll is in standalone.cpp.
#include "engine/hooks.h"

namespace cobot::hooks {
namespace {

struct PluginInfo {
    enum When { kAtStartup = 1, kAnyTime = 3 };
    const char *interface_version, *name, *version, *date, *author, *url, *log_tag;
    int loadable, unloadable;
};

struct Utilities {
    void* pad0[7];
    int (*call_game_entity)(PluginInfo*, const char* classname, entvars_t*);
    int (*user_message_id)(PluginInfo*, const char* name, int* size);
    void* pad9[8];
    void (*hook_tables)(PluginInfo*, enginefuncs_t**, DLL_FUNCTIONS**, NEW_DLL_FUNCTIONS**);
};

struct Getters {
    void *old_game, *old_game_after;
    int (*game)(DLL_FUNCTIONS*, int*);
    int (*game_after)(DLL_FUNCTIONS*, int*);
    int (*extras)(NEW_DLL_FUNCTIONS*, int*);
    void* extras_after;
    int (*engine)(enginefuncs_t*, int*);
    void* engine_after;
};

struct GameTables {
    DLL_FUNCTIONS* game;
    NEW_DLL_FUNCTIONS* extras;
};

PluginInfo info{"5:13",
                "CO-Bot",
                host::kVersion,
                "",
                "The CO-Bot authors",
                "",
                "COBOT",
                PluginInfo::kAnyTime,
                PluginInfo::kAnyTime};
const Utilities* utilities = nullptr;

template <class Table, void (*fill)(Table&)>
int getter(Table* table, int* /*version*/) {
    fill(*table);
    return 1;
}

int message_id(const char* name) { return utilities->user_message_id(&info, name, nullptr); }

bool call_game_entity(const char* classname, entvars_t* vars) {
    return utilities->call_game_entity(&info, classname, vars) != 0;
}

}  // namespace

COBOT_EXPORT void Meta_Init() { under_metamod = true; }

COBOT_EXPORT int Meta_Query(const char* /*version*/, PluginInfo** about, const Utilities* given) {
    *about = &info;
    utilities = given;
    return 1;
}

COBOT_EXPORT int Meta_Attach(int when, Getters* getters, MetaGlobals* globals, const GameTables* tables) {
    meta = globals;
    *getters = {};
    getters->game = getter<DLL_FUNCTIONS, hook_game>;
    getters->game_after = getter<DLL_FUNCTIONS, hook_game_after>;
    getters->extras = getter<NEW_DLL_FUNCTIONS, hook_extras>;
    getters->engine = getter<enginefuncs_t, hook_engine>;
    engine::game_api = *tables->game;
    enginefuncs_t* hooked_engine = nullptr;
    DLL_FUNCTIONS* hooked_game = nullptr;
    utilities->hook_tables(&info, &hooked_engine, &hooked_game, nullptr);
    engine::public_engine = hooked_engine;
    engine::public_api = *hooked_game;
    host::guarded([&] {
        host::start({"as a Metamod plugin", message_id, call_game_entity, when != PluginInfo::kAtStartup});
    });
    return 1;
}

COBOT_EXPORT int Meta_Detach(int /*when*/, int /*reason*/) {
    host::guarded(host::unload);
    return 1;
}

}  // namespace cobot::hooks
