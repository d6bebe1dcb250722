// Our two number-key menus, and the rules by which they share a player's keys with the game and other plugins.
//
// A client shows one menu at a time, which takes all of its number keys. It answers with `menuselect KEY`, which does
// not say whose menu that was. We see the game's menus being sent, but not those of other plugins. So:
// - A menu of ours opens only for a player who asked for it, and the role menu never opens over another.
// - As ours opens, the game's is closed, and other plugins are shown the message, so that they forget theirs.
// - We act on a key last of all, and only if no other plugin has acted on it.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/game.h"

namespace cobot {

class Menus {
public:
    // For one map, with the engine's number for the ShowMenu message.
    explicit Menus(int show_menu_id = 0) : show_menu_id_(show_menu_id) {}

    static bool wants_role_menu(int slot);
    static void toggle_role_menu(int slot);

    // The menu is sent by the next `flush`, which must not be called while another message is being written.
    void show(int slot, game::Menu menu, std::string_view lines);
    void flush();

    struct KeyPress {
        game::Menu menu = game::Menu::none;
        int key = 0;  // 1 to 10, where 10 is the 0 key
    };

    // A player's command that is not one of ours, before the game runs it.
    void before_command(int slot, std::string_view command, std::string_view argument);
    // Once every plugin has seen that command. Returns the key that it pressed in a menu of ours, if any.
    KeyPress after_command(bool taken_by_plugin);

    void forget(int slot) { queued_[static_cast<std::size_t>(slot)] = {}; }

private:
    struct Queued {
        game::Menu menu = game::Menu::none;
        std::string text;
    };

    void open(int slot, const Queued& queued) const;

    int show_menu_id_;
    std::array<Queued, engine::kMaxSlots + 1> queued_;
    int commander_ = 0;  // Whose command is between before_command and after_command; 0 at other times
    KeyPress pressed_;
};

}  // namespace cobot
