// The scale of skill: what a bot at each point of it can do.
#pragma once

namespace cobot {

constexpr float kLeastReaction = 0.2F;  // Seconds. No level or setting goes below it.

// A level is a point from 0 to kBestHuman, or kInhuman.
constexpr int kBestHuman = 100, kInhuman = 101;

struct Skill {
    float reaction;        // Median seconds to react to an expected enemy near the crosshair, or to an order
    float surprise;        // Seconds more for one at the edge of the view; some of it too for one who is unexpected
    float tracking_delay;  // It aims by where the enemy was, and how he was moving, this many seconds ago.
    float anticipation;    // The share of his movement since then that it allows for
    float stroke_time;     // How long the hand's strokes and rests take, as a multiple of people's
    float stroke_error;    // How far its strokes miss, as a multiple of people's
    float misjudgement;    // Standard deviation, in degrees, of where it believes he is
    float settling;        // Seconds for which its first shots at an enemy go wide, while it walks them onto him
    float trigger_slack;   // Degrees by which it may know itself to be off him, and still fire
    float head_share;      // Of the enemies it takes on, those whose head it aims at
    float recoil_control;  // The share of a burst's climb that it pulls down
    float kick_control;    // The same for kicks that cannot be learned: sideways ones, and those from being hit
    float burst_spread;    // Units of spread at the target at which it ends a burst
    float dodging;         // The share of its fights in which it strafes, where a novice stands still
    float turn_speed;      // Degrees a second, at most
    float turn_force;      // Degrees a second, a second, at most
    float fight_interval;  // Seconds between its commands when a shot is near
};

// `offset` moves a human level along the scale, by at most 10 points either way.
Skill skill_at(int level, float offset = 0);

}  // namespace cobot
