// What bots are called.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cobot::names {

// As the engine will take it: at most 31 bytes, cut between characters, with nothing that could run as a command.
std::string tidy(std::string_view raw);

// The name on the scoreboard: cobot_name_prefix, then the bot's own.
std::string shown(const std::string& name);

// Those in addons/cobot/names.txt, each once; then our own, for when they run out.
struct Pool {
    std::vector<std::string> listed, spare;
};
Pool load();

}  // namespace cobot::names
