// Senses and moves all our bots. The host (hooks, roster, link) reaches play only through this class.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/abi.h"
#include "link/messages.h"

namespace cobot {

// What the admin may change while the bots play.
struct PlaySettings {
    std::array<int, 33> levels{};  // By slot, as in combat/aim/skill.h, for bots without a level of their own
    float reaction = 0;            // seconds; only ever makes a level's reaction slower
    std::uint32_t allowed = ~0U;   // as Game.allowed
    bool truth = false;            // keep what fill(Truth&) reports
    bool guided = false;           // a brain is answering ticks
};

// One Bodies lives for one map. Times are game seconds.
class Bodies {
public:
    explicit Bodies(std::uint32_t seed);
    ~Bodies();
    Bodies(const Bodies&) = delete;
    Bodies& operator=(const Bodies&) = delete;

    // A dummy never acts, and can be neither seen nor hurt.
    void add(int slot, std::optional<int> level, bool dummy);
    void remove(int slot);
    void set_play_settings(const PlaySettings& play_settings);

    // From the engine's hooks; these only take note. An event's name is as precached: "events/ak47.sc".
    void on_sound(const edict_t* source, std::string_view sample, float attenuation);
    void on_event(const edict_t* source, std::string_view name, const float* origin, int second_int, bool first_bool,
                  bool second_bool);

    // Runs the player commands that are due. True on a first contact, which is worth a tick at once.
    bool frame(double now);

    // Sets tick.views, with all that was sensed since the last call.
    void fill(wire::Tick& tick, double now);
    void fill(wire::Truth& truth);

    // Whether the last tick held a duel, whose answer should not wait for the next tick.
    bool duelling() const;

    // Takes a valid order for one of our bots; `sensed_at` is the time of the tick it answers.
    // Everything but `say` is carried out here.
    void obey(wire::Order&& order, double sensed_at);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace cobot
