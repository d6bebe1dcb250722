#include "engine/settings.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "engine/engine.h"
#include "engine/text.h"

namespace cobot::settings {
namespace {

constexpr const char* kFile = "addons/cobot/cobot.cfg";
constexpr int kCvarProtected = 32;  // Never told to those who query the server

#define NUMBER(name, ...) &(name),
#define CHOICE NUMBER
#define LEVEL NUMBER
#define TEXT NUMBER
const std::array kAll = {
#include "engine/settings.inc"
};
#undef NUMBER
#undef CHOICE
#undef LEVEL
#undef TEXT

bool changed = true;

// Each setting that a file has set, with its value before, the last one first.
using Replaced = std::vector<std::pair<Setting*, std::string>>;
Replaced replaced_for_map;

// What follows the name on a line: a quoted value, or else all that comes before a comment.
std::string_view value_in(std::string_view rest) {
    rest = text::trim(rest);
    if (text::starts_with(rest, "\"")) return rest.substr(1, rest.find('"', 1) - 1);
    return text::trim(rest.substr(0, std::min(rest.find(" //"), rest.find("\t//"))));
}

// Read here rather than by `exec`, which would run after server.cfg and undo it.
Replaced apply_file(const std::string& path) {
    const std::string file = engine::read_text(path);
    Replaced replaced;
    int number = 0;
    for (const std::string_view line : text::lines(file)) {
        ++number;
        if (line.empty() || text::is_comment(line)) continue;
        const std::string name = text::lower(line.substr(0, line.find_first_of(" \t")));
        const auto* found = std::find_if(kAll.begin(), kAll.end(), [&](Setting* it) { return it->name() == name; });
        if (found != kAll.end()) {
            replaced.emplace(replaced.begin(), *found, (*found)->text());
            (*found)->set(std::string(value_in(line.substr(name.size()))));
        } else {
            const std::string fault = path + ", line " + std::to_string(number) + ": there is no setting called ";
            engine::log(fault + name);
        }
    }
    return replaced;
}

}  // namespace

void Setting::create(int flags) {
    declared_.name = const_cast<char*>(name_);
    declared_.string = const_cast<char*>(initial_);
    declared_.flags = flags;
    parse(initial_);
    engine::api.pfnCVarRegister(&declared_);
    live_ = engine::api.pfnCVarGetPointer(name_);
}

bool Setting::parse(std::string_view value) {
    if (!choices_.empty()) {
        const auto place = text::choice(value, choices_);
        const auto valid = [&](std::string_view end) { return text::choice(end, choices_) || text::percentage(end); };
        const auto [low, high] = text::range_ends(value);
        const bool level = (valid(low) && valid(high)) || text::lower(text::trim(value)) == "auto";
        if (!place && !(is_level_ && level)) return false;
        number_ = place.value_or(-1);
    } else if (least_ != most_) {
        const auto amount = text::number(value);
        if (!amount || *amount < least_ || *amount > most_) return false;
        number_ = *amount;
    }
    text_ = value;
    return true;
}

std::string Setting::values() const {
    const auto spell = [](double bound) { return std::to_string(static_cast<long long>(bound)); };
    if (choices_.empty()) return "a number from " + spell(least_) + " to " + spell(most_);
    return "one of: " + std::string(choices_) +
           (is_level_ ? ", a skill from 0% to 100%, a range such as 40%-70%, or auto" : "");
}

void Setting::set(const std::string& value) {
    engine::api.pfnCVarSetString(name_, value.c_str());
    refresh();
}

void Setting::refresh() {
    if (live_ == nullptr || text_ == live_->string) return;
    if (parse(live_->string)) {
        changed = true;
        return;
    }
    engine::log(name_ + (" cannot be \"" + std::string(live_->string)) + "\" and stays " + text_ + "; it takes " +
                values());
    engine::api.pfnCVarSetString(name_, text_.c_str());
}

void create() {
    // Metamod keeps a plugin's cvars while it is unloaded, with whatever the admin has set since the start.
    const bool reloaded = engine::api.pfnCVarGetPointer("cobot_loaded") != nullptr;
    static Setting loaded("cobot_loaded", "1", 0, 0, "");
    loaded.create(0);
    for (Setting* setting : kAll) setting->create(setting == &password ? kCvarProtected : 0);
    if (!reloaded) apply_file(kFile);
}

void begin_map(const std::string& map) {
    read();
    std::string path = "addons/cobot/maps/" + map + ".cfg";
    if (engine::read_file(path).empty()) path = text::lower(path);
    replaced_for_map = apply_file(path);
    if (!replaced_for_map.empty()) engine::log("using the settings in " + path);
}

void end_map() {
    for (const auto& [setting, before] : std::exchange(replaced_for_map, {})) setting->set(before);
}

void read() {
    for (Setting* setting : kAll) setting->refresh();
}

bool refresh() {
    read();
    return std::exchange(changed, false);
}

}  // namespace cobot::settings
