// Words between bots and people: chat, radio and consoles.
#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>

#include "engine/game.h"

namespace cobot {

class Talk {
public:
    static void say(int bot, std::string_view line);
    static void radio(int bot, std::string_view call);  // Does nothing unless it is one of the game's radio commands

    // Slot 0 is the server's console. A player's text waits for `flush`: too much at once would disconnect him.
    void print(int slot, std::string_view lines);
    void flush();

    void ask_trust(int slot);
    void forget(int slot) { console_at(slot) = {}; }

private:
    struct Console {
        std::deque<std::string> unsent;
        double next_trust_query = 0;
    };

    Console& console_at(int slot) { return consoles_[static_cast<std::size_t>(slot)]; }

    std::array<Console, engine::kMaxSlots + 1> consoles_;
    bool any_unsent_ = false;
};

}  // namespace cobot
