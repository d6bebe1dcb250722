#include "combat/aim/attention.h"

#include "combat/scope.h"
#include "senses/duels.h"

namespace cobot {
namespace {

constexpr float kFlashSightRange = 1300;  // From farther off a flash does little.
constexpr float kCalledFlashLead = 0.8F;  // Seconds before a called flashbang bursts at which it turns away
constexpr float kBehind = 140;            // Degrees aside from a flashbang, with room for it to fly on
constexpr float kSoundRange = 900;        // A sound from farther off is not worth a glance.
constexpr float kRunning = 170;           // Units a second, from which it watches an angle only loosely
constexpr float kMateRange = 500, kOpenRange = 250;
constexpr float kLeastGlance = 15, kWidestGlance = 110;  // Degrees

// Median seconds between glances, and of one.
constexpr float kIdleGlancesEvery = 3, kWatchfulGlancesEvery = 8, kGlanceSeconds = 0.65F;
constexpr float kDwellSeconds = 0.9F;  // The median for which it stays on an angle, though ordered to another

// People carry the crosshair below head height: median degrees, and their scatter, and the share of it on an angle.
constexpr float kSag = 3, kSagScatter = 4, kWatchfulSag = 0.45F;

Bearing bearing_of(const BotContext& context, V3 point) {
    return {point - eye(context.bot) - velocity(context.bot) * context.seconds, velocity(context.bot) * -1};
}

bool clear_line(const BotContext& context, V3 point) {
    return trace_line(eye(context.bot), point, trace::kIgnorePlayers, context.bot).flFraction >= 1;
}

}  // namespace

void Attention::hear(const BotContext& context, V3 place) {
    if (sound_ || context.now < next_sound_ || (place - origin(context.bot)).length() > kSoundRange) return;
    sound_ = place.raised(53);
    sound_noticed_at_ = context.now + context.reaction();
}

void Attention::feel_damage(const BotContext& context, V3 from) {
    if (context.now < flinch_at_ + kFlinchSeconds) return;
    attacker_ = from;
    flinch_at_ = context.now + context.reaction();
}

void Attention::spot_flashbangs(const BotContext& context, const View& view, const std::vector<const edict_t*>& flying,
                                std::uint32_t called) {
    if (std::find(flying.begin(), flying.end(), flashbang_) == flying.end()) flashbang_ = nullptr;
    for (const edict_t* flashbang : flying) {
        const V3 point = origin(flashbang).raised(2);
        if ((flashbang_ != nullptr && flashbang_ != flashbang) || (point - view.eye()).length() > kFlashSightRange)
            continue;
        const int thrower = engine::slot_of(flashbang->v.owner);
        const std::uint32_t thrown_by = thrower != 0 ? bit(thrower) : 0;
        if ((thrown_by & (called | bit(context.slot))) != 0) {
            // It knows when this one will burst and roughly where, and was told so at least a reaction time ago.
            constexpr float kFuse = 1.5F;
            const auto left = static_cast<float>(flashbang->v.dmgtime - context.now);
            if (left > std::min(kCalledFlashLead, kFuse - context.reaction())) continue;
            const V3 onward = point + velocity(flashbang) * std::clamp(left + 0.1F, 0.0F, kCalledFlashLead);
            const TraceResult flight = trace_line(point, onward, trace::kIgnorePlayers, context.bot);
            flash_point_ = V3(flight.vecEndPos) + V3(flight.vecPlaneNormal) * 8;
            flashbang_ = clear_line(context, flash_point_) ? flashbang : nullptr;
            turn_away_at_ = context.now;
        } else if ((thrown_by & context.mates) != 0 && !clear_line(context, point)) {
            flashbang_ = nullptr;  // A mate's has gone round the corner.
        } else if (view.sees(point)) {
            if (flashbang_ == nullptr) turn_away_at_ = context.now + context.reaction();
            flashbang_ = flashbang;
            flash_point_ = point;
        }
    }
}

// Away from a flashbang, or towards an attacker.
std::optional<Angles> Attention::flinch(const BotContext& context, const LookOrders& orders, Angles view) const {
    const V3 from = eye(context.bot);
    if (dodging_flash(context.now)) {
        const float toward = Angles::along(flash_point_ - from).yaw, aside = wrapped(view.yaw - toward);
        return Angles{0, toward + std::copysign(std::max(kBehind, std::abs(aside)), aside)};
    }
    if (!hurt(context.now)) return std::nullopt;
    // An order to look roughly that way knows better than the damage display does.
    const V3 felt = attacker_ - from;
    if (orders.look && (*orders.look - from).unit().dot(felt.unit()) >= 0.8F) return std::nullopt;
    return Angles::along(felt);
}

// A mate nearby, or else a direction that is not a wall.
std::optional<V3> Attention::something_to_check(const BotContext& context, Angles usual) const {
    const V3 from = eye(context.bot);
    std::optional<V3> point;
    for_slots(context.random.chance(0.25F) ? context.mates : 0, [&](int slot) {
        const V3 offset = eye(context.player(slot)) - from;
        const float aside = std::abs(usual.to(Angles::along(offset)).yaw);
        if (offset.length() < kMateRange && offset.level().length() > 64 && aside > kLeastGlance &&
            aside < kWidestGlance)
            point = from + offset;
    });
    if (point && clear_line(context, *point)) return point;
    const float aside = std::min(kLeastGlance + 20 * context.random.log_normal(0.9F), kWidestGlance);
    const V3 way = Angles{0, usual.yaw + (context.random.chance(0.5F) ? aside : -aside)}.heading();
    if (!clear_line(context, from + way * kOpenRange)) return std::nullopt;
    return (from + way * 800).raised(30 * context.random.normal());
}

void Attention::consider_glance(const BotContext& context, const LookOrders& orders, Angles usual) {
    Random& random = context.random;
    std::optional<V3> point;
    if (sound_ && context.now >= sound_noticed_at_) {
        const bool elsewhere = std::abs(usual.to(Angles::along(*sound_ - eye(context.bot))).yaw) > 2 * kLeastGlance;
        if (elsewhere && context.now < sound_noticed_at_ + 1) point = sound_;
        next_sound_ = context.now + (point ? random.between(3, 6) : 0.5F);
        sound_.reset();
    }
    if (!point && context.now >= next_glance_) {
        if (next_glance_ > 0) point = something_to_check(context, usual);
        next_glance_ = context.now + 0.4;
    }
    if (!point) return;
    glance_point_ = *point;
    glance_until_ = context.now + kGlanceSeconds * random.log_normal(0.35F);
    next_glance_ = glance_until_ + (orders.look ? kWatchfulGlancesEvery : kIdleGlancesEvery) * random.log_normal(0.6F);
}

// A person does not leave an angle as soon as he has turned to it, unless he expects an enemy elsewhere.
std::optional<V3> Attention::watched_point(const BotContext& context, const LookOrders& orders) {
    constexpr float kSameAngle = 0.985F;  // The cosine of 10 degrees
    const V3 from = eye(context.bot);
    const bool same =
        watched_ && orders.look && (*watched_ - from).unit().dot((*orders.look - from).unit()) > kSameAngle;
    const bool passed = !watched_ || (*watched_ - from).length() < 100;
    if (!same && !passed && !orders.alert && context.now < dwell_until_) return watched_;
    if (!same && orders.look) dwell_until_ = context.now + kDwellSeconds * context.random.log_normal(0.5F);
    return watched_ = orders.look;
}

// True once it has stood facing one way for as long as a person would.
bool Attention::stares(const BotContext& context, Angles view) {
    constexpr float kSameWay = 4;  // Degrees
    const bool moved = std::abs(wrapped(view.yaw - stare_yaw_)) > kSameWay || velocity(context.bot).length() > 50;
    if (moved || context.now > stare_ends_ + 1) {
        stare_yaw_ = view.yaw;
        stare_ends_ = context.now + context.random.between(4, 7.5F);
    }
    return context.now > stare_ends_;
}

AimGoal Attention::goal(const BotContext& context, const LookOrders& orders, Angles view) {
    const float zoom = zoomed(context.bot) ? 0.5F : 1;
    if (const auto urgent = flinch(context, orders, view)) {
        glance_until_ = 0;
        resting_yaw_.reset();
        return {*urgent, {}, Care::fighting, {}, zoom};
    }
    const auto far_enough = [&](const std::optional<V3>& point, float least) {
        return point && (*point - eye(context.bot)).level().length() > least;
    };
    AimGoal goal{{0, resting_yaw_.value_or(view.yaw)}, {}, Care::casual, {}, zoom};
    resting_yaw_ = goal.mark.yaw;
    const std::optional<V3> watched = watched_point(context, orders);
    if (const bool ordered = far_enough(watched, 24); ordered || far_enough(orders.ahead, 48)) {
        const Bearing bearing = bearing_of(context, ordered ? *watched : *orders.ahead);
        const bool careful = ordered && (orders.alert || velocity(context.bot).length() < kRunning);
        goal = {bearing.direction, bearing.drift, careful ? Care::watchful : Care::casual, {}, zoom};
        resting_yaw_.reset();
    }
    if (context.now >= next_placement_) {
        placement_ = Angles{0.1F * context.random.normal(), 0.5F * context.random.normal()} * zoom;
        sag_ = next_placement_ > 0 ? 0.8F * sag_ + 0.6F * context.random.normal() : context.random.normal();
        next_placement_ = context.now + context.random.between(1, 3);
    }
    const float sag = (kSag + kSagScatter * sag_) *
                      std::min(0.6F + context.skill.stroke_error, 3 * context.skill.stroke_error) * zoom;
    const float watchful = orders.alert ? kWatchfulSag / 3 : kWatchfulSag;
    goal.mark = goal.mark + placement_ + Angles{goal.care == Care::watchful ? sag * watchful : sag, 0};
    if (stares(context, view)) {
        // It checks beside its angle, even with an enemy expected there.
        const float aside = placement_.yaw > 0 ? kLeastGlance / 2 : -kLeastGlance / 2;
        return {{goal.mark.pitch, stare_yaw_ + aside}, {}, Care::casual, {}, zoom};
    }
    if (orders.alert && orders.look) {
        glance_until_ = 0;
        return goal;
    }
    if (context.now >= glance_until_) consider_glance(context, orders, goal.mark);
    if (context.now >= glance_until_ || !far_enough(glance_point_, 48)) return goal;
    const Bearing bearing = bearing_of(context, glance_point_);
    return {bearing.direction + Angles{sag, 0}, bearing.drift, Care::casual, {}, zoom};
}

}  // namespace cobot
