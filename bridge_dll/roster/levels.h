// Levels as an admin gives them: a name, its place in the list of names, or a skill such as 70%.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "combat/aim/skill.h"
#include "engine/settings.h"
#include "engine/text.h"

namespace cobot::levels {

// The named levels lie at 10, 30, 50, 70 and 90 on the scale, and the name after those is kInhuman.
inline int at_place(int place) { return std::min(10 + 20 * place, kInhuman); }

inline std::optional<int> parse(std::string_view word) {
    const std::optional<int> place = text::choice(word, settings::difficulty.choices());
    return place ? at_place(*place) : text::percentage(word);
}

// That of bots without a level of their own.
inline int usual() { return *parse(settings::difficulty.text()); }

inline std::string name(int level) {
    int place = 0;
    for (const std::string_view word : text::words(settings::difficulty.choices())) {
        if (at_place(place++) == level) return std::string(word);
    }
    return std::to_string(level) + "%";
}

}  // namespace cobot::levels
