#include "roster/backoff.h"

#include <algorithm>
#include <cmath>

#include "engine/engine.h"

namespace cobot {
namespace {

// Seconds
constexpr double kFirstPause = 5;  // Also between single joins: time enough for one to fail
constexpr double kLongestPause = 300;
constexpr double kForgetAfter = 60;  // With no failure, from the end of a pause

}  // namespace

void JoinBackoff::fail(double began, const std::string& why) {
    if (why != reason()) engine::log(why);
    reason_ = why;
    if (failures() > 0 && began < failed_at_) return;
    failures_ = failures() + 1;
    failed_at_ = engine::now;
    next_try_ = engine::now + (failures_ == 1 ? 0 : std::min(std::ldexp(kFirstPause, failures_ - 2), kLongestPause));
    forgotten_at_ = next_try_ + kForgetAfter;
}

void JoinBackoff::note_join() {
    if (failures() > 1) next_try_ = engine::now + kFirstPause;
}

double JoinBackoff::seconds_to_wait() const { return std::max(0.0, next_try_ - engine::now); }

std::string JoinBackoff::reason() const { return failures() > 0 ? reason_ : ""; }

int JoinBackoff::failures() const { return engine::now < forgotten_at_ ? failures_ : 0; }

}  // namespace cobot
