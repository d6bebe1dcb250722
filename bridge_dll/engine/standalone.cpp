// Loading in the game library's place: we open the real one and stand between it and the engine.
#include <array>
#include <cstring>
#include <map>

#include "engine/hooks.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace cobot::hooks {
namespace {

constexpr int kGameVersion = 140;

#ifdef _WIN32
constexpr const char* kGameLibrary = "/dlls/mp.dll";
#elif defined(__aarch64__)
constexpr const char* kGameLibrary = "/dlls/cs_arm64.so";
#elif defined(__x86_64__)
constexpr const char* kGameLibrary = "/dlls/cs_amd64.so";
#else
constexpr const char* kGameLibrary = "/dlls/cs.so";
#endif

void* library = nullptr;
enginefuncs_t hooked_engine{};
std::map<std::string, int> message_ids;

// Why it could not be opened, or nothing.
std::string open_library(const std::string& path) {
#ifdef _WIN32
    library = LoadLibraryA(path.c_str());
    return library != nullptr ? "" : "Windows error " + std::to_string(GetLastError());
#else
    library = dlopen(path.c_str(), RTLD_NOW);
    return library != nullptr ? "" : dlerror();
#endif
}

template <class Function>
Function* exported(const char* name) {
    if (library == nullptr) return nullptr;
#ifdef _WIN32
    return reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name)));
#else
    return reinterpret_cast<Function*>(dlsym(library, name));
#endif
}

// The engine makes an entity by calling the export named after its class, and we export none of those. For a map's
// entities it falls back on `custom`; those that the game asks for, we make ourselves.
bool construct(const char* classname, entvars_t* vars) {
    const auto make = exported<void(entvars_t*)>(classname);
    if (make != nullptr) make(vars);
    return make != nullptr;
}

edict_t* create_named_entity(int classname) {
    edict_t* entity = engine::api.pfnCreateEntity();
    entity->v.classname = static_cast<string_t>(classname);
    if (construct(engine::api.pfnSzFromIndex(classname), &entity->v)) return entity;
    engine::api.pfnRemoveEntity(entity);
    return nullptr;
}

// After calling `custom`, the engine sends the class name as this key. Hide it, or a multi_manager would take it for
// one more target.
bool custom_class_key(edict_t* /*entity*/, KeyValueData* pair) {
    return pair != nullptr && std::strcmp(pair->szKeyName, "customclass") == 0;
}

int register_message(const char* name, int size) {
    const int id = engine::api.pfnRegUserMsg(name, size);
    host::guarded([&] { message_ids[name] = id; });
    return id;
}

void start() {
    host::start({"stand-alone", [](const char* name) { return message_ids[name]; }, construct, false});
}

void open_game() {
    std::array<char, 1024> folder{};
    engine::api.pfnGetGameDir(folder.data());
    const std::string path = folder.data() + std::string(kGameLibrary);
    const std::string failure = open_library(path);
    const auto give = exported<void COBOT_STDCALL(enginefuncs_t*, globalvars_t*)>("GiveFnptrsToDll");
    if (give == nullptr) {
        engine::log("cannot load the game's own library, " + path + ": " +
                    (library != nullptr ? "not a game" : failure));
        library = nullptr;
        return;
    }
    hooked_engine = engine::api;
    hook_engine(hooked_engine);
    hooked_engine.pfnCreateNamedEntity = create_named_entity;
    hooked_engine.pfnRegUserMsg = register_message;
    give(&hooked_engine, engine::globals);
}

// The newest engines add a corrected PEntityOfEntIndex at the end of their table, but we cannot tell how long a table
// is. So copy only the slots that all engines have, and put the old function in the last.
void copy_engine_table(const enginefuncs_t* given) {
    constexpr std::size_t kSlot = sizeof(void (*)()), kCommonSlots = 158, kEntityOfIndex = 72;
    auto* slots = reinterpret_cast<char*>(&engine::api);
    std::memcpy(slots, given, kCommonSlots * kSlot);
    std::memcpy(slots + kCommonSlots * kSlot, slots + kEntityOfIndex * kSlot, kSlot);
}

}  // namespace

COBOT_EXPORT void COBOT_STDCALL GiveFnptrsToDll(const enginefuncs_t* table, globalvars_t* globals) {
    copy_engine_table(table);
    engine::globals = globals;
    if (!under_metamod) host::guarded(open_game);
}

COBOT_EXPORT int GetEntityAPI2(DLL_FUNCTIONS* table, int* /*version*/) {
    const auto get = exported<int(DLL_FUNCTIONS*, int)>("GetEntityAPI");
    if (get == nullptr || get(&engine::game_api, kGameVersion) == 0) return 0;
    *table = engine::public_api = engine::game_api;
    hook_game(*table);
    hook_game_after(*table);
    hook<&DLL_FUNCTIONS::pfnGameInit, start>(*table);
    hook<&DLL_FUNCTIONS::pfnKeyValue, custom_class_key, When::instead>(*table);
    return 1;
}

COBOT_EXPORT int GetNewDLLFunctions(NEW_DLL_FUNCTIONS* table, int* version) {
    if (const auto get = exported<int(NEW_DLL_FUNCTIONS*, int*)>("GetNewDLLFunctions")) get(&game_extras, version);
    *table = game_extras;
    hook_extras(*table);
    return 1;
}

// The game's bone set-up, from which the engine places players' hit boxes.
COBOT_EXPORT int Server_GetBlendingInterface(int version, void* blending, void* studio, void* rotation, void* bones) {
    const auto get = exported<int(int, void*, void*, void*, void*)>("Server_GetBlendingInterface");
    return get != nullptr ? get(version, blending, studio, rotation, bones) : 0;
}

COBOT_EXPORT void custom(entvars_t* vars) {
    if (!construct(engine::api.pfnSzFromIndex(static_cast<int>(vars->classname)), vars)) vars->flags |= flag::kKillMe;
}

}  // namespace cobot::hooks
