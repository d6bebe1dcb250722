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
    //           react  surpr  delay antic  time   error  misj   slack  head   recoil kick burst  speed force  interval
    {0,         {.620F, .400F, .30F, .30F, 1.20F, 1.40F, 2.60F, 3.60F, .00F, .15F, .0F, 100, 1090, 7900, .033F}},
    {10,        {.520F, .320F, .28F, .40F, 1.15F, 1.25F, 1.90F, 2.80F, .00F, .25F, .0F,  85, 1090, 7900, .033F}},  // beginner
    {30,        {.410F, .230F, .25F, .55F, 1.10F, 1.05F, 1.10F, 1.80F, .05F, .45F, .0F,  60, 1090, 7900, .033F}},  // easy
    {50,        {.330F, .160F, .22F, .70F, 1.04F, 0.85F, 0.60F, 1.10F, .12F, .65F, .1F,  42, 1090, 7900, .033F}},  // normal
    {70,        {.265F, .100F, .20F, .85F, 0.97F, 0.60F, 0.27F, 0.60F, .22F, .82F, .3F,  30, 1090, 7900, .033F}},  // hard
    {90,        {.215F, .045F, .20F, 1,    0.90F, 0.35F, 0.05F, 0.25F, .35F, .93F, .5F,  22, 1090, 7900, .033F}},  // expert
    {100,       {.208F, .030F, .20F, 1,    0.85F, 0.28F, 0.03F, 0.15F, .50F, .96F, .6F,  20, 1090, 7900, .033F}},
    {kInhuman,  {.200F, 0,     0,    1,    0,     0,     0.04F, 0,     1,    1,    1,  17,  895, 2980, .020F}},
}};
// clang-format on

constexpr std::array kColumns{
    &Skill::reaction,     &Skill::surprise,     &Skill::tracking_delay, &Skill::anticipation, &Skill::stroke_time,
    &Skill::stroke_error, &Skill::misjudgement, &Skill::trigger_slack,  &Skill::head_share,   &Skill::recoil_control,
    &Skill::kick_control, &Skill::burst_spread, &Skill::turn_speed,     &Skill::turn_force,   &Skill::fight_interval};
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
