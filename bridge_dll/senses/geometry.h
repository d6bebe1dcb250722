// Points, directions and view angles, and where a player's parts are.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/engine.h"
#include "link/messages.h"

namespace cobot {

constexpr float kDegree = 3.14159265F / 180;

struct V3 {
    float x = 0, y = 0, z = 0;

    V3() = default;
    V3(float east, float north, float up) : x(east), y(north), z(up) {}
    explicit V3(const float* from) : x(from[0]), y(from[1]), z(from[2]) {}
    explicit V3(const wire::Vec& from) : x(from[0]), y(from[1]), z(from[2]) {}

    V3 operator+(V3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    V3 operator-(V3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    V3 operator*(float scale) const { return {x * scale, y * scale, z * scale}; }
    float dot(V3 other) const { return x * other.x + y * other.y + z * other.z; }
    float length() const { return std::sqrt(dot(*this)); }
    V3 level() const { return {x, y, 0}; }
    V3 unit() const { return *this * (1 / std::max(length(), 1e-6F)); }
    V3 right() const { return {y, -x, 0}; }
    V3 raised(float by) const { return {x, y, z + by}; }
    wire::Vec wire() const { return {x, y, z}; }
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

inline bool ducking(const edict_t* player) { return (player->v.flags & flag::kDucking) != 0; }
inline bool on_ground(const edict_t* player) { return (player->v.flags & flag::kOnGround) != 0; }
inline bool on_ladder(const edict_t* player) { return player->v.movetype == kMoveTypeLadder; }
inline V3 origin(const edict_t* entity) { return V3(entity->v.origin); }
inline V3 velocity(const edict_t* entity) { return V3(entity->v.velocity); }
inline V3 feet(const edict_t* player) { return origin(player).raised(ducking(player) ? -18.0F : -36.0F); }
inline V3 eye(const edict_t* player) { return origin(player) + V3(player->v.view_ofs); }
inline V3 middle(const edict_t* entity) { return (V3(entity->v.absmin) + V3(entity->v.absmax)) * 0.5F; }

inline Angles punch(const edict_t* player) { return {player->v.punchangle[0], player->v.punchangle[1]}; }

// How far from a command's view its shot will go. The punch fades as the command runs, and then counts twice: the
// movement code adds it to the view, and the gun adds it again.
inline Angles recoil(const edict_t* player, float seconds) {
    const Angles kick = punch(player);
    return kick.at_most(std::max(0.0F, kick.size() - (10 + kick.size() / 2) * seconds)) * 2;
}

inline TraceResult trace_line(V3 from, V3 to, int mode, edict_t* skip) {
    TraceResult result{};
    engine::api.pfnTraceLine(from.wire().data(), to.wire().data(), mode, skip, &result);
    return result;
}

inline TraceResult trace_hull(V3 from, V3 to, int mode, int hull, edict_t* skip) {
    TraceResult result{};
    engine::api.pfnTraceHull(from.wire().data(), to.wire().data(), mode, hull, skip, &result);
    return result;
}

}  // namespace cobot
