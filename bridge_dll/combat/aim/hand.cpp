#include "combat/aim/hand.h"

namespace cobot {
namespace {

// How the hand works at each degree of Care. HandShape's numbers are averages over all of a player's play; these
// spread them over its parts, and were fitted with the constants below, as docs/bridge.md describes.
struct Manner {
    float reach;        // The share of the gap in yaw that a stroke covers, on average
    float pitch_reach;  // The same for pitch, which people are slower to put right
    float tolerance;    // Degrees of gap that are hardly worth a stroke
    float error;        // Standard deviation of a stroke's length, as a multiple of HandShape::miss
    float veer;         // The same, across its direction
    float slowness;     // Of strokes, as a multiple of HandShape's
    float adjustment;   // As a multiple of HandShape's
    float rest_chance;  // After a stroke that should end near a mark that is still
    float rest;         // As a multiple of HandShape's
    float overlap;      // With no rest, the next stroke begins when about this share of the last is left.
    float pursuit;      // The share of the mark's drift that is followed smoothly, between strokes
};

// clang-format off
constexpr std::array<Manner, 4> kManners{{
    // reach pitch  toler  error  veer   slow   adjust chance rest   overlap pursuit
    {0.60F, 0.83F, 1.28F, 0.90F, 0.12F, 0.74F, 1.27F, 0.34F, 1.46F, 0.41F, 0.84F},  // casual
    {0.78F, 0.50F, 0.76F, 0.42F, 0.08F, 1.39F, 0.18F, 0.72F, 1.16F, 0.34F, 0.55F},  // watchful
    {0.96F, 0.90F, 0.00F, 0.40F, 0.12F, 0.79F, 0.16F, 0.03F, 0.49F, 0.48F, 0.85F},  // fighting
    {1.00F, 1.00F, 0.00F, 0.00F, 0.00F, 0.90F, 0.00F, 0.00F, 0.00F, 0.45F, 1.00F},  // exact
}};
// clang-format on

constexpr float kRestlessness = 0.84F;  // How far a mood scales the adjustments, as a logarithm
constexpr float kCalm = 0.47F;          // The same for the rests, the other way
constexpr float kHaste = 0.41F;         // The same for the strokes' speed
constexpr float kPersistence = 0.63F;   // The chance that an adjustment goes the way of the last stroke
constexpr float kSkewScatter = 0.56F, kPitchSkewScatter = 0.13F;  // Standard deviations of Stroke::skew
constexpr float kRoughness = 0.32F;      // Standard deviation of the hand's speed from moment to moment, as a share
constexpr float kSideRoughness = 0.03F;  // The same across its path
constexpr float kTilt = 0.01F;  // Standard deviation of the pitch that comes with a degree of yaw, as the arm swings
constexpr float kAdjustmentScatter = 0.89F;  // As a multiple of HandShape's, which includes the moods'
constexpr float kMoodyRests = 0.26F;         // How far a mood scales the chance of a rest
constexpr float kRestScatter = 0.89F;        // As a multiple of HandShape's
constexpr float kRestingDrift = 30.0F;       // Degrees a second of drift at which rests become rare
constexpr float kRestingGap = 61.0F;         // The same for the degrees that a stroke leaves to go
constexpr float kLargestAdjustment = 6.0F;
constexpr float kPursuitLag = 0.03F, kPullLag = 0.03F;  // Seconds

// A minimum-jerk stroke's peak speed and acceleration, for one degree in one second.
constexpr float kPeakSpeed = 1.875F, kPeakForce = 5.77F;

const Manner& manner_of(const AimGoal& goal) { return kManners[static_cast<std::size_t>(goal.care)]; }

// Skill sharpens a fight's aim. It does little to how a player looks about, and a perfect hand has no error at all.
float sloppiness_of(const AimGoal& goal, const Skill& skill) {
    if (goal.care == Care::exact) return 0;
    return goal.care == Care::fighting ? skill.stroke_error : std::min(4 * skill.stroke_error, 1.0F);
}

float minimum_jerk(float time, float skew) {
    const float warped = time + skew * time * (1 - time);
    return warped * warped * warped * (10 + warped * (6 * warped - 15));
}

// One step of a first-order lag.
Angles eased(Angles from, Angles to, float lag, float seconds) {
    return from + (to - from) * (seconds / (seconds + lag));
}

float within_pitch(float pitch) { return std::clamp(pitch, -ViewControl::kSteepest, ViewControl::kSteepest); }

}  // namespace

HandShape HandShape::plausible() const {
    return {std::clamp(flick_speed, 80.0F, 400.0F), std::clamp(flick_exponent, 0.6F, 1.1F),
            std::clamp(speed_scatter, 0.1F, 0.6F),  std::clamp(miss, 0.15F, 0.7F),
            std::clamp(rest, 0.03F, 0.4F),          std::clamp(rest_scatter, 0.3F, 1.3F),
            std::clamp(adjustment, 0.3F, 3.0F),     std::clamp(adjustment_scatter, 0.4F, 1.6F),
            std::clamp(pitch_share, 0.05F, 0.8F)};
}

Angles Hand::Stroke::covered() const {
    if (elapsed >= duration) return size;
    return {size.pitch * minimum_jerk(elapsed / duration, skew.pitch),
            size.yaw * minimum_jerk(elapsed / duration, skew.yaw)};
}

void Hand::set_view(Angles view) {
    control_.set(view);
    aim_ = mouse_ = control_.view();
    pull_ = pursuit_ = {};
    strokes_ = {};
    wait_ = 0;
}

// Players differ, and one player is fidgety at one time and calm at another.
void Hand::change_mood(Random& random) {
    if (mouse_step_ == 0) mouse_step_ = random.between(0.02F, 0.06F);
    restlessness_ = 0.6F * restlessness_ + 0.8F * random.normal();
    haste_ = 0.8F * haste_ + 0.6F * random.normal();
    tilt_ = kTilt * random.normal();
    mood_seconds_ = random.between(1.5F, 4);
}

// A new mark cuts a rest short, and in a fight it does not wait for the present stroke either.
void Hand::notice_change(const AimGoal& goal, float seconds) {
    constexpr float kFightJump = 3, kCasualJump = 12;  // Degrees
    constexpr float kCasualDelay = 0.12F;              // Seconds
    const float jump = (last_goal_.mark + last_goal_.drift * seconds).to(goal.mark).size();
    if (goal.care >= Care::fighting) {
        if (last_goal_.care < Care::fighting || jump > kFightJump) wait_ = 0;
    } else if (jump > kCasualJump) {
        wait_ = std::min(wait_, kCasualDelay);
    }
    last_goal_ = goal;
}

// The small aimless part of every stroke, which is all that there is to one made on the mark.
Angles Hand::adjustment(const AimGoal& goal, Random& random) const {
    const float usual = shape_.adjustment * manner_of(goal).adjustment * std::exp(kRestlessness * restlessness_);
    const float scatter = shape_.adjustment_scatter * (goal.care == Care::fighting ? 0.5F : kAdjustmentScatter);
    const float size = std::min(usual * random.log_normal(scatter), kLargestAdjustment) * goal.zoom;
    const float pitch = std::clamp(random.normal() * shape_.pitch_share * 1.25F, -1.0F, 1.0F);
    const float onward = random.chance(kPersistence) ? strokes_[0].size.yaw : -strokes_[0].size.yaw;
    return Angles{pitch, std::copysign(std::sqrt(1 - pitch * pitch), onward)} * size;
}

float Hand::duration_of(float size, const AimGoal& goal, Random& random) const {
    constexpr float kFlickSize = 20, kLeastSize = 0.05F;  // Degrees
    size = std::max(size, kLeastSize);
    const float peak = shape_.flick_speed * std::pow(size / kFlickSize, shape_.flick_exponent) *
                       random.log_normal(shape_.speed_scatter) * std::exp(kHaste * haste_);
    return kPeakSpeed * size / peak * manner_of(goal).slowness;
}

void Hand::begin_stroke(const AimGoal& goal, const Skill& skill, Random& random, float seconds) {
    const Manner& manner = manner_of(goal);
    const float sloppiness = sloppiness_of(goal, skill);
    const auto imperfect = [&](float share) { return 1 - (1 - share) * std::min(sloppiness, 1.0F); };
    pursuit_share_ = imperfect(manner.pursuit);
    const Angles pursued = goal.drift * pursuit_share_;

    // The oldest stroke makes room, and what was left of it becomes part of the gap.
    std::rotate(strokes_.begin(), strokes_.end() - 1, strokes_.end());
    strokes_[0] = {strokes_[1].size, {}, 0, 0};
    Angles bound = aim_ + pursued * seconds + (pursuit_ - pursued) * (kPursuitLag * skill.stroke_time);
    for (const Stroke& stroke : strokes_) bound = bound + stroke.size - stroke.covered();
    Angles gap = bound.to(goal.mark);

    const float usual = duration_of(gap.size(), goal, random) * skill.stroke_time;
    gap = gap + (goal.drift - pursued) * usual * skill.anticipation;
    const float tolerance = manner.tolerance * sloppiness * goal.zoom;
    const float worth =
        tolerance > 0 ? 1 - tolerance * tolerance / (gap.size() * gap.size() + tolerance * tolerance) : 1;
    Angles size = Angles{gap.pitch * imperfect(manner.pitch_reach), gap.yaw * imperfect(manner.reach)} * worth;
    const float error = shape_.miss * sloppiness;
    const float along = random.normal() * error * manner.error, across = random.normal() * error * manner.veer;
    size = size * std::max(1 + along, 0.1F) + Angles{size.yaw, -size.pitch} * across +
           adjustment(goal, random) * sloppiness;
    size.pitch += size.yaw * tilt_ * manner.error * sloppiness;
    size.pitch = within_pitch(bound.pitch + size.pitch) - bound.pitch;

    // A wide turn takes long enough to stay within the turning limits.
    const float least =
        std::max(kPeakSpeed * size.size() / skill.turn_speed, std::sqrt(kPeakForce * size.size() / skill.turn_force));
    const float duration = skill.stroke_time > 0 ? std::max(usual, least) : 0;
    const auto skew = [&](float scatter) { return std::clamp(scatter * random.normal(), -0.9F, 0.9F); };
    strokes_[0] = {size, {skew(kPitchSkewScatter), skew(kSkewScatter)}, duration, 0};

    const float urgency = goal.drift.size() / kRestingDrift + (gap - size).size() / kRestingGap;
    resting_ = random.chance(manner.rest_chance * sloppiness * std::exp(-urgency - kMoodyRests * restlessness_));
    constexpr float kLongestRest = 2.5F;  // Seconds
    const float rest = shape_.rest * manner.rest * random.log_normal(shape_.rest_scatter * kRestScatter) *
                       std::exp(-kCalm * restlessness_);
    wait_ = resting_ ? duration + std::min(rest * skill.stroke_time, kLongestRest)
                     : duration * (1 - manner.overlap * random.between(0.3F, 1.7F));
}

void Hand::move(const AimGoal& goal, const Skill& skill, Random& random, float seconds) {
    if ((mood_seconds_ -= seconds) <= 0) change_mood(random);
    notice_change(goal, seconds);
    Angles jump;  // A stroke that takes no time, which ViewControl then makes as fast as the limits allow
    if (wait_ <= seconds / 2) {
        begin_stroke(goal, skill, random, seconds);
        if (strokes_[0].duration == 0) jump = strokes_[0].size;
    }
    wait_ -= seconds;

    const bool still = resting_ && strokes_[0].elapsed > strokes_[0].duration / 2;
    pursuit_ = eased(pursuit_, goal.drift * (still ? 0 : pursuit_share_), kPursuitLag * skill.stroke_time, seconds);
    Angles moved = pursuit_ * seconds;
    for (Stroke& stroke : strokes_) {
        const Angles before = stroke.covered();
        stroke.elapsed += seconds;
        moved = moved + stroke.covered() - before;
    }
    // Muscles add noise in proportion to their effort (Harris and Wolpert).
    const float along = kRoughness * random.around(1.7F), across = kSideRoughness * random.around(1.7F);
    const Angles noise = (moved * along + Angles{moved.yaw, -moved.pitch} * across) * sloppiness_of(goal, skill);
    moved = moved + noise.at_most(skill.turn_force * seconds * seconds / 6);
    aim_ = aim_ + moved + jump;
    aim_ = {within_pitch(aim_.pitch), wrapped(aim_.yaw)};
    const Angles pull_before = pull_;
    pull_ = eased(pull_, goal.pull, kPullLag * skill.stroke_time, seconds);

    // A mouse moves in whole steps, so the view is often exactly still on one axis or both.
    const float step = mouse_step_ * goal.zoom;
    const Angles wanted = mouse_.to(aim_ + pull_);
    const Angles stepped{std::nearbyint(wanted.pitch / step) * step, std::nearbyint(wanted.yaw / step) * step};
    mouse_ = {mouse_.pitch + stepped.pitch, wrapped(mouse_.yaw + stepped.yaw)};
    const Angles smooth = skill.stroke_time > 0 ? moved + pull_ - pull_before : moved;
    control_.turn(mouse_, smooth * (1 / seconds), skill, seconds);
}

}  // namespace cobot
