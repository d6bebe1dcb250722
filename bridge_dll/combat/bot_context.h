// All that combat code may know of the game during one player command. It reads no clock and no global state, so a
// test can build one of these by hand. Only its traces go to the engine, through the table in engine::api.
#pragma once

#include "combat/aim/skill.h"
#include "engine/game.h"
#include "senses/random.h"
#include "senses/sight.h"

namespace cobot {

struct BotContext {
    edict_t* bot;
    int slot;
    double now;               // Game time
    float seconds;            // How long the command lasts
    const game::Player& hud;  // What the game shows this bot: its weapons, ammunition and progress bar
    const std::vector<game::Radar::Hostage>& hostages;
    const Skill& skill;
    float least_reaction;  // The admin's, in seconds
    Random& random;
    std::uint32_t mates;    // A bit for each living team-mate
    std::uint32_t enemies;  // A bit for each living enemy, as the scoreboard shows
    bool friendly_fire;

    // Players' entities lie side by side, in the order of their slots.
    edict_t* player(int other_slot) const { return bot + (other_slot - slot); }

    // `enemies` dates from the start of the frame, and he may have been shot since.
    bool alive(int enemy) const {
        return (enemies & bit(enemy)) != 0 && player(enemy)->v.deadflag == 0 && player(enemy)->v.health > 0;
    }

    // Seconds that it takes to act on an order, a sound or being hit.
    float reaction() const { return std::max(skill.reaction, least_reaction); }

    // Whether it is planting or defusing.
    bool busy() const { return now < hud.bar_until; }
};

}  // namespace cobot
