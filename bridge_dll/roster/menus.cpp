#include "roster/menus.h"

#include <utility>

#include "engine/text.h"

namespace cobot {
namespace {

using game::Menu;

constexpr std::size_t kLongestMenu = 500;  // Bytes
constexpr int kAdminMenuSeconds = 30, kRoleMenuSeconds = 6;
constexpr const char* kRoleMenuKey = "_cobotmenu";  // In the player's user info, which outlasts the map

bool ours(Menu menu) { return menu == Menu::admin || menu == Menu::role; }

// The keys that answer this menu: 0, and each that begins a line, as in "1. Yes". Bit 0 is key 1, and bit 9 is key 0.
int keys_in(std::string_view menu) {
    int keys = 1 << 9;
    for (std::string_view line : text::lines(menu)) {
        if (line.size() > 2 && line[0] == '\\') line.remove_prefix(2);  // A colour
        if (!line.empty() && line[0] >= '1' && line[0] <= '9') keys |= 1 << (line[0] - '1');
    }
    return keys;
}

// Sent as the game would send it. AMX Mod X forgets a player's menu when it sees another go by.
void send_menu(int message_id, int slot, int seconds, std::string_view text) {
    constexpr int kToOne = 1;
    constexpr std::size_t kPiece = 160;  // A message of over 192 bytes stops the server.
    const enginefuncs_t& api = *engine::public_engine;
    const int keys = keys_in(text);
    while (message_id != 0 && !text.empty()) {
        const std::string piece(text.substr(0, kPiece));
        text.remove_prefix(piece.size());
        api.pfnMessageBegin(kToOne, message_id, nullptr, engine::edict(slot));
        api.pfnWriteShort(keys);
        api.pfnWriteChar(seconds);
        api.pfnWriteByte(text.empty() ? 0 : 1);
        api.pfnWriteString(piece.c_str());
        api.pfnMessageEnd();
    }
}

// Presses 0 in the game's menu. Returns false if the game shows it again, as it does until a side is chosen.
bool close_game_menu(int slot) {
    game::player(slot).set_menu(Menu::none, 0);
    engine::client_command(engine::edict(slot), {"menuselect", "10"});
    return game::player(slot).open_menu() == Menu::none;
}

}  // namespace

bool Menus::wants_role_menu(int slot) { return engine::user_info(slot, kRoleMenuKey) == "1"; }

void Menus::toggle_role_menu(int slot) {
    engine::set_user_info(slot, kRoleMenuKey, wants_role_menu(slot) ? "0" : "1");
    engine::print_on_screen(slot, wants_role_menu(slot) ? "Role menu on" : "Role menu off");
}

void Menus::show(int slot, Menu menu, std::string_view lines) {
    Queued& queued = queued_[static_cast<std::size_t>(slot)];
    if (menu == Menu::role && (queued.menu == Menu::admin || !wants_role_menu(slot))) return;
    queued = {menu, ""};
    for (const std::string_view line : text::lines(lines)) {
        if (queued.text.size() >= kLongestMenu) break;
        queued.text += text::clean(line, kLongestMenu - queued.text.size(), "#%") + "\n";
    }
}

void Menus::flush() {
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        Queued& queued = queued_[static_cast<std::size_t>(slot)];
        if (queued.menu != Menu::none) open(slot, std::exchange(queued, {}));
    }
}

void Menus::open(int slot, const Queued& queued) const {
    game::Player& player = game::player(slot);
    const bool keys_in_use = player.open_menu() != Menu::none && player.open_menu() != Menu::role;
    if (queued.text.empty() || (queued.menu == Menu::role && keys_in_use)) return;
    if (!close_game_menu(slot)) {
        engine::print_on_screen(slot, "Choose a side, or spectate, first");
        return;
    }
    const int seconds = queued.menu == Menu::admin ? kAdminMenuSeconds : kRoleMenuSeconds;
    send_menu(show_menu_id_, slot, seconds, queued.text);
    player.set_menu(queued.menu, seconds);
}

void Menus::before_command(int slot, std::string_view command, std::string_view argument) {
    commander_ = slot;
    pressed_ = {};
    game::Player& player = game::player(slot);
    const Menu open = player.open_menu();
    if (command == "menuselect") {
        if (ours(open)) pressed_ = {open, text::choice(argument, "- 1 2 3 4 5 6 7 8 9 10").value_or(0)};
        // A plugin can turn the page of its menu without taking the command, so that menu may still be open.
        if (open != Menu::plugin) player.set_menu(Menu::none, 0);
    } else if (ours(open) && (command == "say" || command == "say_team")) {
        // Plugins open menus on a word in chat, and often let the line through.
        player.set_menu(Menu::plugin, game::kUnseenMenuSeconds);
    }
}

Menus::KeyPress Menus::after_command(bool taken_by_plugin) {
    const int slot = std::exchange(commander_, 0);
    if (slot == 0) return {};
    if (!taken_by_plugin) return pressed_;
    game::Player& player = game::player(slot);
    if (player.open_menu() != Menu::game) player.set_menu(Menu::plugin, game::kUnseenMenuSeconds);
    return {};
}

}  // namespace cobot
