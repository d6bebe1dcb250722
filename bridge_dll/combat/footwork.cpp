#include "combat/footwork.h"

#include "movement/ground_checks.h"

namespace cobot {
namespace {

using wire::Role;

constexpr float kHopeless = 11;         // Units of spread, for a gun that fires slowly
constexpr float kShortestDodge = 0.3F;  // Seconds
constexpr float kLongestDodge = 0.55F;  // Seconds
constexpr float kStandRange = 1200;     // Beyond this it crouches to shoot straighter; nearer, it keeps moving.
constexpr float kWeave = 0.6F;          // Its sideways speed while advancing, as a share of its forward speed

// Bullets pass through bodies, so someone just behind the point is in the line too.
bool in_line(const BotContext& context, V3 point, V3 soles, float height) {
    const V3 from = eye(context.bot), line = (point - from).unit();
    const float along = (soles.raised(height / 2) - from).dot(line);
    const V3 off = soles.raised(height / 2) - from - line * along;
    const float margin = 14 + along * 0.04F;  // For a step by either of them, and for the spread
    return along > 0 && along < (point - from).length() + 100 && off.level().length() < 16 + margin &&
           std::abs(off.z) < height / 2 + margin;
}

// The way towards the enemy for a bot whose gun wants him nearer; zero if it does not, or there is a drop that way.
V3 closing_in(const BotContext& context, const Engagement& fight) {
    constexpr float kShotgunRange = 150, kSubmachineGunRange = 400;  // Near enough
    constexpr float kTooFar = 1000;                                  // To run at him across
    const float wanted = fight.gun.kind == GunKind::shotgun ? kShotgunRange : kSubmachineGunRange;
    if (!fight.gun.fires_on_the_run() || fight.role == Role::suppress || fight.range < wanted || fight.range > kTooFar)
        return {};
    const V3 way = (fight.aim_point - origin(context.bot)).level().unit();
    return is_drop(context.bot, way * 48, 2 * kStepHeight) ? V3{} : way;
}

}  // namespace

bool mate_in_line(const BotContext& context, V3 point) {
    bool found = false;
    for_slots(context.mates, [&](int slot) {
        const edict_t* mate = context.player(slot);
        found = found || in_line(context, point, feet(mate), ducking(mate) ? 46 : 66);
    });
    return found;
}

bool hostage_in_line(const BotContext& context, V3 point) {
    const V3 from = eye(context.bot);
    return std::any_of(context.hostages.begin(), context.hostages.end(), [&](const game::Radar::Hostage& hostage) {
        return (V3(hostage.pos) - from).length() < (point - from).length() &&
               in_line(context, point, V3(hostage.pos), 56);
    });
}

// A sideways direction with floor under it and no wall in it, changed every so often; zero if there is none.
V3 Footwork::dodge(const BotContext& context, V3 point) {
    constexpr float kRoom = 56;
    const V3 across = (point - origin(context.bot)).level().unit().right();
    if (context.now > next_side_) {
        const auto clear = [&](float side) {
            const V3 there = origin(context.bot) + across * (side * kRoom);
            return trace_hull(origin(context.bot), there, trace::kEverything, hull::kDucking, context.bot).flFraction >=
                       1 &&
                   trace_line(there, there.raised(-70), trace::kIgnorePlayers, context.bot).flFraction < 1;
        };
        const bool fresh = context.now > next_side_ + 0.2;
        side_ = fresh ? std::copysign(1.0F, velocity(context.bot).dot(across)) : -side_;
        room_ = clear(side_) || clear(side_ = -side_);
        side_since_ = context.now;
        next_side_ = context.now + context.random.between(kShortestDodge, kLongestDodge);
    }
    return room_ ? across * side_ : V3{};
}

void Footwork::stand(const BotContext& context, V3 point, bool crouch, MoveCommand& command) {
    if (command.committed) return;
    command.move = brake(context.bot, context.seconds);
    if (crouch && crouch_check_.may_crouch(context, point)) command.buttons |= button::kDuck;
}

void Footwork::go_round(const BotContext& context, V3 point, MoveCommand& command) {
    constexpr double kOneWay = 1.5;  // Seconds
    if (command.committed) return;
    const V3 aside = dodge(context, point), toward = (point - origin(context.bot)).level().unit();
    next_side_ = std::max(next_side_, side_since_ + kOneWay);
    const V3 heading = (aside + toward).unit();
    command.move = is_drop(context.bot, heading * 48, 2 * kStepHeight) ? V3{} : heading * kRunSpeed;
    command.buttons &= ~button::kDuck;
}

void Footwork::fight(const BotContext& context, const Engagement& fight, MoveCommand& command) {
    const Gun& held = fight.gun;
    if (command.committed) return;
    if (held.kind == GunKind::knife) {
        command.move = (fight.aim_point - origin(context.bot)).level().unit() * kRunSpeed;
        return;
    }
    const V3 closer = fight.ready ? closing_in(context, fight) : V3{};
    // Its route matters more than shots that would hardly tell.
    const bool running = command.move.length() > kWalkSpeed + 1 && closer.length() == 0;
    if (fight.role != Role::storm && fight.role != Role::suppress && running && held.kind != GunKind::automatic &&
        held.spread * fight.range > kHopeless)
        return;
    const V3 way = command.move.length() > 100 ? command.move.unit() : V3{};

    // A sniper steps aside while he works the bolt, and a gun that is as good on the run is never fired standing.
    const bool mobile = held.fires_on_the_run() || (held.kind == GunKind::bolt && fight.pausing);
    const bool standing = !mobile && fight.role != Role::storm && (fight.range > kStandRange || !fight.dodging);
    // Two in a row are one target, and the one behind has no clear shot: he steps aside first.
    if (fight.ready && standing && !mate_in_line(context, fight.aim_point) &&
        !hostage_in_line(context, fight.aim_point)) {
        stand(context, fight.aim_point, fight.range > kStandRange, command);
        return;
    }
    V3 heading = dodge(context, fight.aim_point);
    if (standing && fight.ready) next_side_ = std::max(next_side_, std::min(context.now + 0.1, side_since_ + 1));
    if (closer.length() > 0) {
        heading = (heading + closer).unit();
    } else if ((fight.role == Role::storm || !fight.ready) && fight.range > kPointBlank) {
        heading = (heading * kWeave + way).unit();
    }
    if (fight.charging || fight.pausing || held.fires_on_the_run()) {
        command.move = heading * kRunSpeed;
    } else if (held.steady_speed > kWalkSpeed && velocity(context.bot).level().length() <= held.steady_speed) {
        command.move = heading * (kWalkSpeed - 6);
    } else {
        command.move = brake(context.bot, context.seconds);
    }
}

}  // namespace cobot
