// What a bot sees: within its view, and not through walls, smoke or a flash.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/game.h"
#include "senses/wall.h"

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
    void thin(double now);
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
    // The same, trying `wall` first, and leaving in it whatever was in the way.
    bool sees(V3 point, Wall& wall) const;

private:
    edict_t* bot_;
    const Smoke& smoke_;
    V3 eye_, forward_, right_, up_;
    float zoom_;
    bool blind_;
};

enum class Part { head, chest, left, right, legs };

// Where that part of a player is, to someone at `from`.
V3 part_of(const edict_t* player, Part part, V3 from);

// The middle of his head as it is drawn, which sways with each step. Dearer than part_of.
V3 drawn_head(const edict_t* player);

bool blinded(int slot);

// A quick look is for enemies who were in view or close calls at the last survey. A search misses no part of anyone.
enum class Look { quick, survey, search };

// The enemies in one bot's view, and since when.
class Eyes {
public:
    struct Seen {
        double since = 0;
        Part part = Part::head;  // The best part that shows
        Wall wall;
    };

    // Checks the enemies in `among`, and gives those who have just come into view.
    std::uint32_t look(const View& view, std::uint32_t among, Look how, double now);
    double last_glance() const { return last_glance_; }
    void keep_only(std::uint32_t slots) { in_view_ &= slots; }
    // Those who were ahead and only just hidden.
    std::uint32_t close_calls() const { return close_calls_ & ~in_view_; }
    std::uint32_t in_view() const { return in_view_; }
    const Seen& seen(int slot) const { return seen_[static_cast<std::size_t>(slot)]; }

private:
    bool find_part(const View& view, int slot, Look how);

    std::array<Seen, engine::kMaxSlots + 1> seen_{};
    std::uint32_t in_view_ = 0, close_calls_ = 0;
    unsigned surveys_ = 0;
    double last_glance_ = game::kNever;
};

}  // namespace cobot
