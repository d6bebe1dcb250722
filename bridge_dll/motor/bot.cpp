#include "motor/bot.h"

#include <utility>

namespace cobot {
namespace {

// Commands are most of what a bot costs the server, so it sends them only as often as its task needs.
constexpr double kFightInterval = 0.02, kUsualInterval = 0.05, kDeadInterval = 0.5;
constexpr double kAlertInterval = 0.025;  // Between looks for an enemy who may be about to show
constexpr double kFrameSlack = 0.002;     // So that a frame a little early is not missed
constexpr int kLongestCommand = 50;       // The engine halves a longer one and loses the odd millisecond.
constexpr double kLongestStall = 0.25;

constexpr double kFlinchSeconds = 0.8, kPatrolPause = 4;
constexpr std::size_t kMostPending = 32, kMostCommands = 2048, kMostGlances = 1024;

// The next multiple of `interval`, set off by slot so that the bots' work spreads over the frames.
double next_turn(double interval, int slot) {
    const double offset = 0.01 * slot;
    return offset + (std::floor((engine::now + kFrameSlack - offset) / interval) + 1) * interval - kFrameSlack;
}

}  // namespace

Bot::Bot(int slot, std::optional<int> level, bool dummy, std::uint32_t seed)
    : slot_(slot), edict_(engine::edict(slot)), level_(level), dummy_(dummy), dice_(seed, slot) {}

void Bot::obey(wire::Order&& order, double sensed_at) {
    if (!alive_ || dummy_ || orders_.size() >= kMostPending) return;
    life_.style.obey(order.aim, sensed_at);
    if (order.path) paths_.push_back({sensed_at, std::move(*order.path)});
    orders_.push_back({sensed_at, std::move(order)});
}

void Bot::on_shot() {
    life_.fighter.on_shot();
    life_.style.on_shot();
}

void Bot::notice_spawn(const Scene& scene) {
    const bool was_alive = std::exchange(alive_, game::alive(slot_));
    if (!alive_ || (was_alive && round_ == game::state.round.number)) return;
    if (std::exchange(team_, game::player(slot_).team) != game::player(slot_).team) opening_ = {};
    due_ = next_command_ = 0;
    life_ = {};
    hurt_.reset();
    orders_.clear();
    paths_.clear();
    round_ = game::state.round.number;
    damage_felt_ = game::player(slot_).damage.total;
    if (!scene.conduct.guided) life_.legs.follow(opening_, edict_);
}

void Bot::take_orders(const Scene& scene) {
    // A route ages as the bot moves on, so it waits only the least reaction time, whatever the level.
    for (; !paths_.empty() && engine::now >= paths_.front().sensed_at + kLeastReaction; paths_.pop_front()) {
        wire::Path& path = paths_.front().what;
        if (!life_.routed && path.waypoints.size() > 2) {
            opening_ = path;
            life_.routed = true;
        }
        life_.legs.follow(std::move(path), edict_);
    }
    for (; !orders_.empty() && engine::now >= orders_.front().sensed_at + skill_.reaction; orders_.pop_front()) {
        const wire::Order& order = orders_.front().what;
        life_.role = order.role;
        life_.pace = order.pace;
        life_.urgent = order.use && order.use->urgent;
        life_.look = order.look ? std::optional(V3(*order.look)) : std::nullopt;
        life_.hands.obey(order, edict_, scene.conduct.allowed);
    }
    if (scene.conduct.guided) return;
    life_.look.reset();
    life_.pace = wire::Pace::run;
    if (!life_.legs.arrived() || game::player(slot_).busy()) {
        life_.patrol_at = engine::now + kPatrolPause;
    } else if (engine::now > life_.patrol_at) {
        life_.legs.turn_back(edict_);
    }
}

void Bot::feel_pain() {
    constexpr float kFeltRange = 300, kFeltError = 20;  // The display shows a rough direction and no distance.
    const game::Damage& damage = game::player(slot_).damage;
    if (damage.total <= damage_felt_) return;
    const V3 offset = V3(damage.from) - origin(edict_);
    const V3 point =
        eye(edict_) + Angles{0, Angles::along(offset).yaw + dice_.around(kFeltError)}.heading() * kFeltRange;
    const int lost = damage.total - damage_felt_ + (hurt_ ? hurt_->value : 0);
    damage_felt_ = damage.total;
    if (offset.level().length() < 16) return;  // A fall
    hurt_ = {wire::EventKind::hurt, static_cast<float>(engine::now), 0, slot_, lost, point.wire(), {}};
    if (life_.attacker && engine::now < life_.face_attacker_at + kFlinchSeconds) return;
    life_.attacker = point;
    life_.face_attacker_at = engine::now + skill_.reaction;
}

std::optional<wire::Event> Bot::take_hurt() { return std::exchange(hurt_, std::nullopt); }

void Bot::spot_flashbangs(const View& view, const Scene& scene) {
    constexpr float kGlareRange = 1300;
    const auto& flying = scene.flashbangs;
    if (std::find(flying.begin(), flying.end(), life_.flashbang) == flying.end()) life_.flashbang = nullptr;
    for (const edict_t* flashbang : flying) {
        if (life_.flashbang != nullptr && life_.flashbang != flashbang) continue;
        const V3 glare = origin(flashbang).raised(2);
        // It knows where its own team's are bound, and looks back once they are round the corner.
        const int thrower = engine::slot_of(flashbang->v.owner);
        const bool ours = thrower != 0 && game::player(thrower).team == game::player(slot_).team;
        if (ours && trace_line(view.eye(), glare, trace::kIgnorePlayers, edict_).flFraction < 1) {
            life_.flashbang = nullptr;
            continue;
        }
        if ((glare - view.eye()).length() > kGlareRange || !view.sees(glare)) continue;
        if (life_.flashbang == nullptr) life_.turn_away_at = engine::now + skill_.reaction;
        life_.flashbang = flashbang;
        life_.glare = origin(flashbang);
    }
}

std::uint32_t Bot::look(Scene& scene, std::uint32_t among, Look how) {
    const View view(edict_, scene.smoke);
    if (how != Look::quick) spot_flashbangs(view, scene);
    const std::uint32_t fresh = life_.eyes.look(view, among, how, engine::now);
    if (scene.conduct.truth && scene.truth.glances.size() + engine::kMaxSlots <= kMostGlances) {
        for_slots(fresh, [&](int enemy) {
            const V3 point = part_of(engine::edict(enemy), life_.eyes.seen(enemy).part, view.eye());
            scene.truth.glances.push_back({slot_, enemy, static_cast<float>(engine::now), view.eye().wire(),
                                           edict_->v.v_angle[0], edict_->v.v_angle[1], edict_->v.fov, point.wire()});
        });
    }
    return life_.eyes.in_view() & among;
}

// Where to look when neither a fight nor a task says.
Angles Bot::gaze() const {
    const V3 from = eye(edict_);
    if (life_.flashbang != nullptr && engine::now >= life_.turn_away_at) {
        constexpr float kAside = 140;  // Degrees: it is behind the bot, with room for it to fly on
        const float toward = Angles::along(life_.glare - from).yaw;
        return {0, toward + std::copysign(kAside, wrapped(neck_.view().yaw - toward))};
    }
    const double flinch = engine::now - life_.face_attacker_at;
    if (life_.attacker && flinch >= 0 && flinch < kFlinchSeconds) {
        // An order to look roughly that way knows better than the pain does.
        const V3 felt = *life_.attacker - from;
        if (!life_.look || (*life_.look - from).unit().dot(felt.unit()) < 0.8F) return Angles::along(felt);
    }
    if (life_.look && (*life_.look - from).level().length() > 24) return Angles::along(*life_.look - from);
    if (life_.legs.arrived() || (life_.legs.ahead(edict_) - from).level().length() < 48) return {0, neck_.view().yaw};
    return Angles::along(life_.legs.ahead(edict_) - from);
}

Stride Bot::decide(const Moment& moment, const Scene& scene) {
    Life& life = life_;
    const bool frozen = game::state.round.phase == wire::Phase::freeze;
    Stride stride;
    const bool peering = life.pace == wire::Pace::crouch && life.look && !life.stance.may_crouch(edict_, *life.look);
    if (!frozen)
        stride = life.legs.step(edict_, peering ? wire::Pace::walk : life.pace, moment.mates, dice_, moment.seconds);

    const game::Player& player = game::player(slot_);
    const bool at_task = life.legs.arrived() || (player.has_bomb && player.in_site);
    const bool absorbed = life.absorbed = life.hands.absorbed(slot_) || (life.urgent && at_task);
    if (!absorbed) life.fighter.choose(moment, life.eyes, neck_.view());
    life.hands.prefer(life.style.weapon(absorbed ? 0 : life.fighter.target()));
    life.hands.equip(moment, life.fighter, scene.conduct.allowed, life.legs.breaking(), stride);
    if (!absorbed) life.fighter.engage(moment, life.eyes, life.role, life.hands.ready(), stride);
    const bool fighting = life.fighter.fighting() && !absorbed;
    const bool working = !fighting && life.hands.work(moment, life.legs.arrived(), neck_.view(), stride);

    life.travelling =
        !frozen && !fighting && !working && !life.legs.arrived() && life.pace != wire::Pace::wait && !player.busy();
    if (life.travelling) life.legs.clock(edict_, moment.seconds);

    const std::optional<bool> pull = life.style.steer(moment, fighting ? life.fighter.target() : 0, stride);
    neck_.turn(stride.view ? *stride.view : gaze(), stride.drift, skill_, moment.seconds);
    if (fighting && !life.hands.reloading())
        stride.buttons |= life.fighter.trigger(moment, life.eyes, neck_.view(), pull);
    return stride;
}

void Bot::command(const Stride& stride, int msec) {
    if (!game::player(slot_).ours()) return;  // A plugin kicked it earlier in this frame.
    const Angles view = neck_.view();
    const V3 heading = view.heading();
    const float forward = stride.move.dot(heading), side = stride.move.dot(heading.right());
    // Ladders read the direction keys and not the speeds.
    const float dead_zone = std::max(1.0F, stride.move.length() * 0.38F);
    int buttons = stride.buttons;
    if (std::abs(forward) > dead_zone) buttons |= forward > 0 ? button::kForward : button::kBack;
    if (std::abs(side) > dead_zone) buttons |= side > 0 ? button::kRight : button::kLeft;

    const std::array<float, 3> angles{view.pitch, view.yaw, 0};
    edict_->v.flags |= flag::kFakeClient;  // Each spawn wipes it.
    edict_->v.fixangle = 0;
    engine::api.pfnRunPlayerMove(edict_, angles.data(), forward, side, stride.move.z,
                                 static_cast<unsigned short>(buttons), 0, static_cast<unsigned char>(msec));
}

void Bot::play(Scene& scene, int msec) {
    const bool forced = edict_->v.fixangle != 0;
    if (forced) neck_.set({0, edict_->v.angles[1]});
    const wire::Team team = game::player(slot_).team;
    const Moment moment{edict_, slot_, skill_, dice_, scene.of(team) & ~bit(slot_), static_cast<float>(msec) / 1000};
    const Stride stride = decide(moment, scene);
    command(stride, msec);
    if (scene.conduct.truth && scene.truth.commands.size() < kMostCommands) {
        scene.truth.commands.push_back({slot_, static_cast<float>(engine::now), msec, neck_.view().pitch,
                                        neck_.view().yaw, stride.buttons, life_.absorbed ? 0 : life_.fighter.target(),
                                        forced});
    }
}

void Bot::move(Scene& scene) {
    feel_pain();
    take_orders(scene);
    // Whole milliseconds go out and the rest is carried over, so no frame rate slows a bot down.
    int owed = static_cast<int>((engine::now - moved_until_) * 1000 + 1e-3);
    if (owed > kLongestCommand && owed < kLongestCommand + 10) owed = kLongestCommand;
    moved_until_ += owed / 1000.0;
    for (; owed > 0 && game::alive(slot_); owed -= kLongestCommand) play(scene, std::min(owed, kLongestCommand));
    const bool shot_near = life_.fighter.shot_near() || life_.style.leads(life_.fighter.target());
    next_command_ = next_turn(shot_near && life_.hands.ready() ? kFightInterval : kUsualInterval, slot_);
}

std::uint32_t Bot::act(Scene& scene) {
    const double now = engine::now;
    notice_spawn(scene);
    moved_until_ = moved_until_ < 0 ? now - 0.01 : std::max(moved_until_, now - kLongestStall);

    if (!alive_ || dummy_) {
        if (alive_) {
            edict_->v.takedamage = 0;
            edict_->v.solid = kSolidNot;
            edict_->v.effects |= kEffectNoDraw;
            edict_->v.flags |= flag::kNoTarget;
        }
        command({}, kLongestCommand);
        moved_until_ = now;
        const bool joining = game::player(slot_).team == wire::Team::none;
        due_ = next_turn(joining ? kUsualInterval : kDeadInterval, slot_);
        return 0;
    }

    skill_ = kSkills[static_cast<std::size_t>(std::clamp(level_.value_or(scene.conduct.level), 0, 4))];
    skill_.reaction = std::max(skill_.reaction, scene.conduct.reaction);

    const std::uint32_t enemies = scene.against(game::player(slot_).team);
    life_.eyes.keep_only(enemies);
    const bool afresh = now >= next_survey_;
    if (afresh) next_survey_ = next_turn(kUsualInterval, slot_);
    const int target = life_.fighter.target();
    const std::uint32_t watched = target != 0 ? bit(target) : life_.eyes.close_calls();
    // It may only pick a target whom it has just checked.
    const std::uint32_t choices = now >= next_command_ ? life_.eyes.in_view() : 0;
    Look how = afresh ? Look::survey : Look::quick;
    if (now >= next_command_ && life_.fighter.covering()) how = Look::search;
    const std::uint32_t seen = look(scene, how == Look::quick ? enemies & (watched | choices) : enemies, how);
    if (now >= next_command_) move(scene);

    // Be ready for the moment when it may react to someone.
    for_slots(life_.fighter.target() == 0 ? life_.eyes.in_view() : 0, [&](int enemy) {
        const double allowed = life_.eyes.seen(enemy).since + skill_.reaction;
        const double ready = allowed - kFightInterval - kFrameSlack;
        if (allowed > now) next_command_ = std::min(next_command_, now < ready ? ready : allowed);
    });
    due_ = std::min(next_command_, next_survey_);
    if (life_.fighter.target() == 0 && (life_.eyes.close_calls() & enemies) != 0) {
        due_ = std::min(due_, next_turn(kAlertInterval, slot_));
    }
    return seen;
}

wire::Body Bot::describe() {
    namespace state = wire::state;
    const game::Player& player = game::player(slot_);
    const std::array<std::pair<bool, wire::Bits>, 15> flags{{
        {player.buy_zone, state::buy_zone},
        {player.in_site, state::in_site},
        {player.has_bomb, state::has_bomb},
        {player.vip, state::vip},
        {player.helmet, state::helmet},
        {player.kit, state::kit},
        {ducking(edict_), state::ducking},
        {!on_ground(edict_), state::airborne},
        {on_ladder(edict_), state::on_ladder},
        {blinded(slot_), state::blind},
        {life_.fighter.fighting(), state::fighting},
        {life_.hands.reloading(), state::reloading},
        {life_.travelling, state::travelling},
        {player.busy(), state::busy},
        {life_.hands.throwing(), state::throwing},
    }};
    wire::Body body;
    for (const auto& [set, value] : flags) body.state |= set ? value : 0;
    const auto count = [](auto value) { return static_cast<int>(std::clamp<double>(value, 0, 1e9)); };
    body.slot = slot_;
    body.pos = feet(edict_).wire();
    body.yaw = neck_.view().yaw;
    body.health = count(edict_->v.health);
    body.armor = count(edict_->v.armorvalue);
    body.money = count(player.money);
    body.weapon = player.weapon;
    body.weapons = static_cast<wire::Bits>(edict_->v.weapons);
    body.clip = count(player.clip());
    body.reserve = count(player.reserve(player.weapon));
    body.route = life_.legs.route();
    body.waypoint = life_.legs.waypoint();
    body.stalled = life_.legs.stalled();
    body.duel = life_.style.report(edict_, life_.fighter.target(), life_.eyes.in_view());
    return body;
}

}  // namespace cobot
