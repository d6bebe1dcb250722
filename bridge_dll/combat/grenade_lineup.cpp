#include "combat/grenade_lineup.h"

#include <algorithm>
#include <array>

namespace cobot {
namespace {

using wire::Item;

constexpr float kLargestMiss = 350;
constexpr float kFlashRange = 1100;          // From farther off a flash is over at once.
constexpr float kMateCost = 600;             // Units of distance that it is worth not to blind one
constexpr float kWarningCost = 500;          // The same, not to give the enemy time to turn away
constexpr float kTurn = 7.5F, kWidest = 90;  // Degrees aside from the point
constexpr int kTurns = 24, kTurnsAtOnce = 3;

struct Flight {
    V3 late;  // Where it is when there is just time left to see it and turn away
    V3 burst;
};

// Where a standing throw goes off, by the game's rules for a grenade's flight and its bounces off the map. One
// that cannot be foretold counts as coming back to the thrower.
Flight fly(edict_t* bot, Angles view, Item grenade) {
    constexpr float kFuse = 1.6F, kStep = 0.1F, kFloorSlope = 0.7F, kTimeToTurn = 0.45F;
    constexpr float kLastBounce = 22, kSkidSeconds = 0.08F;  // From a slower rebound it skids to a stop.
    constexpr int kMostTraces = 48;
    const bool explosive = grenade == Item::hegrenade;
    const float gravity = explosive ? 440 : 400, rebound = explosive ? 1.3F : 1.2F;
    const float launch = -10 + view.pitch * (view.pitch < 0 ? 8.0F : 10.0F) / 9;
    const V3 way = (view.heading() * std::cos(launch * kDegree)).raised(-std::sin(launch * kDegree));
    V3 at = eye(bot) + way * 16, speed = way * std::min(750.0F, 6 * (90 - launch));
    float left = grenade == Item::smokegrenade ? kMostTraces * kStep : kFuse;  // Smoke waits until it lies still.
    V3 late = at;
    for (int traces = 0; traces < kMostTraces && left > 0.01F; ++traces) {
        const float step = std::min(left, kStep);
        const TraceResult hit =
            trace_line(at, at + speed.raised(-gravity * step / 2) * step, trace::kIgnorePlayers, bot);
        at = V3(hit.vecEndPos);
        speed = speed.raised(-gravity * step * hit.flFraction);
        left -= step * hit.flFraction;
        if (left >= kTimeToTurn) late = at;
        // A line goes on into the sky, but a grenade sticks there.
        if (engine::api.pfnPointContents(at.wire().data()) == kContentsSky) return {late, origin(bot)};
        if (hit.flFraction >= 1) continue;
        const V3 normal(hit.vecPlaneNormal);
        speed = speed - normal * (speed.dot(normal) * rebound);
        if (normal.z > kFloorSlope && speed.dot(normal) < kLastBounce) {
            return {late, at + speed * std::min(left, kSkidSeconds)};
        }
    }
    const bool too_long_to_follow = left > 0.01F || grenade == Item::smokegrenade;
    return {late, too_long_to_follow ? origin(bot) : at};
}

bool in_line(edict_t* bot, V3 burst, V3 point) {
    const TraceResult line = trace_line(burst.raised(1), point, trace::kIgnorePlayers, bot);
    return line.flFraction >= 1 && line.fStartSolid == 0;
}

// The burst may be a little off its reckoning, so an edge that only just hides it does not count.
bool may_blind(edict_t* bot, V3 burst, const edict_t* player) {
    constexpr float kError = 24;
    const V3 across = (burst - eye(player)).level().unit().right() * kError;
    const std::array<V3, 4> places{burst, burst.raised(2 * kError), burst + across, burst - across};
    return std::any_of(places.begin(), places.end(), [&](V3 place) { return in_line(bot, place, eye(player)); });
}

}  // namespace

// A grenade must get near its point and not come back. For a flashbang it is enough, and better, to show there from
// somewhere that the thrower cannot see.
void GrenadeLineup::consider(const BotContext& context, const wire::Throw& toss, Angles view) {
    edict_t* bot = context.bot;
    const V3 point(toss.point);
    const auto [late, burst] = fly(bot, view, toss.grenade);
    float cost = (burst - point).length();
    if (cost >= least_) return;
    bool fit = cost < kLargestMiss && cost < (burst - origin(bot)).length();
    if (toss.grenade == Item::flashbang) {
        if (cost > kFlashRange || !in_line(bot, burst, point)) return;
        fit = (fit && (burst - origin(bot)).length() > kLargestMiss) || !may_blind(bot, burst, bot);
        if (!fit) return;
        if (in_line(bot, late, point)) cost += kWarningCost;
        for_slots(context.mates | bit(context.slot),
                  [&, at = burst](int slot) { cost += may_blind(bot, at, context.player(slot)) ? kMateCost : 0; });
    }
    if (!fit || cost >= least_) return;
    least_ = cost;
    best_ = view;
}

void GrenadeLineup::search(const BotContext& context, const wire::Throw& toss) {
    const float toward = Angles::along(V3(toss.point) - eye(context.bot)).yaw;
    if (toss.grenade == Item::flashbang && turns_ < kTurns) {
        for (const int last = turns_ + kTurnsAtOnce; turns_ < last; ++turns_) {
            const float yaw = wrapped(toward + kTurn * static_cast<float>(turns_) - kWidest);
            for (const float pitch : {-60.0F, -40.0F, -22.0F, -6.0F, 12.0F, 36.0F})
                consider(context, toss, {pitch, yaw});
        }
        return;
    }
    for (const float pitch : {-60.0F, -46.0F, -34.0F, -24.0F, -14.0F, -4.0F, 6.0F, 18.0F, 32.0F}) {
        consider(context, toss, {pitch, toward});
    }
    for (const float nudge : {5.0F, 2.0F}) {
        if (!best_) break;
        const Angles rough = *best_;
        consider(context, toss, {rough.pitch - nudge, rough.yaw});
        consider(context, toss, {rough.pitch + nudge, rough.yaw});
    }
    done_ = true;
}

}  // namespace cobot
