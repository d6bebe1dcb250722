#include "roster/talk.h"

#include <algorithm>
#include <utility>

#include "engine/radio.h"
#include "engine/settings.h"
#include "engine/text.h"

namespace cobot {
namespace {

constexpr std::size_t kLongestChat = 100, kLongestLine = 160;  // Bytes. A message of over 192 stops the server.
constexpr std::size_t kLongestConsoleLine = 180;
constexpr std::size_t kMostWaitingLines = 64;
constexpr int kLinesPerFlush = 3;
constexpr double kTrustQueryEvery = 2, kPhraseEvery = 0.6;  // Seconds
constexpr std::string_view kNoReport = "The bots' brain is not connected, so nobody knows whom they trust.";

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
    if (slot != 0) {
        queue(slot, Channel::console, 0, lines);
        return;
    }
    for (const std::string_view line : text::lines(lines)) engine::log(line);
}

void Talk::chat(int slot, int speaker, std::string_view lines) {
    const bool mate = game::player(speaker).ours() && game::player(speaker).team == game::player(slot).team;
    if (settings::chat.on() && (speaker == 0 || mate)) queue(slot, Channel::chat, speaker, lines);
}

void Talk::queue(int slot, Channel channel, int speaker, std::string_view lines) {
    std::deque<Line>& unsent = reader_at(slot).unsent;
    const std::size_t most = channel == Channel::chat ? kLongestLine : kLongestConsoleLine;
    for (const std::string_view line : text::lines(lines)) {
        if (unsent.size() >= kMostWaitingLines) return;
        // The first cleaning drops control characters, which could hide a format from `literal`.
        unsent.push_back({channel, speaker, text::clean(text::literal(text::clean(line, most)), most)});
        any_unsent_ = true;
    }
}

// Text always travels as an argument, never as the format. The engine's own printing would turn % into a dot.
void Talk::send(int slot, const Line& line) const {
    constexpr int kToOne = 1, kToConsole = 2;
    const enginefuncs_t& api = engine::api;
    const int id = line.channel == Channel::chat ? say_text_ : text_msg_;
    if (id == 0) return;
    api.pfnMessageBegin(kToOne, id, nullptr, engine::edict(slot));
    if (line.channel == Channel::console) {
        api.pfnWriteByte(kToConsole);
        api.pfnWriteString("%s\n");
        api.pfnWriteString(line.text.c_str());
    } else if (line.speaker == 0) {
        api.pfnWriteByte(slot);
        api.pfnWriteString("%s");
        api.pfnWriteString(("\x04" + line.text + "\n").c_str());  // In green
    } else {
        api.pfnWriteByte(line.speaker);
        api.pfnWriteString(game::player(slot).team == wire::Team::t ? "#Cstrike_Chat_T" : "#Cstrike_Chat_CT");
        api.pfnWriteString("");  // The client fills in the speaker's name.
        api.pfnWriteString((line.text + "\n").c_str());
    }
    api.pfnMessageEnd();
}

void Talk::flush(bool brain_ready) {
    brain_ready_ = brain_ready;
    if (!std::exchange(any_unsent_, false)) return;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        std::deque<Line>& unsent = reader_at(slot).unsent;
        for (int sent = 0; sent < kLinesPerFlush && !unsent.empty(); ++sent) {
            send(slot, unsent.front());
            unsent.pop_front();
        }
        any_unsent_ |= !unsent.empty();
    }
}

void Talk::listen_for(const std::vector<wire::Phrase>& phrases) {
    phrases_.clear();
    for (const wire::Phrase& phrase : phrases) phrases_.emplace(text::folded(phrase.text), phrase.text);
}

void Talk::hear(int slot) {
    const wire::Team team = game::player(slot).team;
    const bool in_team_chat = text::lower(engine::api.pfnCmd_Argv(0)) == "say_team" && engine::api.pfnCmd_Argc() > 1;
    if (!in_team_chat || !brain_ready_ || team == wire::Team::none || engine::now < reader_at(slot).next_phrase) return;
    const auto phrase = phrases_.find(text::folded(engine::api.pfnCmd_Args()));
    if (phrase == phrases_.end()) return;
    reader_at(slot).next_phrase = engine::now + kPhraseEvery;
    game::announce({wire::EventKind::chat, 0, slot, 0, 0, {}, phrase->second}, team);
}

void Talk::ask_trust(int slot) {
    Reader& reader = reader_at(slot);
    if (slot == 0 && brain_ready_) {
        game::announce({wire::EventKind::trust_query});
    } else if (slot == 0) {
        print(0, kNoReport);
    } else if (engine::now >= reader.next_trust_query) {
        reader.next_trust_query = engine::now + kTrustQueryEvery;
        queue(slot, Channel::chat, 0, reader.trust_report.empty() ? kNoReport : reader.trust_report);
    }
}

}  // namespace cobot
