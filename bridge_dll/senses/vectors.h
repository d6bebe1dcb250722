// Points, directions and view angles. Nothing here needs the engine.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace cobot {

constexpr float kDegree = 3.14159265F / 180;

struct V3 {
    float x = 0, y = 0, z = 0;

    V3() = default;
    V3(float east, float north, float up) : x(east), y(north), z(up) {}
    explicit V3(const float* from) : x(from[0]), y(from[1]), z(from[2]) {}
    explicit V3(const std::array<float, 3>& from) : x(from[0]), y(from[1]), z(from[2]) {}

    V3 operator+(V3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    V3 operator-(V3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    V3 operator*(float scale) const { return {x * scale, y * scale, z * scale}; }
    float dot(V3 other) const { return x * other.x + y * other.y + z * other.z; }
    float length() const { return std::sqrt(dot(*this)); }
    V3 level() const { return {x, y, 0}; }
    V3 unit() const { return *this * (1 / std::max(length(), 1e-6F)); }
    V3 right() const { return {y, -x, 0}; }
    V3 raised(float by) const { return {x, y, z + by}; }
    std::array<float, 3> wire() const { return {x, y, z}; }
};

// To -180..180.
inline float wrapped(float degrees) { return degrees - 360 * std::nearbyint(degrees / 360); }

struct Angles {
    float pitch = 0, yaw = 0;  // Down is positive.

    static Angles along(V3 direction) {
        return {-std::atan2(direction.z, direction.level().length()) / kDegree,
                std::atan2(direction.y, direction.x) / kDegree};
    }
    Angles operator+(Angles other) const { return {pitch + other.pitch, yaw + other.yaw}; }
    Angles operator-(Angles other) const { return {pitch - other.pitch, yaw - other.yaw}; }
    Angles operator*(float scale) const { return {pitch * scale, yaw * scale}; }
    float size() const { return std::sqrt(pitch * pitch + yaw * yaw); }
    Angles at_most(float limit) const { return size() > limit ? *this * (limit / size()) : *this; }
    // The shortest turn from here to there.
    Angles to(Angles there) const { return {there.pitch - pitch, wrapped(there.yaw - yaw)}; }
    V3 heading() const { return {std::cos(yaw * kDegree), std::sin(yaw * kDegree), 0}; }
    V3 forward() const { return (heading() * std::cos(pitch * kDegree)).raised(-std::sin(pitch * kDegree)); }
};

}  // namespace cobot
