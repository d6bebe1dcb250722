#include "combat/aim/aim_style.h"

namespace cobot {
namespace {

constexpr float kMostStray = 3;  // Degrees by which an answer may widen the gap to the target
constexpr float kFreeGap = 10;   // Degrees; recoil alone can call for this much
constexpr float kArrived = 10;   // Units at the target

V3 head_of(const Glimpse& enemy) { return part_of(enemy.origin, enemy.ducking, BodyPart::head, {}); }

}  // namespace

void AimStyle::obey(const std::optional<wire::Aim>& aim, double sensed_at, double now) {
    if (!aim || !aim_ || aim->target != aim_->target) owed_until_ = 0;
    aim_ = aim;
    if (!aim) return;
    if (aim->fire) owed_until_ = sensed_at + kPatience;
    unanswered_since_ = now - sensed_at > kPatience ? sensed_at : kNoQuestion;
    wanted_ = Angles{aim->off_pitch, aim->off_yaw}.at_most(std::max(reported_.size() + kMostStray, kFreeGap));
}

void AimStyle::on_shot() {
    meter_.on_shot();
    owed_until_ = 0;
}

std::optional<wire::Duel> AimStyle::report(const BotContext& context, const TargetChoice& targets,
                                           const VisibleEnemies& enemies) {
    if (!aim_) return std::nullopt;
    ticked_at_ = context.now;
    const bool showing = targets.target() != 0 && (enemies.in_view() & bit(targets.target())) != 0;
    const int slot = showing ? targets.target() : nearest_to_crosshair(context.bot, enemies.in_view());
    const Glimpse enemy = targets.track(slot).perceived(context.skill, context.now, enemies.seen(slot).since);
    const auto duel = meter_.measure(context.bot, slot, head_of(enemy), enemy.velocity);
    if (duel) {
        reported_ = {duel->off_pitch, duel->off_yaw};
        unanswered_since_ = std::min(unanswered_since_, context.now);
    }
    return duel;
}

std::optional<bool> AimStyle::steer(const BotContext& context, const TargetChoice& targets, AimGoal& goal) const {
    const int target = targets.followed();
    if (!leads(target, context.now)) return std::nullopt;
    const Angles view{context.bot->v.v_angle[0], context.bot->v.v_angle[1]};
    // The game adds the recoil to a command's view, so a duel's angles hold it and a command's must not.
    const Angles pull = punch(context.bot) * -1;
    if (!answers(target, context.now)) {
        goal = {view, {}, Care::exact, pull, goal.zoom};
        return false;
    }
    const Glimpse enemy = targets.track(target).perceived(context.skill, context.now);
    const V3 moving = velocity(context.bot);
    const Bearing bearing(head_of(enemy) - eye(context.bot) - moving * context.seconds, enemy.velocity - moving);
    goal = {bearing.direction + wanted_, bearing.drift, Care::exact, pull, goal.zoom};
    // A teacher who turns and fires in one tick fires at the end of the turn, so the shot waits until the view is about
    // as near to the enemy as the answer asks.
    const float further = bearing.direction.to(view + bearing.drift * context.seconds).size() - wanted_.size();
    return (aim_->fire || context.now < owed_until_) && further * kDegree * bearing.range < kArrived;
}

}  // namespace cobot
