// Which enemy a bot takes on: it reacts to each a while after he comes into view, and picks among those.
#pragma once

#include "combat/aim/enemy_track.h"
#include "combat/bot_context.h"

namespace cobot {

class TargetChoice {
public:
    // Call after each look. Those in `fresh` have just come into view. `watching` is true if it was holding an angle.
    void observe(const BotContext& context, const VisibleEnemies& enemies, std::uint32_t fresh, bool watching);

    // Considers no enemy beyond `reach`.
    void choose(const BotContext& context, const VisibleEnemies& enemies, Angles view, float reach);

    // An enemy in view whom it has reacted to, or 0.
    int target() const { return target_; }

    // The enemy whom it aims at: its target, or one whom it has not yet noticed falling or hiding.
    int followed() const { return followed_; }

    // When it will have reacted to an enemy in view.
    double reacts_at(int slot) const { return reacts_at_[static_cast<std::size_t>(slot)]; }

    EnemyTrack& track(int slot) { return tracks_[static_cast<std::size_t>(slot)]; }
    const EnemyTrack& track(int slot) const { return tracks_[static_cast<std::size_t>(slot)]; }

private:
    int target_ = 0, followed_ = 0;
    double last_contact_ = game::kNever, lost_at_ = game::kNever;
    std::array<double, engine::kMaxSlots + 1> reacts_at_{};
    std::array<EnemyTrack, engine::kMaxSlots + 1> tracks_{};
};

}  // namespace cobot
