// What bots are called.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cobot::names {

// A name that the engine will accept: at most 31 bytes of whole characters, and nothing that could run as a command.
std::string sanitize(std::string_view raw);

// The name on the scoreboard: cobot_name_prefix, then the bot's own.
std::string with_prefix(const std::string& name);

// The names in addons/cobot/names.txt, without repeats, and the built-in ones for when those run out.
struct Pool {
    std::vector<std::string> listed, built_in;
};
Pool load();

}  // namespace cobot::names
