// Remembers the wall that last blocked a line of sight. It will most likely block the next one too, and testing a
// point inside it costs a fraction of a trace. It only ever says that something is hidden, so it never helps a bot to
// see.
#pragma once

#include <optional>

#include "senses/geometry.h"

namespace cobot {

class Occluder {
public:
    Occluder() = default;
    explicit Occluder(const TraceResult& hit)
        : normal_(hit.vecPlaneNormal), distance_(normal_.dot(V3(hit.vecEndPos))) {}

    // True if a point of this line is inside it.
    bool stops(V3 from, V3 to) const {
        const std::optional<V3> point = crossing(from, to);
        return point && solid(*point);
    }

    // True if it reaches well to both sides of this line, and so hides a whole player and his next few steps.
    bool hides_player(V3 from, V3 to, double now) {
        constexpr float kReach = 56, kSlide = 40, kRise = 10, kDrop = 20;
        constexpr double kTrusted = 0.5, kRetry = 0.1;  // Seconds; the first bounds how long a slit is overlooked.
        const std::optional<V3> point = crossing(from, to);
        if (!point || std::abs(normal_.z) > 0.7F) return false;
        const V3 slid = *point - tried_at_;
        if (now < until_ && (!wide_ || (slid.level().length() < kSlide && std::abs(slid.z) < kRise))) return wide_;
        const V3 along = normal_.right().unit() * kReach;
        tried_at_ = *point;
        wide_ = solid((*point + along).raised(kRise)) && solid((*point - along).raised(kRise)) &&
                solid(point->raised(-kDrop));
        until_ = now + (wide_ ? kTrusted : kRetry);
        return wide_;
    }

private:
    // Where the line is a little way in.
    std::optional<V3> crossing(V3 from, V3 to) const {
        constexpr float kDepth = 2;
        const float before = from.dot(normal_) - distance_ + kDepth, after = to.dot(normal_) - distance_ + kDepth;
        if (before <= 0 || after >= 0) return std::nullopt;
        return from + (to - from) * (before / (before - after));
    }
    static bool solid(V3 point) { return engine::api.pfnPointContents(point.wire().data()) == kContentsSolid; }

    V3 normal_;
    float distance_ = 0;
    V3 tried_at_;
    double until_ = 0;
    bool wide_ = false;
};

}  // namespace cobot
