// The calls between engine and game that we listen to, listed once for Metamod and for stand-alone loading.
//
// A handler takes either the call's arguments or none. Stand-alone, our hook makes the real call itself. Under
// Metamod, it tells Metamod whether to make it. No exception leaves a hook.
#pragma once

#include <optional>
#include <type_traits>

#include "engine/engine.h"
#include "host.h"

#ifdef _WIN32
#define COBOT_EXPORT extern "C"
#define COBOT_STDCALL __stdcall
#else
#define COBOT_EXPORT extern "C" __attribute__((visibility("default")))
#define COBOT_STDCALL
#endif

namespace cobot::hooks {

struct MetaGlobals {
    enum Result { kIgnored = 1, kSupercede = 4 };
    int result, previous, status;
    void *original, *overriding;
};

inline bool under_metamod = false;
inline MetaGlobals* meta = nullptr;
inline NEW_DLL_FUNCTIONS game_extras{};

inline const enginefuncs_t& real(const enginefuncs_t* /*kind*/) { return engine::api; }
inline const DLL_FUNCTIONS& real(const DLL_FUNCTIONS* /*kind*/) { return engine::game_api; }
inline const NEW_DLL_FUNCTIONS& real(const NEW_DLL_FUNCTIONS* /*kind*/) { return game_extras; }

// When a handler runs. One that runs `instead` returns true, or a value, to keep the real call from being made.
enum class When { before, after, instead };

template <auto Slot, auto Handler, When when>
struct Hook;

template <class Table, class Result, class... Arguments, Result (*Table::*Slot)(Arguments...), auto Handler, When when>
struct Hook<Slot, Handler, when> {
    static auto handle(Arguments... arguments) {
        if constexpr (std::is_invocable_v<decltype(Handler), Arguments...>) {
            return host::guarded([&] { return Handler(arguments...); });
        } else {
            return host::guarded(Handler);
        }
    }

    static Result forward(Arguments... arguments) {
        if (meta != nullptr) meta->result = MetaGlobals::kIgnored;
        const auto call = meta != nullptr ? nullptr : real(static_cast<Table*>(nullptr)).*Slot;
        return call != nullptr ? call(arguments...) : Result();
    }

    static Result call(Arguments... arguments) {
        if constexpr (when == When::after) {
            if (meta == nullptr) forward(arguments...);
            handle(arguments...);
            if (meta != nullptr) forward(arguments...);
        } else if constexpr (when == When::before) {
            handle(arguments...);
            return forward(arguments...);
        } else {
            const auto answer = handle(arguments...);
            if (!answer) return forward(arguments...);
            if (meta != nullptr) meta->result = MetaGlobals::kSupercede;
            if constexpr (!std::is_void_v<Result>) return *answer;
        }
    }
};

template <auto Slot, auto Handler, When when = When::before, class Table>
void hook(Table& table) {
    table.*Slot = Hook<Slot, Handler, when>::call;
}

// These set only the slots that we hook. Metamod has separate tables for what runs after the real call.
void hook_engine(enginefuncs_t& table);
void hook_game(DLL_FUNCTIONS& table);
void hook_game_after(DLL_FUNCTIONS& table);
void hook_extras(NEW_DLL_FUNCTIONS& table);

}  // namespace cobot::hooks
