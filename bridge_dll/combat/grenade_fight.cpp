#include "combat/grenade_fight.h"

namespace cobot {
namespace {

using wire::Item;

constexpr double kArmingSeconds = 1.3;  // To draw a grenade and pull its pin
constexpr double kReplan = 0.3, kLongestAim = 1, kReleaseSeconds = 0.1;
constexpr float kLeadSeconds = 0.8F;  // Half the fuse: he may well stop or turn.
constexpr float kBlastRange = 300;    // Within which a mate would be hurt
constexpr float kSlowEnough = 40;     // The thrower's speed is added to the grenade's.
constexpr float kOnTheMark = 3;       // Degrees

}  // namespace

void GrenadeFight::plan_throw(const BotContext& context, const TargetChoice& targets) {
    next_plan_ = context.now + kReplan;
    const Glimpse enemy = targets.track(targets.target()).perceived(context.skill, context.now);
    const V3 ahead = enemy.origin + enemy.velocity.level() * kLeadSeconds;
    const V3 point(trace_line(enemy.origin, ahead, trace::kIgnorePlayers, context.bot).vecEndPos);
    bool endangers_mate = false;
    for_slots(context.friendly_fire ? context.mates : 0, [&](int slot) {
        endangers_mate = endangers_mate || (origin(context.player(slot)) - point).length() < kBlastRange;
    });
    if (endangers_mate) return;
    GrenadeLineup lineup;
    lineup.search(context, {Item::hegrenade, point.wire()});
    throw_view_ = lineup.view();
    if (throw_view_) stand_until_ = context.now + kLongestAim;
}

bool GrenadeFight::step(const BotContext& context, const TargetChoice& targets, Angles view, MoveCommand& command) {
    if (context.hud.weapon != Item::hegrenade) {
        if (context.now >= next_draw_) {
            engine::client_command(context.bot, {"weapon_hegrenade"});
            next_draw_ = context.now + kReplan;
        }
        ready_at_ = context.now + kArmingSeconds;
        throw_view_.reset();
        return false;
    }
    if (context.now >= stand_until_ || command.committed) throw_view_.reset();
    const bool free = !throw_view_ && !command.committed && context.now >= std::max(ready_at_, next_plan_);
    if (free && targets.target() != 0) plan_throw(context, targets);
    if (!throw_view_) {
        command.buttons |= button::kAttack;
        return false;
    }
    command = {brake(context.bot, context.seconds), 0, throw_view_};
    const bool released = context.now < ready_at_;
    if (released) return true;
    if (view.to(*throw_view_).size() > kOnTheMark || velocity(context.bot).length() > kSlowEnough) {
        command.buttons = button::kAttack;
    } else {
        stand_until_ = context.now + kReleaseSeconds;
        ready_at_ = context.now + kArmingSeconds;
    }
    return true;
}

}  // namespace cobot
