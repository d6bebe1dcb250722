// The five levels. The top one sits on the fairness limits, which nothing can raise.
#pragma once

#include <array>

namespace cobot {

constexpr float kLeastReaction = 0.2F;  // Seconds

struct Skill {
    float reaction;    // Seconds from a sight, a sound or an order to a change of aim or trigger
    float turn_speed;  // Degrees a second
    float turn_force;  // Degrees a second, a second
    float sway;        // Degrees by which the aim wanders off its mark
    float head_share;  // Of the enemies it takes on, those it aims at the head of
    float control;     // The share of recoil it pulls down
};

constexpr std::array<Skill, 5> kSkills{{
    {1.45F, 220, 700, 5.5F, 0.00F, 0.15F},           // beginner
    {0.88F, 320, 1050, 3.0F, 0.05F, 0.25F},          // easy
    {0.53F, 460, 1550, 1.5F, 0.15F, 0.35F},          // normal
    {0.32F, 700, 2300, 0.6F, 0.55F, 0.45F},          // hard
    {kLeastReaction, 895, 2980, 0.08F, 1.0F, 1.0F},  // expert: just under 900 and 3,000
}};

}  // namespace cobot
