// What a bot sees: within its view, and not through walls, smoke, a flash or darkness.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/game.h"
#include "senses/occluder.h"

namespace cobot {

inline std::uint32_t bit(int slot) { return 1U << static_cast<unsigned>(slot - 1); }

// Calls visit(slot) for each slot whose bit is set.
template <class Visit>
void for_slots(std::uint32_t slots, Visit visit) {
    for (; slots != 0; slots &= slots - 1) visit(__builtin_ctz(slots) + 1);
}

class Smoke {
public:
    struct Cloud {
        V3 middle;
        double until;
    };
    void pop(V3 where, double now);
    void expire(double now);
    void clear() { clouds_.clear(); }
    bool hides(V3 from, V3 to) const;
    const std::vector<Cloud>& clouds() const { return clouds_; }

private:
    std::vector<Cloud> clouds_;
};

// One bot's view at one moment.
class View {
public:
    View(edict_t* bot, const Smoke& smoke);
    bool blind() const { return blind_; }
    V3 eye() const { return eye_; }
    V3 velocity() const { return cobot::velocity(bot_); }
    bool faces(V3 point, float margin = 0) const;
    bool sees(V3 point) const;
    // The same, trying `occluder` first, and leaving in it whatever was in the way.
    bool sees(V3 point, Occluder& occluder) const;
    // Whether a player who is in line would show, and is neither too faintly drawn nor lost in the dark.
    bool makes_out(edict_t* player) const;

private:
    edict_t* bot_;
    const Smoke& smoke_;
    V3 eye_, forward_, right_, up_;
    float zoom_;
    bool blind_;
};

enum class BodyPart { head, chest, left, right, legs };

// Where that part of a player is, to someone at `from`.
V3 part_of(V3 origin, bool ducking, BodyPart part, V3 from);
inline V3 part_of(const edict_t* player, BodyPart part, V3 from) {
    return part_of(origin(player), ducking(player), part, from);
}

// The middle of his head as it is drawn, which sways with each step. Slower than part_of.
V3 animated_head(const edict_t* player);

bool blinded(int slot);

// How thoroughly to look. `quick` checks only those who were visible or nearly so at the last survey. `survey` checks
// everyone, but only one or two body parts of a hidden enemy. `search` checks every part of everyone.
enum class SightCheck { quick, survey, search };

// The enemies in one bot's view, and since when.
class VisibleEnemies {
public:
    struct Seen {
        double since = 0;
        BodyPart part = BodyPart::head;  // The best part that shows
        Occluder occluder;
    };

    // Checks the enemies in `among`, and gives those who have just come into view.
    std::uint32_t look(const View& view, std::uint32_t among, SightCheck how, double now);
    double last_glance() const { return last_glance_; }
    void keep_only(std::uint32_t slots) { in_view_ &= slots; }
    // Those who are within the view's angle and hidden by no wide wall, so that they may appear at any moment.
    std::uint32_t nearly_visible() const { return nearly_visible_ & ~in_view_; }
    std::uint32_t in_view() const { return in_view_; }
    const Seen& seen(int slot) const { return seen_[static_cast<std::size_t>(slot)]; }

private:
    bool find_part(const View& view, int slot, SightCheck how);

    std::array<Seen, engine::kMaxSlots + 1> seen_{};
    std::uint32_t in_view_ = 0, nearly_visible_ = 0;
    unsigned surveys_ = 0;
    double last_glance_ = game::kNever;
};

}  // namespace cobot
