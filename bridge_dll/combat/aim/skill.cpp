#include "combat/aim/skill.h"

#include <algorithm>
#include <array>

namespace cobot {
namespace {

struct Row {
    float level;
    Skill skill;
};

// The columns are Skill's fields, in order. The turning limits lie just under those of docs/fairness.md.
// benchmarks/levels.py measures each level against the one below.
// clang-format off
constexpr std::array<Row, 8> kRows{{
    //          react  surpr  delay antic time   error  misj   settle slack  head  recoil kick burst dodge speed force interval
    {0,        {.950F, .30F,  .26F, .70F, 1.20F, 0.70F, 0.70F, 8.00F, 1.20F, 0,    .70F, .20F, 30, 0,    1090, 7900, .034F}},
    {10,       {.800F, .25F,  .25F, .75F, 1.15F, 0.62F, 0.55F, 6.50F, 1.00F, 0,    .75F, .20F, 30, 0,    1090, 7900, .034F}},  // beginner
    {30,       {.570F, .19F,  .23F, .85F, 1.10F, 0.52F, 0.32F, 3.40F, 0.70F, .05F, .83F, .30F, 28, 0,    1090, 7900, .034F}},  // easy
    {50,       {.420F, .14F,  .21F, .90F, 1.04F, 0.44F, 0.18F, 1.55F, 0.50F, .15F, .88F, .40F, 26, .10F, 1090, 7900, .034F}},  // normal
    {70,       {.300F, .09F,  .20F, .95F, 0.97F, 0.35F, 0.10F, 0.40F, 0.35F, .28F, .91F, .45F, 26, .45F, 1090, 7900, .034F}},  // hard
    {90,       {.215F, .035F, .20F, 1,    0.88F, 0.28F, 0.04F, 0,     0.25F, .46F, .93F, .50F, 30, 1,    1090, 7900, .034F}},  // expert
    {100,      {.208F, .025F, .20F, 1,    0.85F, 0.22F, 0.03F, 0,     0.15F, .60F, .96F, .60F, 28, 1,    1090, 7900, .034F}},
    {kInhuman, {.200F, 0,     0,    1,    0,     0,     0.04F, 0,     0,     1,    1,    1,    17, 1,    895,  2980, .020F}},  // inhuman
}};
// clang-format on

constexpr std::array kColumns{&Skill::reaction,      &Skill::surprise,     &Skill::tracking_delay, &Skill::anticipation,
                              &Skill::stroke_time,   &Skill::stroke_error, &Skill::misjudgement,   &Skill::settling,
                              &Skill::trigger_slack, &Skill::head_share,   &Skill::recoil_control, &Skill::kick_control,
                              &Skill::burst_spread,  &Skill::dodging,      &Skill::turn_speed,     &Skill::turn_force,
                              &Skill::fight_interval};
static_assert(sizeof(Skill) == kColumns.size() * sizeof(float));

}  // namespace

Skill skill_at(int level, float offset) {
    constexpr float kLargestOffset = 10;
    if (level == kInhuman) return kRows.back().skill;
    const float point = std::clamp<float>(level + std::clamp(offset, -kLargestOffset, kLargestOffset), 0, kBestHuman);
    const auto* above =
        std::find_if(kRows.begin() + 1, kRows.end(), [&](const Row& row) { return row.level >= point; });
    const Row& below = *(above - 1);
    const float share = (point - below.level) / (above->level - below.level);
    Skill skill = below.skill;
    for (const auto column : kColumns) skill.*column += (above->skill.*column - skill.*column) * share;
    return skill;
}

}  // namespace cobot
