// Puts each tick together and sends it, keeping its events for the next if it cannot leave.
#pragma once

#include "bodies.h"
#include "link/link.h"

namespace cobot {

class Ticker {
public:
    explicit Ticker(Link& link) : link_(link) {}
    void send(Bodies& bodies, const PlaySettings& play_settings);

private:
    void keep_team_events();

    Link& link_;
    wire::Tick tick_;  // Kept, like truth_, to reuse their storage
    wire::Truth truth_;
};

}  // namespace cobot
