#include "roster/commands.h"

#include "engine/game_mode.h"
#include "engine/settings.h"
#include "engine/text.h"
#include "host.h"
#include "roster/levels.h"

namespace cobot {
namespace {

using text::joined;
using wire::Team;

Team team_named(const std::string& word) {
    const std::string name = text::lower(word);
    return name == "t" ? Team::t : name == "ct" ? Team::ct : Team::none;
}

std::string choice_name(const settings::Setting& setting, int place) {
    const auto names = text::words(setting.choices());
    return std::string(names[static_cast<std::size_t>(place) % names.size()]);
}

std::string current_choice(const settings::Setting& setting) { return choice_name(setting, setting.whole()); }

void choose_next(settings::Setting& setting) { setting.set(choice_name(setting, setting.whole() + 1)); }

}  // namespace

struct Commands::Entry {
    const char *name, *arguments, *help;
    void (Commands::*run)(const Words&);
};

const std::vector<Commands::Entry>& Commands::entries() {
    static const std::vector<Entry> all{
#define COMMAND(name, arguments, help) {"cobot_" #name, arguments, help, &Commands::name},
#include "roster/commands.inc"
#undef COMMAND
    };
    return all;
}

void Commands::create(void (*run_from_console)()) {
    for (const Entry& entry : entries())
        engine::api.pfnAddServerCommand(const_cast<char*>(entry.name), run_from_console);
}

bool Commands::run(int caller) {
    caller_ = caller;
    const std::string name = text::lower(engine::api.pfnCmd_Argv(0));
    Words words;
    for (int i = 1; i < engine::api.pfnCmd_Argc(); ++i) words.emplace_back(engine::api.pfnCmd_Argv(i));

    const std::string argument = text::lower(joined(words));
    const bool in_chat = (name == "say" || name == "say_team") && text::starts_with(argument, "/");
    for (const Entry& entry : entries()) {
        const bool for_anybody = entry.run == &Commands::trust || entry.run == &Commands::rolemenu;
        if (entry.name != (in_chat && for_anybody ? "cobot_" + argument.substr(1) : name)) continue;
        if (for_anybody || may_administer()) (this->*entry.run)(words);
        return true;
    }
    menus_.before_command(caller, name, argument);
    return false;
}

bool Commands::may_administer() {
    const std::string& password = settings::password.text();
    if (caller_ == 0 || (caller_ == 1 && engine::api.pfnIsDedicatedServer() == 0)) return true;
    if (!password.empty() && engine::user_info(caller_, "_cobotpw") == password) return true;
    reply("only admins may do that: see cobot_password");
    return false;
}

void Commands::reply(const std::string& line) { talk_.print(caller_, line); }

void Commands::add_to_side(const Words& words, Team team) {
    BotSpec spec;
    spec.team = team;
    if (!words.empty()) spec.level = levels::parse(words[0]);
    if (!words.empty() && !spec.level && text::number(text::trim(words[0], "%"))) {
        reply("the level is 0 to 5, 0% to 100%, or one of: " + std::string(settings::difficulty.choices()));
        return;
    }
    spec.name = names::sanitize(joined(words, spec.level ? 1 : 0));
    reply(roster_.add(spec));
}

void Commands::add(const Words& words) { add_to_side(words, Team::none); }
void Commands::add_t(const Words& words) { add_to_side(words, Team::t); }
void Commands::add_ct(const Words& words) { add_to_side(words, Team::ct); }

void Commands::add_dummy(const Words& words) {
    const Team team = team_named(joined(words));
    reply(team == Team::none ? "say which side: cobot_add_dummy t, or ct"
                             : roster_.add({"", team, std::nullopt, true}));
}

// The slots of the bot with that name, or of the bots on that side. "all", or no words, gives every bot.
std::vector<int> Commands::bots_named(const Words& words) {
    const std::string wanted = text::lower(joined(words));
    std::vector<int> slots;
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) {
        const game::Player& it = game::player(slot);
        const bool on_side = it.team != Team::none && it.team == team_named(wanted);
        const bool named = wanted == text::lower(it.name) || wanted == text::lower(it.identity);
        if (roster_.at(slot) != nullptr && (wanted.empty() || wanted == "all" || on_side || named))
            slots.push_back(slot);
    }
    if (slots.empty()) reply(wanted.empty() || wanted == "all" ? "there are no bots" : "no bot answers to " + wanted);
    return slots;
}

