#include "bot.h"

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
    : slot_(slot), edict_(engine::edict(slot)), level_(level), dummy_(dummy), random_(seed, slot) {}

void Bot::obey(wire::Order&& order, double sensed_at) {
    if (!alive_ || dummy_ || orders_.size() >= kMostPending) return;
    life_.style.obey(order.aim, sensed_at, engine::now);
    if (order.path) paths_.push_back({sensed_at, std::move(*order.path)});
    orders_.push_back({sensed_at, std::move(order)});
}

void Bot::on_shot() {
    life_.gunfight.on_shot(engine::now);
    life_.style.on_shot();
}

void Bot::notice_spawn(const FrameState& frame) {
    const bool was_alive = std::exchange(alive_, game::alive(slot_));
    if (!alive_ || (was_alive && round_ == game::state.round.number)) return;
    if (std::exchange(team_, game::player(slot_).team) != game::player(slot_).team) opening_route_ = {};
    due_ = next_command_ = 0;
    life_ = {};
    hurt_.reset();
    orders_.clear();
    paths_.clear();
    round_ = game::state.round.number;
    damage_felt_ = game::player(slot_).damage.total;
    if (!frame.play_settings.guided) life_.route.follow(opening_route_, edict_);
}

BotContext Bot::context_for(const FrameState& frame, float seconds) {
    static engine::Cvar friendly_fire("mp_friendlyfire");
    const game::Player& hud = game::player(slot_);
    return {edict_,
            slot_,
            engine::now,
            seconds,
            hud,
            game::state.radar.hostages,
            skill_,
            random_,
            frame.of(hud.team) & ~bit(slot_),
            frame.against(hud.team),
            friendly_fire.value() != 0};
}

void Bot::take_orders(const FrameState& frame) {
    // A route ages as the bot moves on, so it waits only the least reaction time, whatever the level.
    for (; !paths_.empty() && engine::now >= paths_.front().sensed_at + kLeastReaction; paths_.pop_front()) {
        wire::Path& path = paths_.front().what;
        if (!life_.routed && path.waypoints.size() > 2) {
            opening_route_ = path;
            life_.routed = true;
        }
        life_.route.follow(std::move(path), edict_);
    }
    for (; !orders_.empty() && engine::now >= orders_.front().sensed_at + skill_.reaction; orders_.pop_front()) {
        const wire::Order& order = orders_.front().what;
        life_.role = order.role;
        life_.pace = order.pace;
        life_.urgent = order.use && order.use->urgent;
        life_.look = order.look ? std::optional(V3(*order.look)) : std::nullopt;
        life_.equipment.obey(order, context_for(frame, 0), frame.play_settings.allowed);
    }
    if (frame.play_settings.guided) return;
    life_.look.reset();
    life_.pace = wire::Pace::run;
    if (!life_.route.arrived() || game::player(slot_).busy()) {
        life_.patrol_at = engine::now + kPatrolPause;
    } else if (engine::now > life_.patrol_at) {
        life_.route.turn_back(edict_);
    }
}

void Bot::notice_damage() {
    constexpr float kFeltRange = 300, kFeltError = 20;  // The display shows a rough direction and no distance.
    const game::Damage& damage = game::player(slot_).damage;
    if (damage.total <= damage_felt_) return;
    const V3 offset = V3(damage.from) - origin(edict_);
    const V3 point =
        eye(edict_) + Angles{0, Angles::along(offset).yaw + random_.around(kFeltError)}.heading() * kFeltRange;
    const int lost = damage.total - damage_felt_ + (hurt_ ? hurt_->value : 0);
    damage_felt_ = damage.total;
    if (offset.level().length() < 16) return;  // A fall
    hurt_ = {wire::EventKind::hurt, static_cast<float>(engine::now), 0, slot_, lost, point.wire(), {}};
    if (life_.attacker && engine::now < life_.face_attacker_at + kFlinchSeconds) return;
    life_.attacker = point;
    life_.face_attacker_at = engine::now + skill_.reaction;
}

