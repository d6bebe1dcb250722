// The bridge's main loop. The hooks call it on loading, for each map and for each frame, and it calls all the rest.
#pragma once

#include <exception>

#include "engine/abi.h"

namespace cobot::host {

constexpr const char* kVersion = "0.3.0";

// What differs between loading under Metamod and loading stand-alone.
struct Loader {
    const char* mode;
    int (*message_id)(const char* name);
    bool (*construct)(const char* classname, entvars_t*);
    bool late;  // Loaded after the server started, so a map may be running already
};

void start(const Loader& loader);
void stop();    // Safe to call twice. No thread of ours outlives it.
void unload();  // For `meta unload`: kicks the bots, then stops.

void on_map_start();
void on_map_end();
void on_frame();
void on_put_in_server(edict_t* client);
void on_disconnect(edict_t* client);
void on_sound(const edict_t* source, const char* sample, float attenuation);
void on_event(const edict_t* source, unsigned short id, const float* origin, int second_int, bool first_bool,
              bool second_bool);

// These return true when the game's own function is not to be called.
bool on_client_command(edict_t* client);
bool after_client_command(edict_t* client, bool taken_by_plugin);
bool on_command_start(const edict_t* player, const usercmd_s* command, unsigned int seed);

void report_fault(const char* what) noexcept;

// An exception must never reach the engine, which is C.
template <class Work>
auto guarded(Work work) noexcept -> decltype(work()) {
    try {
        return work();
    } catch (const std::exception& fault) {
        report_fault(fault.what());
        return decltype(work())();
    }
}

}  // namespace cobot::host
