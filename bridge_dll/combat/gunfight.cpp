#include "combat/gunfight.h"

#include <utility>

#include "combat/scope.h"
#include "senses/duels.h"

namespace cobot {
namespace {

using wire::Role;

constexpr float kHeadRadius = 3.5F, kChestRadius = 9, kEdgeRadius = 4;
constexpr float kSlashRange = 62, kStabRange = 46, kLungeRange = 250;
constexpr double kWatchSeconds = 0.6;  // On the place where an enemy went out of sight
constexpr double kCoverSeconds = 1.2;  // The same for a suppressor, who keeps firing at it
constexpr float kPatientRange = 900;   // The farther off, the more of a pistol's rest is taken
constexpr float kBodySpread = 30;      // Units of spread from which the body is the better mark
constexpr float kChargeRange = 650;    // A stormer stops for nothing until he is this near
constexpr float kSpeedSlack = 15;      // What friction takes off before the shot
constexpr float kHipRange = 300;       // Nearer than this, it fires before it has stopped
constexpr float kBurstSlack = 6;       // Units
constexpr float kSpreadSlack = 0.25F;  // The share of the spread by which the aim may be off
constexpr float kScopeSeconds = 1.9F;  // To find the enemy in the scope, for each unit of Skill::stroke_error
constexpr float kHurtError = 1.2F;     // Degrees of misjudgement after being hit
constexpr float kBurstError = 0.11F;   // The same for each shot of a burst
constexpr float kWide = 64;            // Units beside the enemy at which an unsettled aim begins
constexpr int kWideBurst = 4;          // Shots after which it sees that they go wide, and stops to aim again
constexpr double kForgetSeconds = 3;
constexpr float kZoom = 0.5F;  // What a scope leaves of the errors of hand and eye

// An automatic's spread grows with the cube of the shots fired without a rest, to about 3.5 times.
float spread(const Gun& held, int burst) {
    const auto shots = static_cast<float>(burst);
    const float most = held.fires_on_the_run() ? 2 : 3.5F;
    return held.spread * (held.kind == GunKind::automatic ? std::min(1 + shots * shots * shots / 70, most) : 1);
}

// Whether a bullet would get to the point. Traces from both ends measure the cover between.
bool reaches(const BotContext& context, V3 point) {
    constexpr float kThinCover = 64;  // Units
    const int mode = trace::kIgnorePlayers | trace::kIgnoreGlass;
    const V3 from = eye(context.bot);
    const float open = trace_line(from, point, mode, context.bot).flFraction;
    if (open >= 1) return true;
    const TraceResult back = trace_line(point, from, mode, context.bot);
    const float thickness = (1 - open - back.flFraction) * (point - from).length();
    return gun(context.hud.weapon).pierces_walls() && back.fStartSolid == 0 && thickness <= kThinCover;
}

// The gun may be pointing well away from the point that it is meant to, so both lines count.
bool endangers_mate(const BotContext& context, Angles view, V3 point) {
    const V3 from = eye(context.bot), barrel = (view + recoil(context.bot, context.seconds)).forward();
    return mate_in_line(context, point) || mate_in_line(context, from + barrel * (point - from).length());
}

}  // namespace

void Gunfight::choose(const BotContext& context, const VisibleEnemies& enemies, Angles view) {
    const int before = targets_.followed();
    targets_.choose(context, enemies, view, gun(weapon_).kind == GunKind::knife ? kLungeRange : 1e9F);
    if (targets_.followed() == before) return;
    if (target() != 0) {
        for_the_head_ = context.random.chance(context.skill.head_share);
        head_checked_ = chest_checked_ = game::kNever;
        // An enemy who only ducked out of sight does not have to be found afresh.
        if (std::exchange(settling_on_, target()) != target() || context.now > last_fought_ + kForgetSeconds) {
            unsettled_ = context.skill.settling * context.random.log_normal(0.15F);
            dodging_ = context.random.chance(context.skill.dodging);
            wide_side_ = context.random.chance(0.5F) ? 1 : -1;
        }
    } else if (!context.alive(before)) {
        watch_until_ = context.now + 0.25;
        covering_ = false;
    }
}

void Gunfight::on_shot(double now) {
    last_shot_ = now;
    ++burst_;
}

void Gunfight::check_gun(const BotContext& context, const FightOrders& orders) {
    const Skill& skill = context.skill;
    if (context.now - last_shot_ > gun(context.hud.weapon).rest + 0.02 * burst_ || context.hud.weapon != weapon_)
        burst_ = 0;
    weapon_ = context.hud.weapon;
    clip_ = context.hud.clip();
    if (!zoomed(context.bot)) scope_clear_at_ = context.now + kScopeSeconds * skill.stroke_error;
    hurt_ = orders.hurt && skill.stroke_error > 0;
    if (burst_ > 0 || (targets_.followed() == 0 && !orders.fire_at)) return;
    burst_spread_ = skill.burst_spread * context.random.log_normal(0.4F * std::min(skill.stroke_error, 1.0F));
    recoil_control_ = skill.recoil_control * (1 + 0.25F * skill.stroke_error * context.random.normal());
}

// Whether the gun is fit for another shot. Under fire, a person keeps a burst going for longer.
bool Gunfight::rested(double now) const {
    const Gun& held = gun(weapon_);
    if (burst_ == 0 || range_ < kPointBlank) return true;
    if (unsettled_ > 0 && burst_ >= kWideBurst && held.kind == GunKind::automatic) return false;
    if (held.kind == GunKind::automatic)
        return burst_ < 2 || spread(held, burst_) * range_ < burst_spread_ * (hurt_ ? 1.5F : 1);
    const float haste = held.kind == GunKind::pistol ? std::min(1.0F, 0.4F + range_ / kPatientRange) : 1;
    return now - last_shot_ >= held.rest * haste;
}

bool Gunfight::shot_near(double now) const {
    constexpr double kLead = 0.1;  // Seconds
    return target() != 0 && (rested(now) || now > last_shot_ + std::min(gun(weapon_).rest - kLead, 1.0));
}

bool Gunfight::fires_blind(double now) const {
    if (target() != 0) return false;
    return ordered_to_fire_ || (covering_ && fighting(now) && burst_ == 0 && clip_ >= gun(weapon_).clip / 2);
}

// Moves the aim point to where it believes the enemy is, and gives his velocity.
V3 Gunfight::follow_enemy(const BotContext& context, V3 from) {
    constexpr double kRecheck = 0.09;  // Seconds
    EnemyTrack& track = targets_.track(targets_.followed());
    const bool wants_head =
        for_the_head_ && weapon_ != wire::Item::awp && spread(gun(weapon_), burst_) * range_ <= kBodySpread;
    // Following the head's sway is slow, and only matters when a shot is near.
    const double stale = (rested(context.now) && clip_ > 0 ? 0.03 : 0.2) + context.skill.tracking_delay;
    if (target() != 0 && (wants_head || !chest_shows_) && context.now > head_checked_ + stale) {
        track.find_head(context.player(target()));
        head_checked_ = context.now;
    }
    const Glimpse enemy = track.perceived(context.skill, context.now);
    BodyPart part = enemy.part;
    if (part == BodyPart::head && !wants_head) {
        if (context.now > chest_checked_ + kRecheck) {
            const V3 chest = part_of(enemy.origin, enemy.ducking, BodyPart::chest, from);
            chest_shows_ =
                trace_line(from, chest, trace::kIgnorePlayers | trace::kIgnoreGlass, context.bot).flFraction >= 1;
            chest_checked_ = context.now;
        }
        if (chest_shows_) part = BodyPart::chest;
    }
    aim_point_ = part == BodyPart::head ? enemy.origin + enemy.head : part_of(enemy.origin, enemy.ducking, part, from);
    aim_radius_ = part == BodyPart::head ? kHeadRadius : kEdgeRadius;
    if (part == BodyPart::chest) aim_radius_ = kChestRadius;
    if (target() != 0) shield_.look(context, target());
    if (const std::optional<V3> gap = shield_.offset()) {
        aim_point_ = enemy.origin + *gap;
        aim_radius_ = kHeadRadius;
    }
    if (unsettled_ > 0) {
        const float wide =
            std::min(kWide, 0.2F * range_) * std::sqrt(unsettled_ / std::max(context.skill.settling, unsettled_));
        if (gun(weapon_).kind != GunKind::knife)
            aim_point_ = aim_point_ + (aim_point_ - from).level().unit().right() * (wide_side_ * wide);
        unsettled_ -= context.seconds;
    }
    return enemy.velocity;
}

// Against the recoil that the next shot will have. A burst's climb can be learned; the other kicks cannot.
Angles Gunfight::recoil_pull(const BotContext& context) const {
    const auto until_shot = static_cast<float>(last_shot_ + gun(weapon_).cycle - context.now);
    const Angles kick = recoil(context.bot, std::max(until_shot, context.seconds));
    const float unlearned = context.skill.kick_control;
    return {-kick.pitch * (burst_ > 0 ? recoil_control_ : unlearned), -kick.yaw * unlearned};
}

AimGoal Gunfight::aim(const BotContext& context) {
    const V3 from = eye(context.bot) + velocity(context.bot) * context.seconds;
    const V3 moving = targets_.followed() != 0 ? follow_enemy(context, from) : V3{};
    if (context.now > next_misjudgement_) {
        // Being hit unsettles a person, and so does the shaking of his screen in a long burst.
        const float shaken = ((hurt_ ? kHurtError : 0) + kBurstError * static_cast<float>(std::min(burst_, 10))) *
                             (context.skill.stroke_error > 0 ? 1 : 0);
        misjudgement_ =
            Angles{context.random.normal() * 0.7F, context.random.normal()} * (context.skill.misjudgement + shaken);
        next_misjudgement_ = context.now + context.random.between(0.25F, 0.6F);
    }
    const Bearing bearing(aim_point_ - from, moving - velocity(context.bot));
    const float zoom = zoomed(context.bot) ? kZoom : 1;
    const AimGoal goal{bearing.direction + misjudgement_ * zoom, bearing.drift, Care::fighting, recoil_pull(context),
                       zoom};
    range_ = bearing.range;
    wanted_ = goal.mark + goal.pull;
    return goal;
}

std::optional<AimGoal> Gunfight::engage(const BotContext& context, const FightOrders& orders, MoveCommand& command) {
    check_gun(context, orders);
    const Gun& held = gun(weapon_);
    const bool following = targets_.followed() != 0;
    if (following) {
        covering_ = orders.role == Role::suppress && held.kind == GunKind::automatic;
        last_fought_ = context.now;
        watch_until_ = context.now + (covering_ ? kCoverSeconds : kWatchSeconds) - context.skill.tracking_delay;
    }
    // It keeps the last third of its clip for an enemy who shows himself.
    ordered_to_fire_ = orders.fire_at && !fighting(context.now) && orders.ready && !orders.occupied && !command.view &&
                       held.clip > 0 && 10 * clip_ >= 3 * held.clip && reaches(context, *orders.fire_at);
    if (ordered_to_fire_) {
        aim_point_ = *orders.fire_at;
        aim_radius_ = kChestRadius;
    } else if (!fighting(context.now) || (command.view && on_ladder(context.bot) && !following)) {
        return std::nullopt;
    }
    const AimGoal goal = aim(context);
    charging_ = following && orders.role == Role::storm && range_ > kChargeRange && !held.scoped();
    command.buttons &= ~(button::kAttack | button::kUse);
    if (following) {
        const double braking = held.steady_speed > 100 ? 0.08 : 0.16;  // Seconds before the next shot is due
        const bool pausing = !orders.ready || (!rested(context.now) && context.now < last_shot_ + held.rest - braking);
        footwork_.fight(context, {held, aim_point_, range_, orders.role, orders.ready, pausing, charging_, dodging_},
                        command);
        if (shield_.covered()) footwork_.go_round(context, aim_point_, command);
    } else if (ordered_to_fire_ || (orders.role != Role::storm && orders.ready)) {
        footwork_.stand(context, aim_point_, covering_ && !ordered_to_fire_, command);
    }
    return goal;
}

bool Gunfight::free_to_fire(const BotContext& context) const {
    const Gun& held = gun(weapon_);
    if (held.kind == GunKind::pistol && (context.bot->v.button & button::kAttack) != 0) return false;
    if (held.scoped() && range_ > kPointBlank && (!zoomed(context.bot) || context.now < scope_clear_at_)) return false;
    const bool slow = velocity(context.bot).level().length() <= held.steady_speed + kSpeedSlack;
    const bool steady = on_ground(context.bot) && (slow || charging_);
    return steady || range_ <= kHipRange || context.bot->v.waterlevel >= 2 || on_ladder(context.bot);
}

// Fire that is not aimed at a target must not catch an enemy before the bot could have reacted to him.
bool Gunfight::free_to_fire_blind(const BotContext& context, const VisibleEnemies& enemies) const {
    const bool lingering = targets_.followed() != 0;
    const float reaction = lingering ? std::max(kLeastReaction, context.least_reaction) : context.reaction();
    if (context.now < enemies.last_glance() + reaction) return false;
    if (!lingering && (!fires_blind(context.now) || enemies.in_view() != 0)) return false;
    return !hostage_in_line(context, aim_point_);
}

int Gunfight::trigger(const BotContext& context, const VisibleEnemies& enemies, Angles view,
                      std::optional<bool> style_fires) const {
    const Gun& held = gun(weapon_);
    if (held.kind == GunKind::none) return 0;
    if (target() == 0 && !free_to_fire_blind(context, enemies)) return 0;

    const float miss = view.to(wanted_).size() * kDegree * range_;
    if (held.kind == GunKind::knife) {
        if (range_ > kSlashRange || miss > 20) return 0;
        return range_ < kStabRange ? button::kAttack2 : button::kAttack;
    }
    if (!free_to_fire(context) || (target() != 0 && shield_.covered())) return 0;
    if ((context.friendly_fire || ordered_to_fire_) && endangers_mate(context, view, aim_point_)) return 0;
    if (style_fires) return *style_fires ? button::kAttack : 0;
    if (!rested(context.now)) return 0;
    // Once a burst is under way, a near miss is better than a gap in it.
    const bool bursting = held.kind == GunKind::automatic && burst_ > 0;
    const float haste = context.skill.trigger_slack * kDegree * range_ * (zoomed(context.bot) ? kZoom : 1);
    const float slack = bursting ? kBurstSlack + 4 * haste : haste;
    return miss < aim_radius_ + slack + spread(held, burst_) * range_ * kSpreadSlack ? button::kAttack : 0;
}

}  // namespace cobot