std::optional<wire::Event> Bot::take_hurt() { return std::exchange(hurt_, std::nullopt); }

void Bot::spot_flashbangs(const View& view, const FrameState& frame) {
    constexpr float kFlashSightRange = 1300;
    const auto& flying = frame.flashbangs;
    if (std::find(flying.begin(), flying.end(), life_.flashbang) == flying.end()) life_.flashbang = nullptr;
    for (const edict_t* flashbang : flying) {
        if (life_.flashbang != nullptr && life_.flashbang != flashbang) continue;
        const V3 flash_point = origin(flashbang).raised(2);
        // It knows where its own team's are bound, and looks back once they are round the corner.
        const int thrower = engine::slot_of(flashbang->v.owner);
        const bool ours = thrower != 0 && game::player(thrower).team == game::player(slot_).team;
        if (ours && trace_line(view.eye(), flash_point, trace::kIgnorePlayers, edict_).flFraction < 1) {
            life_.flashbang = nullptr;
            continue;
        }
        if ((flash_point - view.eye()).length() > kFlashSightRange || !view.sees(flash_point)) continue;
        if (life_.flashbang == nullptr) life_.turn_away_at = engine::now + skill_.reaction;
        life_.flashbang = flashbang;
        life_.flash_point = origin(flashbang);
    }
}

std::uint32_t Bot::look(FrameState& frame, std::uint32_t among, SightCheck how) {
    const View view(edict_, frame.smoke);
    if (how != SightCheck::quick) spot_flashbangs(view, frame);
    const std::uint32_t fresh = life_.enemies.look(view, among, how, engine::now);
    if (frame.play_settings.truth && frame.truth.glances.size() + engine::kMaxSlots <= kMostGlances) {
        for_slots(fresh, [&](int enemy) {
            const V3 point = part_of(engine::edict(enemy), life_.enemies.seen(enemy).part, view.eye());
            frame.truth.glances.push_back({slot_, enemy, static_cast<float>(engine::now), view.eye().wire(),
                                           edict_->v.v_angle[0], edict_->v.v_angle[1], edict_->v.fov, point.wire()});
        });
    }
    return life_.enemies.in_view() & among;
}

// Where to look when neither a fight nor a task says.
Angles Bot::idle_view() const {
    const V3 from = eye(edict_);
    if (life_.flashbang != nullptr && engine::now >= life_.turn_away_at) {
        constexpr float kAside = 140;  // Degrees: it is behind the bot, with room for it to fly on
        const float toward = Angles::along(life_.flash_point - from).yaw;
        return {0, toward + std::copysign(kAside, wrapped(view_control_.view().yaw - toward))};
    }
    const double flinch = engine::now - life_.face_attacker_at;
    if (life_.attacker && flinch >= 0 && flinch < kFlinchSeconds) {
        // An order to look roughly that way knows better than the pain does.
        const V3 felt = *life_.attacker - from;
        if (!life_.look || (*life_.look - from).unit().dot(felt.unit()) < 0.8F) return Angles::along(felt);
    }
    if (life_.look && (*life_.look - from).level().length() > 24) return Angles::along(*life_.look - from);
    if (life_.route.arrived() || (life_.route.ahead(edict_) - from).level().length() < 48)
        return {0, view_control_.view().yaw};
    return Angles::along(life_.route.ahead(edict_) - from);
}

