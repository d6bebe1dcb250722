#include "senses/hearing.h"

namespace cobot {
namespace {

using wire::SoundKind;

constexpr float kNearRange = 1100, kQuietShotRange = 1000, kLoudShotRange = 2000, kAwpRange = 8192;
constexpr float kErrorShare = 0.15F;  // Of the distance, on each level axis
constexpr float kSilentSpeed = 150;
constexpr double kStepSeconds = 0.3;
constexpr std::size_t kMostNoises = 64;

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace

void Hearing::add(SoundKind kind, const edict_t* source, float range) {
    const bool repeated = std::any_of(noises_.begin(), noises_.end(),
                                      [&](const Noise& noise) { return noise.source == source && noise.kind == kind; });
    if (source == nullptr || repeated || noises_.size() >= kMostNoises) return;
    const int slot = engine::slot_of(source);
    const wire::Team team = slot != 0 ? game::player(slot).team : wire::Team::none;
    noises_.push_back({kind, source, team, slot != 0 ? feet(source) : middle(source), range});
}

void Hearing::on_sound(const edict_t* source, std::string_view sample, float attenuation) {
    const float range = 1000 / std::max(attenuation, 0.1F);  // Where the engine has faded it to nothing
    if (has(sample, "c4_beep")) {
        add(SoundKind::bomb_beep, source, range);
    } else if (has(sample, "c4_plant")) {
        add(SoundKind::planting, source, range);
    } else if (has(sample, "c4_disarm.")) {
        add(SoundKind::defusing, source, range);
    } else if (has(sample, "hostage/hos")) {
        add(SoundKind::hostage, source, range);
    } else if (has(sample, "doors/")) {
        add(SoundKind::door, source, std::min(range, kNearRange));
    } else if (engine::slot_of(source) != 0 && (has(sample, "weapons/") || has(sample, "items/"))) {
        add(SoundKind::handling, source, std::min(range, kNearRange));
    }
}

void Hearing::on_shot(const edict_t* shooter, std::string_view event, bool first_bool, bool second_bool) {
    const bool quiet = has(event, "knife") || has(event, "tmp") || (has(event, "m4a1") && first_bool) ||
                       (has(event, "usp") && second_bool);
    const float loud = has(event, "awp") ? kAwpRange : kLoudShotRange;
    add(SoundKind::shot, shooter, quiet ? kQuietShotRange : loud);
}

void Hearing::note_steps(std::uint32_t players, double now) {
    static engine::Cvar footsteps("mp_footsteps", 1);
    if (footsteps.value() == 0) return;
    for_slots(players, [&](int slot) {
        const edict_t* player = engine::edict(slot);
        double& next = next_step_[static_cast<std::size_t>(slot)];
        if (now < next || velocity(player).length() <= kSilentSpeed) return;
        if (!on_ground(player) && !on_ladder(player)) return;
        next = now + kStepSeconds - 0.01;
        add(SoundKind::step, player, kNearRange);
    });
}

void Hearing::report(std::uint32_t listeners, wire::TeamView& view) {
    Random& random = random_[static_cast<std::size_t>(view.team)];
    for (const Noise& noise : noises_) {
        if (view.owner != 0 ? noise.source == engine::edict(view.owner) : noise.team == view.team) continue;
        wire::Bits heard_by = 0;
        float distance = noise.range;
        for_slots(listeners, [&](int slot) {
            const float away = (eye(engine::edict(slot)) - noise.pos).length();
            if (away < noise.range) heard_by |= bit(slot);
            distance = std::min(distance, away);
        });
        if (heard_by == 0) continue;
        // In whole steps, or the error would give the exact distance away.
        const float error = std::ceil(distance * kErrorShare / 25) * 25;
        const V3 off{random.around(error), random.around(error), random.around(error / 4)};
        view.sounds.push_back({noise.kind, (noise.pos + off).wire(), error, heard_by});
    }
}

}  // namespace cobot
