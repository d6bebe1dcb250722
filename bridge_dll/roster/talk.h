// Words between bots and people: chat, consoles and menus.
#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>

#include "engine/game.h"

namespace cobot {

class Talk {
public:
    // For one map, with the engine's number for the ShowMenu message.
    explicit Talk(int menu_message = 0) : menu_message_(menu_message) {}

    static void say(int bot, std::string_view line);
    void show(const wire::Notice& notice);

    // Slot 0 is the server's console. A player's text waits for `flush`: too much at once would disconnect him.
    void print(int slot, std::string_view lines);
    void show_menu(int slot, game::Menu menu, std::string_view lines);
    void flush();

    // The menu of ours that this key press closed, if any. The brain hears of answers to its own.
    game::Menu take_answer(int slot, int key);
    void ask_trust(int slot);

    void forget(int slot) { reader_at(slot) = {}; }

private:
    struct Reader {
        std::deque<std::string> console;
        std::string menu_text;
        game::Menu menu = game::Menu::none;  // Of menu_text
        double menu_closes = 0, next_query = 0;
    };

    Reader& reader_at(int slot) { return readers_[static_cast<std::size_t>(slot)]; }

    int menu_message_;
    std::array<Reader, engine::kMaxSlots + 1> readers_;
    bool pending_ = false;
};

}  // namespace cobot
