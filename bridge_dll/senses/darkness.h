// Where the map is black. A server has no light levels of its own, so they are read from the map's file.
#pragma once

#include <string_view>
#include <vector>

#include "senses/geometry.h"

namespace cobot {

class Darkness {
public:
    Darkness() = default;

    // Lights that can be switched count as on. A map with no lighting is drawn fully lit, and so is one that we
    // cannot read.
    explicit Darkness(std::string_view bsp);

    // Whether a player is black, and so is what lies behind him as seen from `eye`.
    bool hides(edict_t* player, V3 eye);

private:
    // A polygon with some black in its light map.
    struct Face {
        struct Axis {
            V3 direction;  // With `offset`, it turns a point into a column or a row of the light map.
            float offset = 0;
            int count = 0;
        };
        V3 low, high, normal;
        float distance = 0;
        std::array<Axis, 2> axes;
        std::size_t first = 0;  // Its place in black_
    };
    class File;

    void add_face(const File& file, std::size_t number);
    bool black_at(V3 point) const;
    bool ends_in_black(V3 from, V3 to, edict_t* skip) const;

    std::vector<Face> faces_;
    std::vector<bool> black_;
    std::vector<std::vector<std::uint16_t>> squares_;  // The faces that reach into each square of a grid
    struct Floor {
        double until = 0;
        bool black = false;
    };
    std::array<Floor, engine::kMaxSlots + 1> floors_{};
};

inline Darkness darkness;  // Of the running map

}  // namespace cobot
