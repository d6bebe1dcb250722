// A Metamod plugin that prints what it learns of players, by the hooks that AMX Mod X uses.
#include <cstring>
#include <string>

#include "engine/abi.h"

namespace {

struct Info {
    const char* texts[7] = {"5:13", "probe", "1", "", "", "", "PROBE"};
    int loadable = 3, unloadable = 3;
} info;

enginefuncs_t api;
int* result;

void note(const char* what, edict_t* player) {
    *result = 1;
    const bool bot =
        (player->v.flags & cobot::flag::kFakeClient) != 0 &&
        std::strcmp(api.pfnInfoKeyValue(api.pfnGetInfoKeyBuffer(player), const_cast<char*>("*bot")), "1") == 0;
    api.pfnServerPrint(("probe " + std::string(what) + (bot ? " bot " : " human ") +
                        api.pfnSzFromIndex(static_cast<int>(player->v.netname)) + "\n")
                           .c_str());
}

int hook_game(DLL_FUNCTIONS* table, int* /*version*/) {
    table->pfnClientConnect = [](edict_t* player, const char*, const char*, char*) {
        return note("connect", player), 1;
    };
    table->pfnClientPutInServer = [](edict_t* player) { note("join", player); };
    table->pfnClientDisconnect = [](edict_t* player) { note("leave", player); };
    return 1;
}

int (*message_id)(Info*, const char*, int*);

int hook_engine(enginefuncs_t* table, int* /*version*/) {
    table->pfnMessageBegin = [](int, int id, const float*, edict_t* to) {
        *result = 1;
        if (id == message_id(&info, "ResetHUD", nullptr) && to->v.deadflag == 0) note("spawn", to);
    };
    return 1;
}

}  // namespace

extern "C" void GiveFnptrsToDll(const enginefuncs_t* table, globalvars_t* /*globals*/) {
    std::memcpy(&api, table, sizeof api - sizeof(void*));
}

extern "C" int Meta_Query(const char* /*version*/, Info** about, void** utilities) {
    *about = &info;
    message_id = reinterpret_cast<decltype(message_id)>(utilities[8]);
    return 1;
}

extern "C" int Meta_Attach(int /*when*/, void** getters, int* globals, void* /*game*/) {
    result = globals;
    getters[2] = reinterpret_cast<void*>(hook_game);
    getters[6] = reinterpret_cast<void*>(hook_engine);
    return 1;
}

extern "C" int Meta_Detach(int /*when*/, int /*reason*/) { return 1; }
