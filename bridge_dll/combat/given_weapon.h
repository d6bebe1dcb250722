// The weapon that a plugin wants a bot to fight with: in GunGame, the one that it was last given.
#pragma once

#include "combat/guns.h"

namespace cobot {

// For one life.
class GivenWeapon {
public:
    // Call before each command. True if its gun has just been swapped for another after a kill, as in GunGame.
    bool watch(const game::Player& hud, std::uint32_t carried, double now);

    // It has bought or dropped something, so the next change is its own doing.
    void note_trade(double now) { traded_at_ = now; }

    // The weapons to fight with in GunGame: that one and the knife or, while it has nothing left to fire, all.
    std::uint32_t usable(const game::Player& hud) const;

    wire::Item item() const { return given_; }

private:
    wire::Item given_ = wire::Item::none;
    std::uint32_t carried_ = 0;
    int kills_ = -1;
    double born_at_ = 0, killed_at_ = game::kNever, traded_at_ = game::kNever;
    double lost_at_ = game::kNever, given_at_ = game::kNever;
};

}  // namespace cobot
