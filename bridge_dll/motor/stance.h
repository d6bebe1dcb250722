// Whether a bot can get down without losing its line on a point: low cover would leave it blind with its head out.
#pragma once

#include "senses/geometry.h"

namespace cobot {

class Stance {
public:
    bool may_crouch(edict_t* bot, V3 point) {
        constexpr float kLowEye = 30;
        constexpr double kRecheck = 0.4;  // Seconds
        if (engine::now >= checked_ + kRecheck) {
            const int mode = trace::kIgnorePlayers | trace::kIgnoreGlass;
            const V3 low = feet(bot).raised(kLowEye);
            clear_ = trace_line(low, point, mode, bot).flFraction > 0.9F;
            checked_ = engine::now;
        }
        return clear_;
    }

private:
    double checked_ = -1;
    bool clear_ = false;
};

}  // namespace cobot
