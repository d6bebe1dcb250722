// Words between bots and people: chat, radio and consoles.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "engine/game.h"

namespace cobot {

class Talk {
public:
    Talk() = default;
    // For one map, with the way to look up the engine's number for a message.
    explicit Talk(int (*message_id)(const char*))
        : say_text_(message_id("SayText")), text_msg_(message_id("TextMsg")) {}

    static void say(int bot, std::string_view line);
    static void radio(int bot, std::string_view call);  // Does nothing unless it is one of the game's radio commands

    // Slot 0 is the server's console. A player's text waits for `flush`: too much at once would disconnect him.
    void print(int slot, std::string_view lines);
    // For one player alone, so that each can read his own language. `speaker` is a bot on his team, or 0 for nobody.
    void chat(int slot, int speaker, std::string_view lines);
    void flush(bool brain_ready);

    // If the command that the engine holds is one of the phrases in team chat, the brain is told which.
    void hear(int slot);
    void listen_for(const std::vector<wire::Phrase>& phrases);

    // A player is shown the last report that the brain sent for him, so he need not wait for it.
    void ask_trust(int slot);
    void keep_trust_report(int slot, std::string report) { reader_at(slot).trust_report = std::move(report); }

    void forget(int slot) { reader_at(slot) = {}; }

private:
    enum class Channel { console, chat };
    struct Line {
        Channel channel;
        int speaker;
        std::string text;
    };
    struct Reader {
        std::deque<Line> unsent;
        std::string trust_report;
        double next_trust_query = 0, next_phrase = 0;
    };

    Reader& reader_at(int slot) { return readers_[static_cast<std::size_t>(slot)]; }
    void queue(int slot, Channel channel, int speaker, std::string_view lines);
    void send(int slot, const Line& line) const;

    int say_text_ = 0, text_msg_ = 0;
    std::array<Reader, engine::kMaxSlots + 1> readers_;
    std::map<std::string, std::string> phrases_;  // As the brain spells them, by their folded form
    bool any_unsent_ = false, brain_ready_ = false;
};

}  // namespace cobot
