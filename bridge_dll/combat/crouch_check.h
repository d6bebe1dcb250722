// Whether a bot would still see a point if it crouched. Behind low cover it would not, yet its head would show.
#pragma once

#include "combat/bot_context.h"

namespace cobot {

class CrouchCheck {
public:
    bool may_crouch(const BotContext& context, V3 point) {
        constexpr float kLowEye = 30;
        constexpr double kRecheck = 0.4;  // Seconds
        if (context.now >= checked_ + kRecheck) {
            const int mode = trace::kIgnorePlayers | trace::kIgnoreGlass;
            const V3 low = feet(context.bot).raised(kLowEye);
            clear_ = trace_line(low, point, mode, context.bot).flFraction > 0.9F;
            checked_ = context.now;
        }
        return clear_;
    }

private:
    double checked_ = -1;
    bool clear_ = false;
};

}  // namespace cobot
