#include "senses/duels.h"

#include <utility>

namespace cobot {
namespace {

constexpr double kBurstPause = 0.5, kLongestRest = 10;  // Seconds
constexpr double kLongestGap = 0.5;                     // Between two ticks of one life

Angles view_of(const edict_t* player) { return {wrapped(player->v.v_angle[0]), player->v.v_angle[1]}; }

}  // namespace

std::uint32_t loaded_guns(int slot) {
    const auto& clips = game::player(slot).clips;
    std::uint32_t loaded = 0;
    for (std::size_t item = 0; item < clips.size(); ++item) loaded |= clips[item] > 0 ? 1U << item : 0;
    return loaded & static_cast<std::uint32_t>(engine::edict(slot)->v.weapons);
}

Bearing::Bearing(V3 offset, V3 relative_velocity) : direction(Angles::along(offset)), range(offset.length()) {
    const float level = std::max(offset.level().length(), 1.0F), outward = offset.level().dot(relative_velocity) / level;
    drift.pitch = (offset.z * outward - level * relative_velocity.z) / (level * level + offset.z * offset.z) / kDegree;
    drift.yaw = -offset.right().dot(relative_velocity) / (level * level) / kDegree;
}

int nearest_to_crosshair(const edict_t* player, std::uint32_t among) {
    int nearest = 0;
    float least = 1e9F;
    for_slots(among, [&](int slot) {
        const float off = view_of(player).to(Angles::along(eye(engine::edict(slot)) - eye(player))).size();
        if (off >= least) return;
        least = off;
        nearest = slot;
    });
    return nearest;
}

void DuelMeter::on_shot() {
    burst_ = engine::now - std::exchange(last_shot_, engine::now) > kBurstPause ? 1 : burst_ + 1;
}

std::optional<wire::Duel> DuelMeter::measure(const edict_t* player, int target, V3 head, V3 head_velocity) {
    const Angles view = view_of(player), before = std::exchange(view_, view);
    const double gap = engine::now - std::exchange(measured_, engine::now), rest = engine::now - last_shot_;
    if (target == 0) return std::nullopt;

    const Bearing bearing(head - eye(player), head_velocity - velocity(player));
    const Angles off = bearing.direction.to(view);
    const Angles turn = gap > 0 && gap < kLongestGap ? before.to(view) * static_cast<float>(1 / gap) : Angles{};
    wire::Duel duel;
    duel.target = target;
    duel.range = bearing.range;
    duel.pitch = view.pitch;
    duel.off_pitch = off.pitch;
    duel.off_yaw = off.yaw;
    duel.turn_pitch = turn.pitch;
    duel.turn_yaw = turn.yaw;
    duel.drift_pitch = bearing.drift.pitch;
    duel.drift_yaw = bearing.drift.yaw;
    duel.kick_pitch = player->v.punchangle[0];
    duel.kick_yaw = player->v.punchangle[1];
    duel.speed = velocity(player).level().length();
    duel.rest = static_cast<float>(std::min(rest, kLongestRest));
    duel.burst = rest > kBurstPause ? 0 : burst_;
    duel.weapons = static_cast<wire::Bits>(player->v.weapons);
    duel.loaded = loaded_guns(engine::slot_of(player));
    // A human's client sets his view, and one number that is not finite would spoil the whole message.
    return wire::valid(duel) ? std::optional(duel) : std::nullopt;
}

void TruthObserver::on_shot(int slot, bool hit) {
    at(slot).meter.on_shot();
    at(slot).shots += 1;
    at(slot).hits += hit ? 1 : 0;
}

void TruthObserver::watch(wire::TruePlayer& player, std::uint32_t opponents, const Smoke& smoke) {
    edict_t* body = engine::edict(player.slot);
    Watched& watched = at(player.slot);
    if (engine::now - watched.sampled > kLongestGap) watched = {};
    watched.sampled = engine::now;
    watched.enemies.keep_only(opponents);
    watched.enemies.look(View(body, smoke), opponents, SightCheck::survey, engine::now);
    player.shots = std::exchange(watched.shots, 0);
    player.hits = std::exchange(watched.hits, 0);
    const int target = nearest_to_crosshair(body, watched.enemies.in_view());
    const edict_t* enemy = engine::edict(target);
    player.duel = watched.meter.measure(body, target, part_of(enemy, BodyPart::head, {}), velocity(enemy));
}

}  // namespace cobot
