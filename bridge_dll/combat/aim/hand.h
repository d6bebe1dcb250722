// The hand on the mouse: it moves the view towards a goal in separate strokes, with errors, corrections and rests.
//
// Source: Meyer, Abrams, Kornblum, Wright and Smith's submovements, each with Flash and Hogan's minimum-jerk shape.
// Ours may overlap, and ride on a smooth pursuit of a moving goal. Nothing here knows the engine.
#pragma once

#include <array>

#include "combat/aim/view_control.h"
#include "senses/random.h"

namespace cobot {

// The protocol's Hand record, which explains each field. The defaults are people's, from benchmarks/hand.py.
struct HandShape {
    float flick_speed = 191, flick_exponent = 0.94F, speed_scatter = 0.36F;
    float miss = 0.32F;
    float rest = 0.09F, rest_scatter = 0.92F;
    float adjustment = 1.36F, adjustment_scatter = 1.32F, pitch_share = 0.36F;

    // With each number kept within what a person could do.
    HandShape plausible() const;
};

// How much it matters to be on the mark.
enum class Care {
    casual,    // Looking where it is going, or glancing at something
    watchful,  // Holding an angle
    fighting,
    exact,  // A ladder, a throw or an aim style: the strokes end on the mark
};

struct AimGoal {
    Angles mark;
    Angles drift;  // How fast the mark moves, in degrees a second
    Care care = Care::casual;
    Angles pull;     // Against recoil. It is a learned movement, made on top of the strokes.
    float zoom = 1;  // A scope slows the mouse, and so shrinks the hand's unsteadiness, by this factor.
};

class Hand {
public:
    Angles view() const { return control_.view(); }

    // For when the game itself sets the view.
    void set_view(Angles view);

    void set_shape(const HandShape& shape) { shape_ = shape.plausible(); }

    // Moves the view for one command.
    void move(const AimGoal& goal, const Skill& skill, Random& random, float seconds);

private:
    struct Stroke {
        Angles size;
        Angles skew;  // Above 0, that axis moves early. Unequal skews curve the path.
        float duration = 0, elapsed = 0;

        Angles covered() const;
    };

    void notice_change(const AimGoal& goal, float seconds);
    void begin_stroke(const AimGoal& goal, const Skill& skill, Random& random, float seconds);
    Angles adjustment(const AimGoal& goal, Random& random) const;
    float duration_of(float size, const AimGoal& goal, Random& random) const;
    void change_mood(Random& random);

    HandShape shape_;
    ViewControl control_;
    std::array<Stroke, 3> strokes_{};  // Newest first
    Angles aim_;                       // Where the strokes and the pursuit have got to, without the pull
    Angles pull_, pursuit_;
    float pursuit_share_ = 0;
    Angles mouse_;  // The aim and the pull, rounded to the mouse's steps
    AimGoal last_goal_;
    float wait_ = 0;        // Seconds until the next stroke
    bool resting_ = false;  // Whether the hand stops once this stroke is done
    float tilt_ = 0;
    float mouse_step_ = 0;                                   // Degrees; it differs between players
    float restlessness_ = 0, haste_ = 0, mood_seconds_ = 0;  // The first two are standard normal, and change slowly.
};

}  // namespace cobot
