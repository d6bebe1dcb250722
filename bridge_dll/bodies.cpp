#include "bodies.h"

#include <utility>

#include "bot.h"
#include "senses/duels.h"
#include "senses/hearing.h"
#include "senses/objects.h"
#include "senses/shot_counter.h"

namespace cobot {
namespace {

using wire::Team;

constexpr double kFreshContact = 1;       // Seconds with no enemy in a team's sight that make the next a first contact
constexpr double kSearchInterval = 0.15;  // Seconds between searches for flashbangs

template <class T>
using BySlot = std::array<T, engine::kMaxSlots + 1>;

}  // namespace

struct Bodies::Impl {
    explicit Impl(std::uint32_t first_seed) : seed(first_seed), hearing(first_seed) {}

    std::uint32_t seed;
    BySlot<std::unique_ptr<Bot>> bots;
    BySlot<double> due{};  // Kept apart from the bots so that an idle frame touches little memory
    std::uint32_t ours = 0, dummies = 0;
    FrameState shared;
    Hearing hearing;
    Objects objects;
    ShotCounter shot_counter;
    TruthObserver truth_observer;
    bool duelling = false;
    BySlot<std::vector<wire::Sighting>> sightings;  // Since the last tick, by sharers(), in the order of enemies' slots
    std::array<double, 3> last_contact{};           // By team
    double next_search = 0;
    int round = 0;

    Bot& bot(int slot) { return *bots[static_cast<std::size_t>(slot)]; }

    // A number for all who share what this bot sees: its team, or in a free-for-all only itself.
    static std::size_t sharers(int slot) {
        return static_cast<std::size_t>(game::state.mode.free_for_all ? slot
                                                                      : static_cast<int>(game::player(slot).team));
    }

    void list_living() {
        shared.living = {};
        shared.humans = 0;
        shared.ours = ours;
        for (int slot = 1; slot <= engine::max_slots(); ++slot) {
            if ((dummies & bit(slot)) != 0 || !game::alive(slot)) continue;
            shared.living[static_cast<std::size_t>(game::player(slot).team)] |= bit(slot);
            shot_counter.note_health(slot);
            if (game::player(slot).kind == wire::PlayerKind::human) shared.humans |= bit(slot);
        }
        shared.protection.update(shared.everyone());
    }

    void count_shot(int slot) {
        game::Player& shooter = game::player(slot);
        const std::uint32_t enemies = shared.enemies(slot);
        const bool hit = shot_counter.hit(slot, enemies);
        if (shared.play_settings.truth) truth_observer.on_shot(slot, hit);
        if (shooter.weapon == wire::Item::knife) return;
        shooter.fired_at = engine::now;
        const bool known = (ours & bit(slot)) != 0;  // Our bots have looked already.
        if (!hit && !(known ? bot(slot).sees_enemy() : ShotCounter::sees_any(slot, enemies, shared.smoke))) return;
        shooter.accuracy.shots += 1;
        shooter.accuracy.hits += hit ? 1 : 0;
    }

    void expire_smoke(double now) {
        if (std::exchange(round, game::state.round.number) != game::state.round.number) shared.smoke.clear();
        shared.smoke.expire(now);
    }

    // Records a bot's sightings for the next tick. True if this is a first contact for its team.
    bool note_seen(int observer, std::uint32_t enemies, double now) {
        std::vector<wire::Sighting>& known = sightings[sharers(observer)];
        for_slots(enemies, [&](int slot) {
            auto seen = std::find_if(known.begin(), known.end(), [&](const auto& it) { return it.slot >= slot; });
            if (seen == known.end() || seen->slot != slot) seen = known.emplace(seen);
            *seen = {slot, static_cast<float>(now), feet(engine::edict(slot)).wire(), game::player(slot).weapon,
                     seen->seen_by | bit(observer)};
        });
        if (game::state.mode.free_for_all) return false;  // There is nobody to tell.
        double& last = last_contact[static_cast<std::size_t>(game::player(observer).team)];
        return now - std::exchange(last, now) > kFreshContact;
    }

