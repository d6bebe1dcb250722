// Counts every player's shots and hits in the same way, whoever moves him. No bot acts on any of it.
#pragma once

#include "senses/sight.h"

namespace cobot {

class ShotCounter {
public:
    // Call often: a hit is known by the health that its victim has lost since.
    void note_health(int slot) { health_[static_cast<std::size_t>(slot)] = engine::edict(slot)->v.health; }

    // The game announces a shot just after its bullets have landed. True if it hurt one of `enemies`.
    bool hit(int shooter, std::uint32_t enemies) {
        bool hurt = false;
        for_slots(enemies, [&](int slot) {
            const entvars_t& vars = engine::edict(slot)->v;
            hurt = hurt || (vars.health < health_[static_cast<std::size_t>(slot)] &&
                            vars.dmg_inflictor == engine::edict(shooter));
            note_health(slot);
        });
        return hurt;
    }

    static bool sees_any(int shooter, std::uint32_t enemies, const Smoke& smoke) {
        VisibleEnemies visible;
        return visible.look(View(engine::edict(shooter), smoke), enemies, SightCheck::search, engine::now) != 0;
    }

private:
    std::array<float, engine::kMaxSlots + 1> health_{};
};

}  // namespace cobot
