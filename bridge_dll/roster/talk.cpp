#include "roster/talk.h"

#include <utility>

#include "engine/settings.h"
#include "engine/text.h"

namespace cobot {
namespace {

constexpr std::size_t kLongestChat = 100, kLongestConsoleLine = 180, kLongestMenu = 500;  // Bytes
constexpr std::size_t kMostWaitingLines = 64;
constexpr int kLinesPerFlush = 3;
constexpr int kAdminMenuSeconds = 30, kBrainMenuSeconds = 6;
constexpr double kQueryEvery = 2;  // Seconds

// Key 0, and each key that begins a line, as in "1. Yes". The rest still choose weapons.
int keys_in(std::string_view menu) {
    int keys = 1 << 9;
    for (std::string_view line : text::lines(menu)) {
        if (line.size() > 2 && line[0] == '\\') line.remove_prefix(2);  // A colour
        if (!line.empty() && line[0] >= '1' && line[0] <= '9') keys |= 1 << (line[0] - '1');
    }
    return keys;
}

// Never from inside another message. `keys` has bit 0 for key 1, up to bit 9 for key 0.
void send_menu(int message_id, int slot, int keys, int seconds, std::string_view text) {
    constexpr int kToOne = 1;
    constexpr std::size_t kPiece = 160;  // A message of over 192 bytes stops the server.
    while (message_id != 0 && !text.empty()) {
        const std::string piece(text.substr(0, kPiece));
        text.remove_prefix(piece.size());
        engine::api.pfnMessageBegin(kToOne, message_id, nullptr, engine::edict(slot));
        engine::api.pfnWriteShort(keys);
        engine::api.pfnWriteChar(seconds);
        engine::api.pfnWriteByte(text.empty() ? 0 : 1);
        engine::api.pfnWriteString(piece.c_str());
        engine::api.pfnMessageEnd();
    }
}

}  // namespace

void Talk::say(int bot, std::string_view line) {
    if (!settings::chat.on()) return;
    const std::string safe = text::clean(line, kLongestChat, text::kSpecial);
    if (!safe.empty()) engine::client_command(engine::edict(bot), {"say_team", safe});
}

void Talk::show(const wire::Notice& notice) {
    const game::Player& reader = game::player(notice.slot);
    const bool human = reader.in_game && reader.kind == wire::PlayerKind::human && reader.userid == notice.userid;
    if (notice.kind == wire::NoticeKind::console && (human || notice.slot == 0)) print(notice.slot, notice.text);
    if (notice.kind == wire::NoticeKind::menu && human) show_menu(notice.slot, game::Menu::brain, notice.text);
}

void Talk::print(int slot, std::string_view lines) {
    std::deque<std::string>& console = reader_at(slot).console;
    for (const std::string_view line : text::lines(lines)) {
        if (slot == 0) {
            engine::log(line);
        } else if (console.size() < kMostWaitingLines) {
            console.push_back(text::clean(line, kLongestConsoleLine) + "\n");
            pending_ = true;
        }
    }
}

void Talk::show_menu(int slot, game::Menu menu, std::string_view lines) {
    Reader& reader = reader_at(slot);
    reader.menu = menu;
    reader.menu_text.clear();
    for (const std::string_view line : text::lines(lines)) {
        if (reader.menu_text.size() >= kLongestMenu) break;
        reader.menu_text += text::clean(line, kLongestMenu - reader.menu_text.size(), "#%") + "\n";
    }
    pending_ = true;
}

void Talk::flush() {
    if (!std::exchange(pending_, false)) return;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        Reader& reader = reader_at(slot);
        for (int sent = 0; sent < kLinesPerFlush && !reader.console.empty(); ++sent) {
            engine::api.pfnClientPrintf(engine::edict(slot), print_console, reader.console.front().c_str());
            reader.console.pop_front();
        }
        pending_ |= !reader.console.empty();
        if (reader.menu_text.empty()) continue;
        const int seconds = reader.menu == game::Menu::admin ? kAdminMenuSeconds : kBrainMenuSeconds;
        send_menu(menu_message_, slot, keys_in(reader.menu_text), seconds, reader.menu_text);
        reader.menu_text.clear();
        reader.menu_closes = engine::now + seconds;
        game::player(slot).menu = reader.menu;
    }
}

game::Menu Talk::take_answer(int slot, int key) {
    game::Player& player = game::player(slot);
    const game::Menu open = std::exchange(player.menu, game::Menu::none);
    if (engine::now > reader_at(slot).menu_closes) return game::Menu::none;
    if (open == game::Menu::brain && key >= 1 && key <= 9 && player.team != wire::Team::none) {
        game::announce({wire::EventKind::answer, 0, slot, 0, key}, player.team);
    }
    return open;
}

void Talk::ask_trust(int slot) {
    double& next_query = reader_at(slot).next_query;
    if (slot != 0 && engine::now < next_query) return;
    next_query = engine::now + kQueryEvery;
    game::announce({wire::EventKind::trust_query, 0, slot});
}

}  // namespace cobot
