// The cobot_* cvars, as engine/settings.inc defines them.
#pragma once

#include <string>
#include <string_view>

#include "engine/abi.h"

namespace cobot::settings {

// A cvar's last good value. A bad one is reported once and put back.
class Setting {
public:
    Setting(const char* name, const char* initial, double least, double most, std::string_view choices,
            bool is_level = false)
        : name_(name), initial_(initial), least_(least), most_(most), choices_(choices), is_level_(is_level) {}

    const std::string& text() const { return text_; }
    double number() const { return number_; }
    int whole() const {
        return static_cast<int>(number_);
    }  // For a choice, its index in the list; -1 for another level
    bool on() const { return number_ != 0; }
    std::string_view name() const { return name_; }
    std::string_view choices() const { return choices_; }

    // What it takes, for an error message.
    std::string values() const;

    void set(const std::string& value);
    void create(int flags);
    void refresh();

private:
    bool parse(std::string_view value);

    const char* name_;
    const char* initial_;
    double least_, most_;  // Equal if the setting is not a number
    std::string_view choices_;
    bool is_level_;
    cvar_t declared_{};
    const cvar_t* live_ = nullptr;  // Metamod registers a copy of ours.
    std::string text_;
    double number_ = 0;
};

#define NUMBER(name, initial, least, most, help) inline Setting name("cobot_" #name, #initial, least, most, "");
#define CHOICE(name, initial, choices, help) inline Setting name("cobot_" #name, initial, 0, 0, choices);
#define LEVEL(name, initial, choices, help) inline Setting name("cobot_" #name, initial, 0, 0, choices, true);
#define TEXT(name, initial, help) inline Setting name("cobot_" #name, initial, 0, 0, "");
#include "engine/settings.inc"
#undef NUMBER
#undef CHOICE
#undef LEVEL
#undef TEXT

// Registers them all and, the first time in this process, reads addons/cobot/cobot.cfg.
void create();

// Applies addons/cobot/maps/MAP.cfg, if there is one. end_map() puts back the values that it replaced.
void begin_map(const std::string& map);
void end_map();

// Picks up what was changed at the console.
void read();

// Calls read(), and returns true if any setting has changed since the last refresh().
bool refresh();

}  // namespace cobot::settings
