// Calls into the engine and the game library. Game thread only.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/abi.h"

namespace cobot::engine {

constexpr int kMaxSlots = 32;

inline enginefuncs_t api{};
inline const enginefuncs_t* public_engine = &api;  // The same by way of Metamod, so that other plugins see the call
inline DLL_FUNCTIONS game_api{};                   // The game's own functions
inline DLL_FUNCTIONS public_api{};                 // The same by way of Metamod
inline globalvars_t* globals = nullptr;
inline edict_t* world = nullptr;  // The first of the map's edicts; null between maps.

// The time at the start of this frame. RunPlayerMove overwrites globals->time, but not this.
inline double now = 0;

// How long the last player command was, whoever sent it.
inline int last_command_msec = 0;

inline int max_slots() { return globals->maxClients; }
inline edict_t* edict(int index) { return world + index; }
inline int index_of(const edict_t* entity) { return static_cast<int>(entity - world); }

// 0 for null and for anything that is not a player.
inline int slot_of(const edict_t* entity) {
    return entity != nullptr && world != nullptr && entity > world && entity <= world + max_slots() ? index_of(entity)
                                                                                                    : 0;
}

inline std::string_view text(string_t id) { return id == 0 ? "" : api.pfnSzFromIndex(static_cast<int>(id)); }

// The next entity of a class, or null after the last. Start with null.
inline edict_t* find_class(edict_t* after, const char* classname) {
    edict_t* found = api.pfnFindEntityByString(after, "classname", classname);
    return found == world ? nullptr : found;
}

// A cvar of the engine's or the game's, looked up once. `missing` stands in where there is no such cvar.
class Cvar {
public:
    explicit constexpr Cvar(const char* name, float missing = 0) : name_(name), missing_(missing) {}
    float value() { return find() != nullptr ? cvar_->value : missing_; }
    std::string_view text() { return find() != nullptr ? cvar_->string : ""; }
    cvar_t* find() { return cvar_ != nullptr ? cvar_ : cvar_ = api.pfnCVarGetPointer(name_); }

private:
    const char* name_;
    float missing_;
    cvar_t* cvar_ = nullptr;
};

// One line on the server's console.
void log(std::string_view line);

// As if that player had typed it: client_command(bot, {"weapon_ak47"}). Words are never split or parsed.
void client_command(edict_t* player, std::initializer_list<std::string_view> words);

// The command that the game is being asked to run; `words` is empty at all other times.
struct FakeCommand {
    std::vector<std::string> words;
    std::string rest;  // All after the first word
};
inline FakeCommand fake_command;

// A value from a client's user info, such as "name"; empty if it has none.
std::string_view user_info(int slot, std::string key);
void set_user_info(int slot, std::string key, std::string value);

// A short line of our own making, in the middle of a player's screen.
void print_on_screen(int slot, const std::string& line);

// Queues a line of our own making for the server's console. Never pass it text from a player or the brain.
void server_command(std::string line);

// The whole of a file under the game's folder; empty if there is none.
std::string read_file(std::string path);

// The same for a file that people edit. One saved as UTF-16 is reported, and counts as empty.
std::string read_text(const std::string& path);

}  // namespace cobot::engine