MoveCommand Bot::decide(const BotContext& context, const FrameState& frame) {
    LifeState& life = life_;
    const bool frozen = game::state.round.phase == wire::Phase::freeze;
    MoveCommand command;
    const bool looks_over_cover =
        life.pace == wire::Pace::crouch && life.look && !life.crouch_check.may_crouch(context, *life.look);
    if (!frozen)
        command = life.route.step(edict_, looks_over_cover ? wire::Pace::walk : life.pace, context.mates, random_,
                                  context.seconds);

    const game::Player& player = game::player(slot_);
    const bool at_task = life.route.arrived() || (player.has_bomb && player.in_site);
    const bool ignores_enemies = life.ignores_enemies =
        life.equipment.ignores_enemies(context) || (life.urgent && at_task);
    if (!ignores_enemies) life.gunfight.choose(context, life.enemies, view_control_.view());
    life.equipment.prefer(life.style.weapon(ignores_enemies ? 0 : life.gunfight.target(), context.now));
    life.equipment.equip(context, life.gunfight, frame.play_settings.allowed, life.route.breaking(), command);
    if (!ignores_enemies)
        life.gunfight.engage(context, life.enemies, life.role, life.equipment.ready(engine::now), command);
    const bool fighting = life.gunfight.fighting(engine::now) && !ignores_enemies;
    const bool working = !fighting && life.equipment.work(context, life.route.arrived(), view_control_.view(), command);

    life.travelling =
        !frozen && !fighting && !working && !life.route.arrived() && life.pace != wire::Pace::wait && !player.busy();
    if (life.travelling) life.route.track_progress(edict_, context.seconds);

    const std::optional<bool> pull = life.style.steer(context, fighting ? life.gunfight.target() : 0, command);
    view_control_.turn(command.view ? *command.view : idle_view(), command.drift, skill_, context.seconds);
    if (fighting && !life.equipment.reloading(engine::now))
        command.buttons |= life.gunfight.trigger(context, life.enemies, view_control_.view(), pull);
    return command;
}

void Bot::send(const MoveCommand& command, int msec) {
    if (!game::player(slot_).ours()) return;  // A plugin kicked it earlier in this frame.
    const Angles view = view_control_.view();
    const V3 heading = view.heading();
    const float forward = command.move.dot(heading), side = command.move.dot(heading.right());
    // Ladders read the direction keys and not the speeds.
    const float dead_zone = std::max(1.0F, command.move.length() * 0.38F);
    int buttons = command.buttons;
    if (std::abs(forward) > dead_zone) buttons |= forward > 0 ? button::kForward : button::kBack;
    if (std::abs(side) > dead_zone) buttons |= side > 0 ? button::kRight : button::kLeft;

    const std::array<float, 3> angles{view.pitch, view.yaw, 0};
    edict_->v.flags |= flag::kFakeClient;  // Each spawn wipes it.
    edict_->v.fixangle = 0;
    engine::api.pfnRunPlayerMove(edict_, angles.data(), forward, side, command.move.z,
                                 static_cast<unsigned short>(buttons), 0, static_cast<unsigned char>(msec));
}

void Bot::play(FrameState& frame, int msec) {
    const bool forced = edict_->v.fixangle != 0;
    if (forced) view_control_.set({0, edict_->v.angles[1]});
    const MoveCommand command = decide(context_for(frame, static_cast<float>(msec) / 1000), frame);
    send(command, msec);
    if (frame.play_settings.truth && frame.truth.commands.size() < kMostCommands) {
        frame.truth.commands.push_back({slot_, static_cast<float>(engine::now), msec, view_control_.view().pitch,
                                        view_control_.view().yaw, command.buttons,
                                        life_.ignores_enemies ? 0 : life_.gunfight.target(), forced, false});
    }
}

void Bot::move(FrameState& frame) {
    notice_damage();
    take_orders(frame);
    // Whole milliseconds go out and the rest is carried over, so no frame rate slows a bot down.
    int owed = static_cast<int>((engine::now - moved_until_) * 1000 + 1e-3);
    if (owed > kLongestCommand && owed < kLongestCommand + 10) owed = kLongestCommand;
    moved_until_ += owed / 1000.0;
    for (; owed > 0 && game::alive(slot_); owed -= kLongestCommand) play(frame, std::min(owed, kLongestCommand));
    const bool shot_near =
        life_.gunfight.shot_near(engine::now) || life_.style.leads(life_.gunfight.target(), engine::now);
    next_command_ = next_turn(shot_near && life_.equipment.ready(engine::now) ? kFightInterval : kUsualInterval, slot_);
}

