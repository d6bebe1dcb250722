// Deals with what stands in a bot's way: mates, doors, breakables, and corners that it has caught on.
#pragma once

#include <cstdint>

#include "movement/move_command.h"
#include "senses/random.h"

namespace cobot {

// Bends `way` round team-mates who stand in it.
V3 steer_round_mates(const edict_t* bot, V3 way, std::uint32_t mates);

// Has a bot step aside for any of these humans who is walking into it, as it would for a bot that asked.
void make_way_for_humans(const edict_t* bot, std::uint32_t humans);

class Obstacles {
public:
    // Amends a command that is meant to cover `gap`, if the bot is stuck. A `delicate` move,
    // such as catching a ladder, is given more time first.
    void overcome(edict_t* bot, V3 gap, bool delicate, Random& random, float seconds, MoveCommand& command);

    // Moves aside while a mate has asked to get past. True if it does.
    bool give_way(edict_t* bot, bool travelling, MoveCommand& command);

    // True once after each time that its shots have told on something in its way.
    bool take_damage_done();

    // Ends a dodge that was meant for another way.
    void start_afresh() {
        blocked_ = 0;
        dodge_until_ = duck_until_ = 0;
    }

    void rest() { blocked_ = 0; }
    float blocked() const { return blocked_; }
    bool crowded() const { return engine::now < crowded_until_; }
    bool breaking() const { return engine::now < break_until_; }

private:
    void diagnose(edict_t* bot, V3 gap, bool delicate, Random& random, MoveCommand& command);
    bool break_through(edict_t* bot, const edict_t* thing, V3 way);
    bool probe_ahead(edict_t* bot, V3 gap);
    void work_free(edict_t* bot, V3 way, bool solid, Random& random, MoveCommand& command);
    void act(edict_t* bot, bool dodging, MoveCommand& command) const;
    bool open(edict_t* bot, const edict_t* door, V3 way, MoveCommand& command);
    void dodge(edict_t* bot, V3 way, Random& random);
    bool sidestep(edict_t* bot, V3 way);
    bool meet_player(edict_t* bot, const edict_t* other, V3 way);

    float blocked_ = 0;  // Seconds it has pushed without getting on
    double next_diagnosis_ = 0, dodge_until_ = 0, duck_until_ = 0, break_until_ = 0, face_until_ = 0, next_use_ = 0;
    double crowded_until_ = 0, next_probe_ = 0;
    V3 dodge_;      // The place to step to
    V3 aim_point_;  // The point to shoot at or to face
    float side_ = 1;
    const edict_t* breakable_ = nullptr;
    float breakable_health_ = 0;
    double breakable_since_ = 0;
};

}  // namespace cobot
