// Finding the part of an enemy that his shield leaves open.
#pragma once

#include <optional>

#include "combat/bot_context.h"

namespace cobot {

class ShieldGap {
public:
    // Looks again every so often, since tracing against a posed model is slow.
    void look(const BotContext& context, int enemy);

    // From his origin to what shows of him. None if he has no shield, or nothing shows.
    std::optional<V3> offset() const { return offset_; }

    // He has a shield, and nothing shows.
    bool covered() const { return covered_; }

private:
    std::optional<V3> offset_;
    bool covered_ = false;
    int enemy_ = 0;
    double next_look_ = 0;
};

}  // namespace cobot
