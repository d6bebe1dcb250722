// The bomb, hostages, smoke and guns on the floor, as far as a team sees them or has them on its radar.
#pragma once

#include <vector>

#include "senses/sight.h"

namespace cobot {

// Sets `flying` to the flashbangs that are in the air.
void find_flashbangs(std::vector<const edict_t*>& flying);

class Objects {
public:
    // Finds the guns and bombs on the floor. A search walks every entity, so each call covers only one class of them.
    void survey();

    void report(std::uint32_t bots, const Smoke& smoke, wire::TeamView& view) const;

private:
    std::vector<wire::Thing> lying_;  // Of the class last surveyed
    unsigned turn_ = 0;
};

}  // namespace cobot
