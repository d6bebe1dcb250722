#include "roster/talk.h"

#include <algorithm>
#include <utility>

#include "engine/radio.h"
#include "engine/settings.h"
#include "engine/text.h"

namespace cobot {
namespace {

constexpr std::size_t kLongestChat = 100, kLongestConsoleLine = 180;  // Bytes
constexpr std::size_t kMostWaitingLines = 64;
constexpr int kLinesPerFlush = 3;
constexpr double kTrustQueryEvery = 2;  // Seconds

}  // namespace

void Talk::say(int bot, std::string_view line) {
    if (!settings::chat.on()) return;
    const std::string safe = text::clean(line, kLongestChat, text::kSpecial);
    if (!safe.empty()) engine::client_command(engine::edict(bot), {"say_team", safe});
}

void Talk::radio(int bot, std::string_view call) {
    const auto is_it = [&](const game::RadioCall& it) { return it.command == call; };
    if (std::any_of(game::kRadioCalls.begin(), game::kRadioCalls.end(), is_it))
        engine::client_command(engine::edict(bot), {call});
}

void Talk::print(int slot, std::string_view lines) {
    std::deque<std::string>& unsent = console_at(slot).unsent;
    for (const std::string_view line : text::lines(lines)) {
        if (slot == 0) {
            engine::log(line);
        } else if (unsent.size() < kMostWaitingLines) {
            unsent.push_back(text::clean(line, kLongestConsoleLine) + "\n");
            any_unsent_ = true;
        }
    }
}

void Talk::flush() {
    if (!std::exchange(any_unsent_, false)) return;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        std::deque<std::string>& unsent = console_at(slot).unsent;
        for (int sent = 0; sent < kLinesPerFlush && !unsent.empty(); ++sent) {
            engine::api.pfnClientPrintf(engine::edict(slot), print_console, unsent.front().c_str());
            unsent.pop_front();
        }
        any_unsent_ |= !unsent.empty();
    }
}

void Talk::ask_trust(int slot) {
    double& next_query = console_at(slot).next_trust_query;
    if (slot != 0 && engine::now < next_query) return;
    next_query = engine::now + kTrustQueryEvery;
    game::announce({wire::EventKind::trust_query, 0, slot});
}

}  // namespace cobot
