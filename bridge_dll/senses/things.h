// The bomb, hostages, smoke and guns on the floor, as far as a team sees them or has them on its radar.
#pragma once

#include <vector>

#include "senses/sight.h"

namespace cobot {

// Sets `flying` to the flashbangs that are in the air.
void find_flashbangs(std::vector<const edict_t*>& flying);

class Things {
public:
    // Looks up what lies about. That walks every entity, so each call covers one class.
    void survey();

    void report(std::uint32_t bots, const Smoke& smoke, wire::TeamView& view) const;

private:
    std::vector<wire::Thing> lying_;  // Of the class last surveyed
    unsigned turn_ = 0;
};

}  // namespace cobot