std::uint32_t Bot::act(FrameState& frame) {
    const double now = engine::now;
    notice_spawn(frame);
    moved_until_ = moved_until_ < 0 ? now - 0.01 : std::max(moved_until_, now - kLongestStall);

    if (!alive_ || dummy_) {
        if (alive_) {
            edict_->v.takedamage = 0;
            edict_->v.solid = kSolidNot;
            edict_->v.effects |= kEffectNoDraw;
            edict_->v.flags |= flag::kNoTarget;
        }
        send({}, kLongestCommand);
        moved_until_ = now;
        const bool joining = game::player(slot_).team == wire::Team::none;
        due_ = next_turn(joining ? kUsualInterval : kDeadInterval, slot_);
        return 0;
    }

    skill_ = kSkills[static_cast<std::size_t>(std::clamp(level_.value_or(frame.play_settings.level), 0, 4))];
    skill_.reaction = std::max(skill_.reaction, frame.play_settings.reaction);

    const std::uint32_t opponents = frame.against(game::player(slot_).team);
    life_.enemies.keep_only(opponents);
    const bool afresh = now >= next_survey_;
    if (afresh) next_survey_ = next_turn(kUsualInterval, slot_);
    const int target = life_.gunfight.target();
    const std::uint32_t watched = target != 0 ? bit(target) : life_.enemies.nearly_visible();
    // It may only pick a target whom it has just checked.
    const std::uint32_t choices = now >= next_command_ ? life_.enemies.in_view() : 0;
    SightCheck how = afresh ? SightCheck::survey : SightCheck::quick;
    if (now >= next_command_ && life_.gunfight.covering(engine::now)) how = SightCheck::search;
    const std::uint32_t seen = look(frame, how == SightCheck::quick ? opponents & (watched | choices) : opponents, how);
    if (now >= next_command_) move(frame);

    // Be ready for the moment when it may react to someone.
    for_slots(life_.gunfight.target() == 0 ? life_.enemies.in_view() : 0, [&](int enemy) {
        const double allowed = life_.enemies.seen(enemy).since + skill_.reaction;
        const double ready = allowed - kFightInterval - kFrameSlack;
        if (allowed > now) next_command_ = std::min(next_command_, now < ready ? ready : allowed);
    });
    due_ = std::min(next_command_, next_survey_);
    if (life_.gunfight.target() == 0 && (life_.enemies.nearly_visible() & opponents) != 0) {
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
        {life_.gunfight.fighting(engine::now), state::fighting},
        {life_.equipment.reloading(engine::now), state::reloading},
        {life_.travelling, state::travelling},
        {player.busy(), state::busy},
        {life_.equipment.throwing(), state::throwing},
    }};
    wire::Body body;
    for (const auto& [set, value] : flags) body.state |= set ? value : 0;
    const auto count = [](auto value) { return static_cast<int>(std::clamp<double>(value, 0, 1e9)); };
    body.slot = slot_;
    body.pos = feet(edict_).wire();
    body.yaw = view_control_.view().yaw;
    body.health = count(edict_->v.health);
    body.armor = count(edict_->v.armorvalue);
    body.money = count(player.money);
    body.weapon = player.weapon;
    body.weapons = static_cast<wire::Bits>(edict_->v.weapons);
    body.clip = count(player.clip());
    body.reserve = count(player.reserve(player.weapon));
    body.route = life_.route.route();
    body.waypoint = life_.route.waypoint();
    body.stalled = life_.route.stalled();
    body.duel = life_.style.report(edict_, life_.gunfight.target(), life_.enemies.in_view(), engine::now);
    return body;
}

}  // namespace cobot