void Commands::kick(const Words& words) {
    if (text::lower(joined(words)) == "all") {
        roster_.remove_all();
    } else if (const std::vector<int> slots = bots_named(words); !slots.empty()) {
        roster_.remove(words.empty() ? roster_.next_to_kick(false) : slots.back());
    }
}

void Commands::kill(const Words& words) {
    for (const int slot : bots_named(words)) {
        if (game::alive(slot)) engine::public_api.pfnClientKill(engine::edict(slot));
    }
}

void Commands::list(const Words& /*words*/) {
    constexpr std::array kSides{"joining", "t", "ct"};
    for (const int slot : bots_named({})) {
        const game::Player& it = game::player(slot);
        const BotSpec& spec = *roster_.at(slot);
        const int level = spec.level.value_or(levels::of(slot));
        reply("#" + std::to_string(it.userid) + " \"" + it.name + "\" " + kSides[static_cast<std::size_t>(it.team)] +
              " " + (spec.dummy ? "dummy" : levels::name(level)) + (game::alive(slot) ? " alive" : " dead"));
    }
}

void Commands::accuracy(const Words& /*words*/) {
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        const game::Player& it = game::player(slot);
        if (it.team == Team::none) continue;
        const game::Accuracy& count = it.accuracy;
        reply("#" + std::to_string(it.userid) + " hit " + std::to_string(count.hits) + " of " +
              std::to_string(count.shots) + " shots, " + std::to_string(count.headshot_kills) + " of " +
              std::to_string(count.kills) + " kills by the head: " + it.name);
    }
}

void Commands::status(const Words& /*words*/) {
    reply(std::string("version ") + host::kVersion + ", protocol " + std::to_string(wire::kVersion));
    reply(std::to_string(roster_.count()) + " bots, quota " + settings::quota.text() + " (" +
          current_choice(settings::quota_mode) + "), difficulty " + levels::difficulty() + ", weapons " +
          current_choice(settings::weapon_mode) + "; mode: " + game::mode_name());
    reply(roster_.join_problem());
    reply(brain_status_.empty() ? "looking for the brain at " + settings::brain.text() : brain_status_);
}

void Commands::trust(const Words& /*words*/) { talk_.ask_trust(caller_); }

void Commands::rolemenu(const Words& /*words*/) {
    if (caller_ == 0) {
        reply("each player chooses that for himself, by saying /rolemenu");
    } else {
        Menus::toggle_role_menu(caller_);
    }
}

void Commands::help(const Words& /*words*/) {
    for (const Entry& entry : entries()) reply(entry.name + (" " + std::string(entry.arguments)) + "  " + entry.help);
}

void Commands::menu(const Words& /*words*/) {
    if (caller_ == 0) {
        reply("the menu opens from a player's console: see cobot_password");
        return;
    }
    menus_.show(caller_, game::Menu::admin,
                "\\yCO-Bot\\w\n\n1. Add a bot\n2. Add a terrorist\n3. Add a counter-terrorist\n4. Kick a bot\n"
                "5. Kick all bots\n6. Kill all bots\n7. Difficulty: " +
                    levels::difficulty() + "\n8. Weapons: " + current_choice(settings::weapon_mode) + "\n\n0. Close");
}

bool Commands::answer_menu(int caller, bool taken_by_plugin) {
    caller_ = caller;
    const auto [open, key] = menus_.after_command(taken_by_plugin);
    const Team team = game::player(caller).team;
    if (open == game::Menu::role && key >= 1 && key <= 9 && team != Team::none) {
        game::announce({wire::EventKind::answer, 0, caller, 0, key}, team);
    }
    if (open == game::Menu::admin && may_administer()) answer_admin_menu(key);
    return open != game::Menu::none;
}

void Commands::answer_admin_menu(int key) {
    switch (key) {
        case 1: add({}); break;
        case 2: add_t({}); break;
        case 3: add_ct({}); break;
        case 4: kick({}); break;
        case 5: kick({"all"}); break;
        case 6: kill({}); break;
        case 7: choose_next(settings::difficulty); break;
        case 8: choose_next(settings::weapon_mode); break;
        default: return;
    }
    menu({});
}

}  // namespace cobot
