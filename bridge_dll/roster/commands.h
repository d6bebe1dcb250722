// The cobot_* commands of roster/commands.inc, from the server's console or a player's, and the admin's menu.
#pragma once

#include <string>
#include <vector>

#include "roster/menus.h"
#include "roster/roster.h"
#include "roster/talk.h"

namespace cobot {

class Commands {
public:
    Commands(Roster& roster, Talk& talk, Menus& menus, const std::string& brain_status)
        : roster_(roster), talk_(talk), menus_(menus), brain_status_(brain_status) {}

    static void create(void (*run_from_console)());

    // Runs the command that the engine holds, for a slot or for the console (0). False if it is not for us.
    bool run(int caller);

    // After a command that was not for us. True if it was a key in a menu of ours, which has now been acted on.
    bool answer_menu(int caller, bool taken_by_plugin);

private:
    using Words = std::vector<std::string>;

#define COMMAND(name, arguments, help) void name(const Words& words);
#include "roster/commands.inc"
#undef COMMAND

    struct Entry;
    static const std::vector<Entry>& entries();

    void answer_admin_menu(int key);
    void add_to_side(const Words& words, wire::Team team);
    std::vector<int> bots_named(const Words& words);
    bool may_administer();
    void reply(const std::string& line);

    Roster& roster_;
    Talk& talk_;
    Menus& menus_;
    const std::string& brain_status_;
    int caller_ = 0;
};

}  // namespace cobot
