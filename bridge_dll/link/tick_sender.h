// Builds each tick and sends it. If it cannot be sent, its events are kept for the next one.
#pragma once

#include "bodies.h"
#include "link/link.h"

namespace cobot {

class TickSender {
public:
    explicit TickSender(Link& link) : link_(link) {}
    void begin_map(std::string_view map);
    void send(Bodies& bodies, const PlaySettings& play_settings);

private:
    void requeue_team_events();

    Link& link_;
    wire::Tick tick_;  // Kept, like truth_, to reuse their storage
    wire::Truth truth_;
    std::vector<wire::NamedArea> areas_;
    bool areas_due_ = false;
};

}  // namespace cobot
