#include "combat/gunfight.h"

namespace cobot {
namespace {

using wire::Role;

constexpr float kHeadRadius = 3.5F, kChestRadius = 9, kEdgeRadius = 4;
constexpr float kSlashRange = 62, kStabRange = 46, kLungeRange = 250;
constexpr float kPointBlank = 180;      // Nearer than this, every shot is worth taking
constexpr float kHopeless = 11;         // Units of spread, for a gun that fires slowly
constexpr double kWatchSeconds = 0.6;   // On the place where an enemy went out of sight
constexpr double kCoverSeconds = 1.2;   // The same for a suppressor, who keeps firing at it
constexpr float kBurstSpread = 17;      // Units of spread at which a burst ends
constexpr float kPatientRange = 900;    // The farther off, the more of a pistol's rest is taken
constexpr float kBodySpread = 30;       // Units of spread from which the body is the better mark
constexpr float kShortestDodge = 0.3F;  // Seconds
constexpr float kLongestDodge = 0.55F;  // Seconds
constexpr float kStandRange = 250;      // With no role, it stands its ground beyond this
constexpr float kChargeRange = 650;     // A stormer stops for nothing until he is this near
constexpr float kWeave = 0.6F;          // A stormer's sideways speed, as a share of its forward speed
constexpr float kSpeedSlack = 15;       // What friction takes off before the shot
constexpr float kHipRange = 300;        // Nearer than this, it fires before it has stopped
constexpr float kBurstSlack = 6;        // Units
constexpr float kSpreadSlack = 0.25F;   // The share of the spread by which the aim may be off

bool scoped(const Gun& held) { return held.kind == GunKind::bolt || held.kind == GunKind::scoped_automatic; }

// An automatic's spread grows with the cube of the shots fired without a rest, to about 3.5 times.
float spread(const Gun& held, int burst) {
    const auto shots = static_cast<float>(burst);
    return held.spread * (held.kind == GunKind::automatic ? std::min(1 + shots * shots * shots / 70, 3.5F) : 1);
}

}  // namespace

void Gunfight::choose(const BotContext& context, const VisibleEnemies& enemies, Angles view) {
    const int before = target_;
    float least = 1e9F;
    target_ = 0;
    for_slots(enemies.in_view(), [&](int slot) {
        if (context.now - enemies.seen(slot).since < context.skill.reaction) return;
        const edict_t* enemy = context.player(slot);
        const V3 offset = eye(enemy) - eye(context.bot);
        if (gun(weapon_).kind == GunKind::knife && offset.length() > kLungeRange) return;
        const Angles bearing = Angles::along(offset);
        // In degrees of turn: an enemy who is near, or faces this way, is worth turning further for.
        const float turned_away = std::min(std::abs(wrapped(enemy->v.angles[1] - bearing.yaw - 180)), 60.0F);
        const float cost = view.to(bearing).size() + offset.length() / 60 + turned_away / 4 - (slot == before ? 30 : 0);
        if (cost >= least) return;
        least = cost;
        target_ = slot;
    });
    if (target_ != 0 && target_ != before) {
        for_the_head_ = context.random.chance(context.skill.head_share);
        head_seen_ = game::kNever;
    }
    if (target_ == 0 && before != 0 && !context.alive(before)) watch_until_ = context.now + 0.25;
    covering_ = covering_ && (target_ != 0 || before == 0 || context.alive(before));
}

void Gunfight::on_shot(double now) {
    last_shot_ = now;
    ++burst_;
}

void Gunfight::check_gun(const BotContext& context) {
    const game::Player& player = context.hud;
    if (context.now - last_shot_ > gun(player.weapon).rest + 0.02 * burst_ || player.weapon != weapon_) burst_ = 0;
    weapon_ = player.weapon;
    clip_ = player.clip();
}

bool Gunfight::rested(const Gun& held, double now) const {
    if (burst_ == 0 || range_ < kPointBlank) return true;
    if (held.kind == GunKind::automatic) return burst_ < 2 || spread(held, burst_) * range_ < kBurstSpread;
    const float haste = held.kind == GunKind::pistol ? std::min(1.0F, 0.4F + range_ / kPatientRange) : 1;
    return now - last_shot_ >= held.rest * haste;
}

bool Gunfight::shot_near(double now) const {
    constexpr double kLead = 0.1;  // Seconds
    const Gun& held = gun(weapon_);
    return target_ != 0 && (rested(held, now) || now > last_shot_ + std::min(held.rest - kLead, 1.0));
}

bool Gunfight::covering(double now) const {
    return target_ == 0 && covering_ && fighting(now) && burst_ == 0 && clip_ >= gun(weapon_).clip / 2;
}

void Gunfight::aim(const BotContext& context, const VisibleEnemies& enemies, MoveCommand& command) {
    const V3 from = eye(context.bot) + velocity(context.bot) * context.seconds;
    V3 closing = velocity(context.bot) * -1;
    if (target_ != 0) {
        const edict_t* enemy = context.player(target_);
        const Gun& held = gun(weapon_);
        BodyPart part = enemies.seen(target_).part;
        const bool body_will_do =
            !for_the_head_ || weapon_ == wire::Item::awp || spread(held, burst_) * range_ > kBodySpread;
        if (part == BodyPart::head && body_will_do &&
            trace_line(from, part_of(enemy, BodyPart::chest, from), trace::kIgnorePlayers | trace::kIgnoreGlass,
                       context.bot)
                    .flFraction >= 1) {
            part = BodyPart::chest;
        }
        // Following the head's own sway is dear, and only matters when a shot is near.
        const double stale = rested(held, context.now) && clip_ > 0 ? 0.03 : 0.2;
        if (part == BodyPart::head && context.now > head_seen_ + stale) {
            head_ = animated_head(enemy) - origin(enemy);
            head_seen_ = context.now;
        }
        aim_point_ = part == BodyPart::head ? origin(enemy) + head_ : part_of(enemy, part, from);
        aim_radius_ = part == BodyPart::head ? kHeadRadius : kEdgeRadius;
        if (part == BodyPart::chest) aim_radius_ = kChestRadius;
        closing = closing + velocity(enemy);
    }
    if (context.now > next_sway_) {
        sway_ = {context.random.around(context.skill.sway), context.random.around(context.skill.sway)};
        next_sway_ = context.now + context.random.between(0.2F, 0.5F);
    }
    range_ = (aim_point_ - from).length();
    const Angles bearing = Angles::along(aim_point_ - from);
    wanted_ = bearing + sway_ - recoil(context.bot, context.seconds) * context.skill.control;
    command.view = wanted_;
    command.drift = bearing.to(Angles::along(aim_point_ + closing * 0.01F - from)) * 100;
}

// A sideways direction with floor under it and no wall in it, changed every so often; zero if there is none.
V3 Gunfight::dodge(const BotContext& context) {
    constexpr float kRoom = 56;
    const V3 across = (aim_point_ - origin(context.bot)).level().unit().right();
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

void Gunfight::footwork(const BotContext& context, Role role, bool ready, MoveCommand& command) {
    const Gun& held = gun(weapon_);
    if (command.committed) return;
    if (held.kind == GunKind::knife) {
        command.move = (aim_point_ - origin(context.bot)).level().unit() * kRunSpeed;
        return;
    }
    // Something else is more pressing than shots that would hardly tell.
    if (role == Role::none && command.move.length() > kWalkSpeed + 1 && held.kind != GunKind::automatic &&
        held.spread * range_ > kHopeless) {
        return;
    }
    const V3 way = command.move.length() > 100 ? command.move.unit() : V3{};
    // It starts to stop this long before the next shot is due.
    const double braking = held.steady_speed > 100 ? 0.08 : 0.16;
    const bool pausing = !ready || (!rested(held, context.now) && context.now < last_shot_ + held.rest - braking);
    const bool steady_on_the_move = held.steady_speed > kWalkSpeed;

    // Two in a row are one target, and the one behind has no clear shot: he steps aside first.
    const bool standing = role == Role::suppress || (role == Role::none && range_ > kStandRange);
    if (ready && standing && !mate_in_line(context) && !hostage_in_line(context)) {
        command.move = brake(context.bot, context.seconds);
        if (crouch_check_.may_crouch(context, aim_point_)) command.buttons |= button::kDuck;
        return;
    }
    V3 heading = dodge(context);
    if (standing && ready) next_side_ = std::max(next_side_, std::min(context.now + 0.1, side_since_ + 1));
    if ((role == Role::storm || !ready) && range_ > kPointBlank) heading = (heading * kWeave + way).unit();
    if (charging_ || pausing || held.steady_speed > kRunSpeed) {
        command.move = heading * kRunSpeed;
    } else if (steady_on_the_move && velocity(context.bot).level().length() <= held.steady_speed) {
        command.move = heading * (kWalkSpeed - 6);
    } else {
        command.move = brake(context.bot, context.seconds);
    }
}

void Gunfight::engage(const BotContext& context, const VisibleEnemies& enemies, Role role, bool ready,
                      MoveCommand& command) {
    check_gun(context);
    if (target_ != 0) {
        covering_ = role == Role::suppress && gun(weapon_).kind == GunKind::automatic;
        last_fought_ = context.now;
        watch_until_ = context.now + (covering_ ? kCoverSeconds : kWatchSeconds);
    }
    if (!fighting(context.now) || (command.view && on_ladder(context.bot) && target_ == 0)) return;
    aim(context, enemies, command);
    charging_ = role == Role::storm && range_ > kChargeRange && !scoped(gun(weapon_));
    command.buttons &= ~(button::kAttack | button::kUse);
    if (target_ != 0) {
        footwork(context, role, ready, command);
    } else if (role != Role::storm && ready && !command.committed) {
        command.move = brake(context.bot, context.seconds);
        if (covering_ && crouch_check_.may_crouch(context, aim_point_)) command.buttons |= button::kDuck;
    }
}

// Bullets pass through bodies, so someone just behind the enemy is in the line too.
bool Gunfight::in_line(const BotContext& context, V3 soles, float height) const {
    const V3 from = eye(context.bot), line = (aim_point_ - from).unit();
    const float along = (soles.raised(height / 2) - from).dot(line);
    const V3 off = soles.raised(height / 2) - from - line * along;
    const float margin = 6 + along * 0.02F;
    return along > 0 && along < range_ + 100 && off.level().length() < 16 + margin &&
           std::abs(off.z) < height / 2 + margin;
}

bool Gunfight::mate_in_line(const BotContext& context) const {
    bool found = false;
    for_slots(context.mates, [&](int slot) {
        const edict_t* mate = context.player(slot);
        found = found || in_line(context, feet(mate), ducking(mate) ? 46 : 66);
    });
    return found;
}

bool Gunfight::hostage_in_line(const BotContext& context) const {
    const auto& hostages = context.hostages;
    return std::any_of(hostages.begin(), hostages.end(), [&](const game::Radar::Hostage& hostage) {
        return (V3(hostage.pos) - eye(context.bot)).length() < range_ && in_line(context, V3(hostage.pos), 56);
    });
}

bool Gunfight::free_to_fire(const BotContext& context) const {
    const Gun& held = gun(weapon_);
    if (context.friendly_fire && mate_in_line(context)) return false;
    if (held.kind == GunKind::pistol && (context.bot->v.button & button::kAttack) != 0) return false;
    const bool slow = velocity(context.bot).level().length() <= held.steady_speed + kSpeedSlack;
    const bool steady = on_ground(context.bot) && (slow || charging_);
    return steady || range_ <= kHipRange || context.bot->v.waterlevel >= 2 || on_ladder(context.bot);
}

int Gunfight::trigger(const BotContext& context, const VisibleEnemies& enemies, Angles view, std::optional<bool> pull) {
    const Gun& held = gun(weapon_);
    if (!fighting(context.now) || held.kind == GunKind::none) return 0;
    // Covering fire must not catch a returning enemy before the bot could have reacted to him.
    const bool nobody_new = enemies.in_view() == 0 && context.now >= enemies.last_glance() + context.skill.reaction;
    if (target_ == 0 && !(covering(context.now) && nobody_new)) return 0;

    const float miss = view.to(wanted_).size() * kDegree * range_;
    if (held.kind == GunKind::knife) {
        if (range_ > kSlashRange || miss > 20) return 0;
        return range_ < kStabRange ? button::kAttack2 : button::kAttack;
    }
    if (scoped(held) && range_ > kPointBlank && (context.bot->v.fov <= 0 || context.bot->v.fov >= 90)) {
        // After a shot the game zooms back in by itself.
        if (context.now < std::max(last_zoom_ + 0.35, last_shot_ + held.rest + 0.1)) return 0;
        last_zoom_ = context.now;
        return button::kAttack2;
    }
    if (!free_to_fire(context)) return 0;
    if (pull) return *pull ? button::kAttack : 0;
    if (!rested(held, context.now) || (target_ == 0 && hostage_in_line(context))) return 0;
    // Once a burst is under way, a near miss is better than a gap in it.
    const float slack = held.kind == GunKind::automatic && burst_ > 0 ? kBurstSlack : 0;
    return miss < aim_radius_ + slack + spread(held, burst_) * range_ * kSpreadSlack ? button::kAttack : 0;
}

}  // namespace cobot
