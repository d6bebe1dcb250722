#include "combat/aim_style.h"

namespace cobot {
namespace {

constexpr float kGlideSeconds = 0.1F;  // A tick
constexpr float kMostStray = 3;        // Degrees by which an answer may widen the gap to the target
constexpr float kFreeGap = 10;         // Degrees; recoil alone can call for this much
constexpr float kArrived = 10;         // Units at the target

}  // namespace

void AimStyle::obey(const std::optional<wire::Aim>& aim, double sensed_at, double now) {
    if (!aim || !aim_ || aim->target != aim_->target) owed_until_ = 0;
    aim_ = aim;
    if (!aim) return;
    if (aim->fire) owed_until_ = sensed_at + kPatience;
    sensed_at_ = sensed_at;
    unanswered_since_ = now - sensed_at > kPatience ? sensed_at : kNoQuestion;
    from_ = reported_;
    to_ = Angles{aim->off_pitch, aim->off_yaw}.at_most(std::max(from_.size() + kMostStray, kFreeGap));
}

void AimStyle::on_shot() {
    meter_.on_shot();
    owed_until_ = 0;
}

std::optional<wire::Duel> AimStyle::report(const edict_t* bot, int target, std::uint32_t in_view, double now) {
    if (!aim_) return std::nullopt;
    ticked_at_ = now;
    const bool showing = target != 0 && (in_view & bit(target)) != 0;
    const auto duel = meter_.measure(bot, showing ? target : nearest_to_crosshair(bot, in_view));
    if (duel) {
        reported_ = {duel->off_pitch, duel->off_yaw};
        unanswered_since_ = std::min(unanswered_since_, now);
    }
    return duel;
}

std::optional<bool> AimStyle::steer(const BotContext& context, int target, MoveCommand& command) const {
    if (!leads(target, context.now)) return std::nullopt;
    const Angles view{context.bot->v.v_angle[0], context.bot->v.v_angle[1]};
    // The game adds the recoil to a command's view, so a duel's angles hold it and a command's must not.
    const Angles kick = punch(context.bot);
    if (!answers(target, context.now)) {
        command.view = view - kick;
        command.drift = {};
        return false;
    }
    const V3 moving = velocity(context.bot);
    const Bearing bearing(eye(context.bot) + moving * context.seconds, moving, context.player(target));
    const float done = std::min(static_cast<float>(context.now - sensed_at_) / kGlideSeconds, 1.0F);
    command.view = bearing.head + from_ + (to_ - from_) * done - kick;
    command.drift = bearing.drift + (to_ - from_) * (done < 1 ? 1 / kGlideSeconds : 0);
    // A teacher who turns and fires in one tick fires at the end of the turn.
    const Angles left = (view + bearing.drift * context.seconds).to(bearing.head + to_);
    return (aim_->fire || context.now < owed_until_) && left.size() * kDegree * bearing.range < kArrived;
}

}  // namespace cobot
