// A seeded random generator that gives the same numbers under every standard library.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace cobot {

class Random {
public:
    // Each stream is its own, so that what one bot draws never shows in another's behaviour.
    Random(std::uint32_t seed, int stream) : source_(seed * 2654435761U + static_cast<std::uint32_t>(stream) * 40503U) {
        source_.discard(3);
    }
    float between(float least, float most) {
        return least + (most - least) * static_cast<float>(source_()) / static_cast<float>(std::minstd_rand::max());
    }
    float around(float reach) { return between(-reach, reach); }
    bool chance(float share) { return between(0, 1) < share; }
    // Close to a standard normal number, and never beyond 3.
    float normal() {
        float sum = 0;
        for (int draw = 0; draw < 3; ++draw) sum += around(1);
        return sum;
    }
    // A factor whose median is 1 and whose logarithm has this standard deviation.
    float log_normal(float scatter) { return std::exp(scatter * normal()); }

private:
    std::minstd_rand source_;
};

}  // namespace cobot
