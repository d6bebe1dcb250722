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

// Who a bot is, from map to map. What is left empty is chosen when it joins.
struct Member {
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
    bool tend(Bodies& bodies);

    // The engine has dropped this slot's client. Bodies hears of it in `bury`, since it may be mid-frame now.
    void on_disconnect(int slot);
    void bury(Bodies& bodies);

    // The admin's wishes, which move cobot_quota with them. `add` returns why it cannot, or nothing.
    std::string add(Member member);
    void remove(int slot);
    void remove_all();

    // Has a bot leave and come back as itself, as under a new prefix.
    void recall(int slot);
    void kick_all();

    const Member* at(int slot) const;  // Null unless one of ours is there, and staying
    int count() const;
    bool empty() const;                // Not even one that is leaving
    int least_needed() const;          // From the fuller side; 0 if there are no bots
    std::string join_problem() const;  // What keeps bots from joining, for the admin; empty if nothing does

private:
    struct Seat {
        Member member;
        wire::Team joining = wire::Team::none;
        int order = 0;  // Of arrival
        int attempts = 0;
        double next_attempt = 0, join_began = 0;
        bool waited = false, settled = false, leaving = false;
    };

    std::optional<Seat>& seat_at(int slot) { return seats_[static_cast<std::size_t>(slot)]; }
    const std::optional<Seat>& seat_at(int slot) const { return seats_[static_cast<std::size_t>(slot)]; }
    bool anyone_leaving() const;
    int wanted() const;
    int counted() const;  // As cobot_quota counts them
    int side_size(wire::Team team) const;
    bool name_taken(const std::string& name) const;
    std::string pick_name();
    void create(Bodies& bodies);
    bool connect(edict_t* entity, const std::string& name) const;
    void join(int slot);
    void kick(int slot);
    void end_round_without_humans();

    Construct construct_;
    std::array<std::optional<Seat>, engine::kMaxSlots + 1> seats_;
    std::deque<Member> waiting_;  // First in line when the quota has room
    std::vector<Seat> dropped_;   // By somebody else's kick, unless the map ends in this same frame
    std::uint64_t unburied_ = 0;  // A bit for each slot
    names::Pool names_;
    std::mt19937 random_;
    int arrivals_ = 0;
    double map_began_ = 0, humans_last_alive_ = 0;
    bool asked_ = false;  // An admin's add does not wait for cobot_join_delay.
    JoinBackoff backoff_;
};

}  // namespace cobot
