// Every console command, defined once, one a line with JSON after the name. Each is `cobot_` + name.
//   COMMAND(name, arguments, help)
// clang-format off
COMMAND(add, "[level] [name]", "Adds a bot to the smaller side, and raises cobot_quota by one. The level is 0 to 4, or its name.")
COMMAND(add_t, "[level] [name]", "Adds a terrorist.")
COMMAND(add_ct, "[level] [name]", "Adds a counter-terrorist.")
COMMAND(add_dummy, "t|ct", "Adds a player who never acts and cannot be seen or hurt, so that rounds can be played against nobody.")
COMMAND(kick, "[name|t|ct|all]", "Removes that bot, one from that side, all of them, or else one from the fuller side; cobot_quota falls to match.")
COMMAND(kill, "[name|t|ct|all]", "Kills that bot, that side's bots, or else all of them.")
COMMAND(list, "", "Lists the bots.")
COMMAND(status, "", "Shows the version, the quota and whether the brain is answering.")
COMMAND(trust, "", "Shows how far the bots trust each player. Anybody may use it, also by saying /trust.")
COMMAND(menu, "", "Opens the in-game menu.")
COMMAND(help, "", "Lists these commands.")
