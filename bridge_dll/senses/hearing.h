// What a team hears. Ranges are the official bot's, and a sound's place is less sure the farther it is.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "senses/random.h"
#include "senses/sight.h"

namespace cobot {

class Hearing {
public:
    explicit Hearing(std::uint32_t seed) : random_{Random(seed, 100), Random(seed, 101), Random(seed, 102)} {}

    void on_sound(const edict_t* source, std::string_view sample, float attenuation);
    void on_shot(const edict_t* shooter, std::string_view event, bool first_bool, bool second_bool);

    // Steps reach no hook, so they are worked out from how these players move.
    void note_steps(std::uint32_t players, double now);

    // Adds what the bots in `listeners` heard since the last clear().
    void report(std::uint32_t listeners, wire::TeamView& view);
    void clear() { noises_.clear(); }

private:
    struct Noise {
        wire::SoundKind kind;
        const edict_t* source;  // Only compared, never read
        wire::Team team;
        V3 pos;
        float range;
    };
    void add(wire::SoundKind kind, const edict_t* source, float range);

    std::vector<Noise> noises_;
    std::array<double, engine::kMaxSlots + 1> next_step_{};
    std::array<Random, 3> random_;  // By team
};

}  // namespace cobot
