// Keeps the right bots on the server: the quota, joining a side, leaving, and coming back after a map change.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <random>
#include <string>

#include "bodies.h"
#include "engine/game.h"
#include "roster/backoff.h"
#include "roster/names.h"

namespace cobot {

// What was asked for when a bot was added; it is kept across map changes. What is left empty is chosen on joining.
struct BotSpec {
    std::string name;
    wire::Team team = wire::Team::none;
    std::optional<int> level;
    bool dummy = false;
};

class Roster {
public:
    using Construct = bool (*)(const char* classname, entvars_t*);
    explicit Roster(Construct construct) : construct_(construct) {}

    void begin_map(std::uint32_t seed);
    void end_map();

    // Takes one step towards the quota. True if there may be more to do soon.
    bool maintain_quota(Bodies& bodies);

    // The engine has dropped this slot's client. That can happen while Bodies is moving the bots, so the body is only
    // removed by the next call of remove_dropped_bodies.
    void on_disconnect(int slot);
    void remove_dropped_bodies(Bodies& bodies);

    // The admin's commands, which also change cobot_quota. `add` returns a message for the admin, or nothing.
    std::string add(BotSpec spec);
    void remove(int slot);
    void remove_all();

    // Kicks a bot and adds it again with the same name, so that a new prefix or a forced side reaches it.
    void rejoin(int slot);
    void kick_all();

    const BotSpec* at(int slot) const;  // Null unless a bot of ours is in that slot and is not being kicked
    int count() const;
    bool empty() const;                // No bots at all, counting those being kicked
    std::string join_problem() const;  // What keeps bots from joining, for the admin; empty if nothing does

    // A bot on the larger side, and a dead one if possible; with `any_dead`, a dead one of either side comes first.
    // The bomb's carrier and the VIP come last. 0 if there are no bots.
    int next_to_kick(bool any_dead) const;

private:
    struct JoinedBot {
        BotSpec spec;
        wire::Team joining = wire::Team::none;
        int order = 0;  // 1 for the first bot created, and so on
        int attempts = 0;
        double next_attempt = 0, join_began = 0;
        bool join_polled = false, has_joined = false, leaving = false;
    };

    std::optional<JoinedBot>& bot_at(int slot) { return bots_[static_cast<std::size_t>(slot)]; }
    const std::optional<JoinedBot>& bot_at(int slot) const { return bots_[static_cast<std::size_t>(slot)]; }
    bool anyone_leaving() const;
    int target_count() const;
    int count_for_quota() const;  // Our bots and, in fill mode, everyone else on a side
    void follow_side_swap();
    wire::Team preferred_team(const BotSpec& spec) const;
    int side_size(wire::Team team) const;
    bool name_taken(const std::string& name) const;
    std::string pick_name();
    void create(Bodies& bodies);
    bool connect(edict_t* entity, const std::string& name) const;
    void join(int slot);
    void kick(int slot);
    void kick_surplus();
    void even_sides();
    void end_round_without_humans();

    Construct construct_;
    std::array<std::optional<JoinedBot>, engine::kMaxSlots + 1> bots_;
    std::deque<BotSpec> waiting_;         // These join first when the quota has room
    std::vector<JoinedBot> dropped_;      // Kicked by someone else, or dropped by a map change in this frame
    std::uint64_t bodies_to_remove_ = 0;  // A bit for each slot
    names::Pool names_;
    std::mt19937 random_;
    int bots_created_ = 0;
    double map_began_ = 0, humans_last_alive_ = 0;
    bool admin_added_ = false;                   // An admin's add does not wait for cobot_join_delay.
    bool sides_upset_ = false;                   // A dead bot has left the smaller side.
    wire::Team side_asked_ = wire::Team::none;   // cobot_join_team
    wire::Team forced_side_ = wire::Team::none;  // The same, or the other once the sides have been swapped
    JoinBackoff backoff_;
};

}  // namespace cobot
