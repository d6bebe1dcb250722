#include "combat/target_choice.h"

namespace cobot {
namespace {

constexpr float kReactionScatter = 0.5F;  // Of the logarithm of the time beyond the least reaction
constexpr float kEdgeOfView = 53;         // Degrees
constexpr float kCentreOfView = 12;       // Degrees within which an enemy at a watched angle is expected
constexpr float kUnexpected = 0.6F;       // The share of Skill::surprise for one who is not
constexpr double kAlertSeconds = 3;       // After seeing an enemy, it expects more.

}  // namespace

void TargetChoice::observe(const BotContext& context, const VisibleEnemies& enemies, std::uint32_t fresh,
                           bool watching) {
    const Skill& skill = context.skill;
    for_slots(fresh, [&](int slot) {
        const Angles view{context.bot->v.v_angle[0], context.bot->v.v_angle[1]};
        const float aside = view.to(Angles::along(eye(context.player(slot)) - eye(context.bot))).size();
        const bool expected = context.now < last_contact_ + kAlertSeconds || (watching && aside < kCentreOfView);
        const float slower = skill.surprise * (aside / kEdgeOfView + (expected ? 0 : kUnexpected));
        const float beyond = (skill.reaction - kLeastReaction + slower) * context.random.log_normal(kReactionScatter);
        const float reaction = std::max({kLeastReaction + beyond, skill.tracking_delay, context.least_reaction});
        reacts_at_[static_cast<std::size_t>(slot)] = context.now + reaction;
    });
    for_slots(enemies.in_view(), [&](int slot) {
        track(slot).record(context.player(slot), enemies.seen(slot).part, context.now);
        if (context.now >= reacts_at(slot)) last_contact_ = context.now;
    });
}

void TargetChoice::choose(const BotContext& context, const VisibleEnemies& enemies, Angles view, float reach) {
    const auto reacted_to = [&](int slot) {
        return (enemies.in_view() & bit(slot)) != 0 && context.now >= reacts_at(slot);
    };
    target_ = 0;
    if (followed_ != 0 && !reacted_to(followed_)) {
        if (lost_at_ == game::kNever) lost_at_ = context.now;
        if (context.now < lost_at_ + context.skill.tracking_delay) return;
    }
    lost_at_ = game::kNever;
    float least = 1e9F;
    for_slots(enemies.in_view(), [&](int slot) {
        if (!reacted_to(slot)) return;
        const Glimpse enemy = track(slot).perceived(context.skill, context.now);
        const V3 offset = enemy.origin - origin(context.bot);
        if (offset.length() > reach) return;
        const Angles bearing = Angles::along(offset);
        // In degrees of turn: an enemy who is near, or faces this way, is worth turning further for.
        const float turned_away = std::min(std::abs(wrapped(enemy.facing - bearing.yaw - 180)), 60.0F);
        const float cost =
            view.to(bearing).size() + offset.length() / 60 + turned_away / 4 - (slot == followed_ ? 30 : 0);
        if (cost >= least) return;
        least = cost;
        target_ = slot;
    });
    followed_ = target_;
}

}  // namespace cobot