    // The view of one of our bots, alive or dead, and of all who share it.
    void describe(int viewer, wire::TeamView& view) {
        view.team = game::player(viewer).team;
        view.owner = game::state.mode.free_for_all ? viewer : 0;
        const std::uint32_t side = shared.everyone() & ~shared.enemies(viewer), living = side & ours;
        view.bodies.reserve(static_cast<std::size_t>(__builtin_popcount(living)));
        for_slots(living, [&](int slot) {
            bot(slot).notice_spawn(shared);
            due[static_cast<std::size_t>(slot)] = bot(slot).due();
            view.bodies.push_back(bot(slot).describe(shared));
            duelling = duelling || view.bodies.back().duel;
            if (auto hurt = bot(slot).take_hurt()) view.events.push_back(std::move(*hurt));
        });
        for_slots(side & ~ours, [&](int slot) {
            const game::Player& mate = game::player(slot);
            const V3 pos = feet(engine::edict(slot));
            bool heard_busy = false;
            for_slots(mate.busy() ? living : 0,
                      [&](int near) { heard_busy = heard_busy || (feet(engine::edict(near)) - pos).length() < 1000; });
            const wire::Bits state = (mate.has_bomb ? wire::state::has_bomb : 0U) | (mate.vip ? wire::state::vip : 0U) |
                                     (heard_busy ? wire::state::busy : 0U);
            view.mates.push_back({slot, pos.wire(), state});
        });
        for (const wire::Sighting& sighting : sightings[sharers(viewer)]) {
            if ((shared.enemies(viewer) & bit(sighting.slot)) != 0) view.sightings.push_back(sighting);
        }
        hearing.report(living, view);
        for (const wire::Sound& sound : view.sounds) {
            if (sound.kind == wire::SoundKind::bomb_beep || sound.kind == wire::SoundKind::hostage) continue;
            for_slots(sound.heard_by, [&](int slot) { bot(slot).hear(shared, V3(sound.pos)); });
        }
        objects.report(living, shared.smoke, view);
    }
};

Bodies::Bodies(std::uint32_t seed) : impl_(std::make_unique<Impl>(seed)) {}
Bodies::~Bodies() = default;

void Bodies::add(int slot, std::optional<int> level, bool dummy) {
    remove(slot);
    impl_->bots[static_cast<std::size_t>(slot)] = std::make_unique<Bot>(slot, level, dummy, impl_->seed);
    impl_->due[static_cast<std::size_t>(slot)] = 0;
    impl_->ours |= bit(slot);
    if (dummy) impl_->dummies |= bit(slot);
}

// The Bot itself stays until its slot is taken again: a plugin may kick it from inside its own command.
void Bodies::remove(int slot) {
    impl_->ours &= ~bit(slot);
    impl_->dummies &= ~bit(slot);
}

void Bodies::set_play_settings(const PlaySettings& play_settings) { impl_->shared.play_settings = play_settings; }

void Bodies::on_sound(const edict_t* source, std::string_view sample, float attenuation) {
    if (impl_->ours != 0) impl_->hearing.on_sound(source, sample, attenuation);
}

void Bodies::on_event(const edict_t* source, std::string_view name, const float* origin, int second_int,
                      bool first_bool, bool second_bool) {
    if (name == "events/createsmoke.sc") {
        if (second_int == 1 && origin != nullptr) impl_->shared.smoke.pop(V3(origin), engine::now);
    } else if (const int slot = engine::slot_of(source); slot != 0) {
        impl_->count_shot(slot);
        if (impl_->ours == 0) return;
        impl_->hearing.on_shot(source, name, first_bool, second_bool);
        if ((impl_->ours & bit(slot)) != 0) impl_->bot(slot).on_shot();
    }
}

bool Bodies::frame(double now) {
    Impl& impl = *impl_;
    bool counted = false, contact = false;
    for_slots(impl.ours, [&](int slot) {
        double& due = impl.due[static_cast<std::size_t>(slot)];
        if (now < due || !game::player(slot).ours()) return;
        if (!std::exchange(counted, true)) {
            impl.list_living();
            impl.expire_smoke(now);
            if (now >= impl.next_search) {
                find_flashbangs(impl.shared.flashbangs);
                impl.next_search = now + kSearchInterval;
            }
        }
        const std::uint32_t seen = impl.bot(slot).act(impl.shared);
        due = impl.bot(slot).due();
        if (seen != 0) contact = impl.note_seen(slot, seen, now) || contact;
    });
    return contact;
}

void Bodies::fill(wire::Tick& tick, double now) {
    Impl& impl = *impl_;
    tick.views.clear();
    impl.duelling = false;
    impl.list_living();
    if (impl.ours == 0) return;
    impl.objects.survey();
    impl.hearing.note_steps(impl.shared.everyone(), now);
    for (const Team team : {Team::t, Team::ct}) {
        bool described = false;
        for_slots(impl.ours & ~impl.dummies, [&](int slot) {
            if (game::player(slot).team != team || (described && !game::state.mode.free_for_all)) return;
            impl.describe(slot, tick.views.emplace_back());
            described = true;
        });
    }
    impl.hearing.clear();
    for (std::vector<wire::Sighting>& seen : impl.sightings) seen.clear();
}

bool Bodies::duelling() const { return impl_->duelling; }

void Bodies::fill(wire::Truth& truth) {
    FrameState& shared = impl_->shared;
    impl_->list_living();
    if (impl_->ours == 0) impl_->expire_smoke(engine::now);
    truth.commands = std::exchange(shared.truth.commands, {});
    truth.glances = std::exchange(shared.truth.glances, {});
    truth.players.clear();
    truth.smokes.clear();
    truth.blind = 0;
    for_slots(shared.everyone(), [&](int slot) {
        const edict_t* player = engine::edict(slot);
        const entvars_t& vars = player->v;
        truth.players.push_back({slot,
                                 feet(player).wire(),
                                 eye(player).z - feet(player).z,
                                 velocity(player).wire(),
                                 vars.v_angle[0],
                                 vars.v_angle[1],
                                 vars.fov,
                                 static_cast<int>(vars.health),
                                 game::player(slot).weapon,
                                 vars.button,
                                 0,
                                 0,
                                 {}});
        impl_->truth_observer.watch(truth.players.back(), shared.enemies(slot), shared.smoke);
        if (blinded(slot)) truth.blind |= bit(slot);
    });
    for (const Smoke::Cloud& cloud : shared.smoke.clouds()) truth.smokes.push_back(cloud.middle.wire());
}

void Bodies::obey(wire::Order&& order, double sensed_at) {
    if (order.slot > 0 && (impl_->ours & bit(order.slot)) != 0)
        impl_->bot(order.slot).obey(std::move(order), sensed_at);
}

}  // namespace cobot
