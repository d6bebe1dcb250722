// Levels as an admin gives them, and the level at which cobot_difficulty has each bot play.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/engine.h"

namespace cobot::levels {

// A name, its place in the list of names, or a skill such as 70%.
std::optional<int> parse(std::string_view word);
std::string name(int level);

// That of the bot in this slot, unless it has a level of its own.
int of(int slot);

// cobot_difficulty as an admin reads it, such as "hard", "40%-70%" or "auto (now 62%)".
std::string difficulty();

void begin_map();

// Moves `auto` by the fights since the last call, and writes each bot's level. True if any has changed.
bool assign(std::array<int, engine::kMaxSlots + 1>& by_slot);

}  // namespace cobot::levels
