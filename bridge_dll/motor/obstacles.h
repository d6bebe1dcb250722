// Deals with what stands in a bot's way: mates, doors, breakables, and corners that it has caught on.
#pragma once

#include <cstdint>

#include "motor/stride.h"
#include "senses/dice.h"

namespace cobot {

// Bends `way` round team-mates who stand in it.
V3 round_mates(const edict_t* bot, V3 way, std::uint32_t mates);

class Obstacles {
public:
    // Amends a stride that is meant to cover `gap`, if it is getting nowhere. A `delicate` one,
    // such as catching a ladder, gets longer before it is interfered with.
    void overcome(edict_t* bot, V3 gap, bool delicate, Dice& dice, float seconds, Stride& stride);

    // Moves aside, and says so, while a mate has asked to get past.
    bool give_way(edict_t* bot, bool travelling, Stride& stride);

    void rest() { blocked_ = 0; }
    float blocked() const { return blocked_; }
    bool crowded() const { return engine::now < crowded_until_; }
    bool breaking() const { return engine::now < break_until_; }

private:
    void study(edict_t* bot, V3 gap, bool delicate, Dice& dice, Stride& stride);
    bool attack(edict_t* bot, const edict_t* thing, V3 way);
    bool glance(edict_t* bot, V3 gap);
    void work_free(edict_t* bot, V3 way, bool solid, Dice& dice, Stride& stride);
    void act(edict_t* bot, bool dodging, Stride& stride) const;
    bool open(edict_t* bot, const edict_t* door, V3 way, Stride& stride);
    void dodge(edict_t* bot, V3 way, Dice& dice);
    bool sidestep(edict_t* bot, V3 way);
    bool meet_player(edict_t* bot, const edict_t* other, V3 way);

    float blocked_ = 0;  // Seconds it has pushed without getting on
    double next_study_ = 0, dodge_until_ = 0, duck_until_ = 0, break_until_ = 0, face_until_ = 0, next_use_ = 0;
    double crowded_until_ = 0, next_glance_ = 0;
    V3 dodge_;  // The place to step to
    V3 mark_;   // The point to shoot at or to face
    float side_ = 1;
    const edict_t* victim_ = nullptr;  // Only ever compared
    double victim_since_ = 0;
};

}  // namespace cobot
