#include "motor/fighter.h"

namespace cobot {
namespace {

using wire::Role;

constexpr float kHeadRadius = 3.5F, kChestRadius = 9, kEdgeRadius = 4;
constexpr float kSlashRange = 62, kStabRange = 46, kLungeRange = 250;
constexpr float kPointBlank = 180;      // Nearer than this, every shot is worth taking
constexpr float kHopeless = 11;         // Units of spread, for a gun that fires slowly
constexpr double kWatchSeconds = 0.6;   // On the place where an enemy went out of sight
constexpr double kCoverSeconds = 1.2;   // The same for a suppressor, who keeps firing at it
constexpr float kBurstSpread = 17;      // Units of spread at which a burst ends
constexpr float kPatientRange = 900;    // The farther off, the more of a pistol's rest is taken
constexpr float kBodySpread = 30;       // Units of spread from which the body is the better mark
constexpr float kShortestDodge = 0.3F;  // Seconds
constexpr float kLongestDodge = 0.55F;  // Seconds
constexpr float kStandRange = 250;      // With no role, it stands its ground beyond this
constexpr float kChargeRange = 650;     // A stormer stops for nothing until he is this near
constexpr float kWeave = 0.6F;          // A stormer's sideways speed, as a share of its forward speed
constexpr float kSpeedSlack = 15;       // What friction takes off before the shot
constexpr float kHipRange = 300;        // Nearer than this, it fires before it has stopped
constexpr float kBurstSlack = 6;        // Units
constexpr float kSpreadSlack = 0.25F;   // The share of the spread by which the aim may be off

bool scoped(const Gun& held) { return held.action == Action::bolt || held.action == Action::scoped_automatic; }

// An automatic's spread grows with the cube of the shots fired without a rest, to about 3.5 times.
float spread(const Gun& held, int burst) {
    const auto shots = static_cast<float>(burst);
    return held.spread * (held.action == Action::automatic ? std::min(1 + shots * shots * shots / 70, 3.5F) : 1);
}

}  // namespace

void Fighter::choose(const Moment& moment, const Eyes& eyes, Angles view) {
    const int before = target_;
    float least = 1e9F;
    target_ = 0;
    for_slots(eyes.in_view(), [&](int slot) {
        if (engine::now - eyes.seen(slot).since < moment.skill.reaction) return;
        const edict_t* enemy = engine::edict(slot);
        const V3 offset = eye(enemy) - eye(moment.bot);
        if (gun(weapon_).action == Action::blade && offset.length() > kLungeRange) return;
        const Angles bearing = Angles::along(offset);
        // In degrees of turn: an enemy who is near, or faces this way, is worth turning further for.
        const float turned_away = std::min(std::abs(wrapped(enemy->v.angles[1] - bearing.yaw - 180)), 60.0F);
        const float cost = view.to(bearing).size() + offset.length() / 60 + turned_away / 4 - (slot == before ? 30 : 0);
        if (cost >= least) return;
        least = cost;
        target_ = slot;
    });
    if (target_ != 0 && target_ != before) {
        for_the_head_ = moment.dice.chance(moment.skill.head_share);
        head_seen_ = game::kNever;
    }
    if (target_ == 0 && before != 0 && !game::alive(before)) watch_until_ = engine::now + 0.25;
    covering_ = covering_ && (target_ != 0 || before == 0 || game::alive(before));
}

void Fighter::on_shot() {
    last_shot_ = engine::now;
    ++burst_;
}

void Fighter::check_gun(const Moment& moment) {
    const game::Player& player = game::player(moment.slot);
    if (engine::now - last_shot_ > gun(player.weapon).rest + 0.02 * burst_ || player.weapon != weapon_) burst_ = 0;
    weapon_ = player.weapon;
    clip_ = player.clip();
}

bool Fighter::rested(const Gun& held) const {
    if (burst_ == 0 || range_ < kPointBlank) return true;
    if (held.action == Action::automatic) return burst_ < 2 || spread(held, burst_) * range_ < kBurstSpread;
    const float haste = held.action == Action::pistol ? std::min(1.0F, 0.4F + range_ / kPatientRange) : 1;
    return engine::now - last_shot_ >= held.rest * haste;
}

bool Fighter::shot_near() const {
    constexpr double kLead = 0.1;  // Seconds
    const Gun& held = gun(weapon_);
    return target_ != 0 && (rested(held) || engine::now > last_shot_ + std::min(held.rest - kLead, 1.0));
}

bool Fighter::covering() const {
    return target_ == 0 && covering_ && fighting() && burst_ == 0 && clip_ >= gun(weapon_).clip / 2;
}

void Fighter::aim(const Moment& moment, const Eyes& eyes, Stride& stride) {
    const V3 from = eye(moment.bot) + velocity(moment.bot) * moment.seconds;
    V3 closing = velocity(moment.bot) * -1;
    if (target_ != 0) {
        const edict_t* enemy = engine::edict(target_);
        const Gun& held = gun(weapon_);
        Part part = eyes.seen(target_).part;
        const bool body_will_do =
            !for_the_head_ || weapon_ == wire::Item::awp || spread(held, burst_) * range_ > kBodySpread;
        if (part == Part::head && body_will_do &&
            trace_line(from, part_of(enemy, Part::chest, from), trace::kIgnorePlayers | trace::kIgnoreGlass, moment.bot)
                    .flFraction >= 1) {
            part = Part::chest;
        }
        // Following the head's own sway is dear, and only matters when a shot is near.
        const double stale = rested(held) && clip_ > 0 ? 0.03 : 0.2;
        if (part == Part::head && engine::now > head_seen_ + stale) {
            head_ = drawn_head(enemy) - origin(enemy);
            head_seen_ = engine::now;
        }
        mark_ = part == Part::head ? origin(enemy) + head_ : part_of(enemy, part, from);
        mark_radius_ = part == Part::head ? kHeadRadius : kEdgeRadius;
        if (part == Part::chest) mark_radius_ = kChestRadius;
        closing = closing + velocity(enemy);
    }
    if (engine::now > next_sway_) {
        sway_ = {moment.dice.around(moment.skill.sway), moment.dice.around(moment.skill.sway)};
        next_sway_ = engine::now + moment.dice.between(0.2F, 0.5F);
    }
    range_ = (mark_ - from).length();
    const Angles bearing = Angles::along(mark_ - from);
    wanted_ = bearing + sway_ - recoil(moment.bot, moment.seconds) * moment.skill.control;
    stride.view = wanted_;
    stride.drift = bearing.to(Angles::along(mark_ + closing * 0.01F - from)) * 100;
}

// A sideways direction with floor under it and no wall in it, changed every so often; zero if there is none.
V3 Fighter::dodge(const Moment& moment) {
    constexpr float kRoom = 56;
    const V3 across = (mark_ - origin(moment.bot)).level().unit().right();
    if (engine::now > next_side_) {
        const auto clear = [&](float side) {
            const V3 there = origin(moment.bot) + across * (side * kRoom);
            return trace_hull(origin(moment.bot), there, trace::kEverything, hull::kDucking, moment.bot).flFraction >=
                       1 &&
                   trace_line(there, there.raised(-70), trace::kIgnorePlayers, moment.bot).flFraction < 1;
        };
        const bool fresh = engine::now > next_side_ + 0.2;
        side_ = fresh ? std::copysign(1.0F, velocity(moment.bot).dot(across)) : -side_;
        room_ = clear(side_) || clear(side_ = -side_);
        side_since_ = engine::now;
        next_side_ = engine::now + moment.dice.between(kShortestDodge, kLongestDodge);
    }
    return room_ ? across * side_ : V3{};
}

void Fighter::footwork(const Moment& moment, Role role, bool ready, Stride& stride) {
    const Gun& held = gun(weapon_);
    if (stride.committed) return;
    if (held.action == Action::blade) {
        stride.move = (mark_ - origin(moment.bot)).level().unit() * kRunSpeed;
        return;
    }
    // Something else is more pressing than shots that would hardly tell.
    if (role == Role::none && stride.move.length() > kWalkSpeed + 1 && held.action != Action::automatic &&
        held.spread * range_ > kHopeless) {
        return;
    }
    const V3 way = stride.move.length() > 100 ? stride.move.unit() : V3{};
    // It starts to stop this long before the next shot is due.
    const double braking = held.steady_speed > 100 ? 0.08 : 0.16;
    const bool pausing = !ready || (!rested(held) && engine::now < last_shot_ + held.rest - braking);
    const bool steady_on_the_move = held.steady_speed > kWalkSpeed;

    // Two in a row are one target, and the one behind has no clear shot: he steps aside first.
    const bool standing = role == Role::suppress || (role == Role::none && range_ > kStandRange);
    if (ready && standing && !mate_in_line(moment) && !hostage_in_line(moment)) {
        stride.move = brake(moment.bot, moment.seconds);
        if (stance_.may_crouch(moment.bot, mark_)) stride.buttons |= button::kDuck;
        return;
    }
    V3 heading = dodge(moment);
    if (standing && ready) next_side_ = std::max(next_side_, std::min(engine::now + 0.1, side_since_ + 1));
    if ((role == Role::storm || !ready) && range_ > kPointBlank) heading = (heading * kWeave + way).unit();
    if (charging_ || pausing || held.steady_speed > kRunSpeed) {
        stride.move = heading * kRunSpeed;
    } else if (steady_on_the_move && velocity(moment.bot).level().length() <= held.steady_speed) {
        stride.move = heading * (kWalkSpeed - 6);
    } else {
        stride.move = brake(moment.bot, moment.seconds);
    }
}

void Fighter::engage(const Moment& moment, const Eyes& eyes, Role role, bool ready, Stride& stride) {
    check_gun(moment);
    if (target_ != 0) {
        covering_ = role == Role::suppress && gun(weapon_).action == Action::automatic;
        last_fought_ = engine::now;
        watch_until_ = engine::now + (covering_ ? kCoverSeconds : kWatchSeconds);
    }
    if (!fighting() || (stride.view && on_ladder(moment.bot) && target_ == 0)) return;
    aim(moment, eyes, stride);
    charging_ = role == Role::storm && range_ > kChargeRange && !scoped(gun(weapon_));
    stride.buttons &= ~(button::kAttack | button::kUse);
    if (target_ != 0) {
        footwork(moment, role, ready, stride);
    } else if (role != Role::storm && ready && !stride.committed) {
        stride.move = brake(moment.bot, moment.seconds);
        if (covering_ && stance_.may_crouch(moment.bot, mark_)) stride.buttons |= button::kDuck;
    }
}

// Bullets pass through bodies, so someone just behind the enemy is in the line too.
bool Fighter::in_line(const Moment& moment, V3 soles, float height) const {
    const V3 from = eye(moment.bot), line = (mark_ - from).unit();
    const float along = (soles.raised(height / 2) - from).dot(line);
    const V3 off = soles.raised(height / 2) - from - line * along;
    const float margin = 6 + along * 0.02F;
    return along > 0 && along < range_ + 100 && off.level().length() < 16 + margin &&
           std::abs(off.z) < height / 2 + margin;
}

bool Fighter::mate_in_line(const Moment& moment) const {
    bool found = false;
    for_slots(moment.mates, [&](int slot) {
        const edict_t* mate = engine::edict(slot);
        found = found || in_line(moment, feet(mate), ducking(mate) ? 46 : 66);
    });
    return found;
}

bool Fighter::hostage_in_line(const Moment& moment) const {
    const auto& hostages = game::state.radar.hostages;
    return std::any_of(hostages.begin(), hostages.end(), [&](const game::Radar::Hostage& hostage) {
        return (V3(hostage.pos) - eye(moment.bot)).length() < range_ && in_line(moment, V3(hostage.pos), 56);
    });
}

bool Fighter::free_to_fire(const Moment& moment) const {
    const Gun& held = gun(weapon_);
    static engine::Cvar friendly_fire("mp_friendlyfire");
    if (friendly_fire.value() != 0 && mate_in_line(moment)) return false;
    if (held.action == Action::pistol && (moment.bot->v.button & button::kAttack) != 0) return false;
    const bool slow = velocity(moment.bot).level().length() <= held.steady_speed + kSpeedSlack;
    const bool steady = on_ground(moment.bot) && (slow || charging_);
    return steady || range_ <= kHipRange || moment.bot->v.waterlevel >= 2 || on_ladder(moment.bot);
}

int Fighter::trigger(const Moment& moment, const Eyes& eyes, Angles view, std::optional<bool> pull) {
    const Gun& held = gun(weapon_);
    if (!fighting() || held.action == Action::none) return 0;
    // Covering fire must not catch a returning enemy before the bot could have reacted to him.
    const bool nobody_new = eyes.in_view() == 0 && engine::now >= eyes.last_glance() + moment.skill.reaction;
    if (target_ == 0 && !(covering() && nobody_new)) return 0;

    const float miss = view.to(wanted_).size() * kDegree * range_;
    if (held.action == Action::blade) {
        if (range_ > kSlashRange || miss > 20) return 0;
        return range_ < kStabRange ? button::kAttack2 : button::kAttack;
    }
    if (scoped(held) && range_ > kPointBlank && (moment.bot->v.fov <= 0 || moment.bot->v.fov >= 90)) {
        // After a shot the game zooms back in by itself.
        if (engine::now < std::max(last_zoom_ + 0.35, last_shot_ + held.rest + 0.1)) return 0;
        last_zoom_ = engine::now;
        return button::kAttack2;
    }
    if (!free_to_fire(moment)) return 0;
    if (pull) return *pull ? button::kAttack : 0;
    if (!rested(held) || (target_ == 0 && hostage_in_line(moment))) return 0;
    // Once a burst is under way, a near miss is better than a gap in it.
    const float slack = held.action == Action::automatic && burst_ > 0 ? kBurstSlack : 0;
    return miss < mark_radius_ + slack + spread(held, burst_) * range_ * kSpreadSlack ? button::kAttack : 0;
}

}  // namespace cobot
