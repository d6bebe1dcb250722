#include "bot.h"

#include <utility>

#include "combat/buying.h"
#include "movement/player_command.h"

namespace cobot {
namespace {

// Seconds. Commands are most of what a bot costs the server, but with fewer than 30 a second it moves in jerks.
constexpr double kUsualInterval = 0.0332, kDeadInterval = 0.5;
constexpr int kCrowd = 5;  // It looks for every enemy with each second command, or each third if there are more.
constexpr double kFrameSlack = 0.002;  // So that a frame a little early is not missed
constexpr int kLongestCommand = 50;    // The engine halves a longer one and loses the odd millisecond.
constexpr double kLongestStall = 0.25;

constexpr double kPatrolPause = 4;
constexpr std::size_t kMostPending = 32, kMostCommands = 2048, kMostGlances = 1024;

// The next multiple of `interval`, set off by slot so that the bots' work spreads over the frames.
double next_turn(double interval, int slot) {
    const double offset = 0.01 * slot;
    return offset + (std::floor((engine::now + kFrameSlack - offset) / interval) + 1) * interval - kFrameSlack;
}

HandShape shape_of(const std::optional<wire::Hand>& hand) {
    if (!hand) return {};
    return {hand->flick_speed,  hand->flick_exponent, hand->speed_scatter,      hand->miss,       hand->rest,
            hand->rest_scatter, hand->adjustment,     hand->adjustment_scatter, hand->pitch_share};
}

std::optional<V3> point_of(const std::optional<wire::Vec>& point) {
    return point ? std::optional(V3(*point)) : std::nullopt;
}

}  // namespace

Bot::Bot(int slot, std::optional<int> level, bool dummy, std::uint32_t seed)
    : slot_(slot), edict_(engine::edict(slot)), level_(level), dummy_(dummy), random_(seed, slot) {}

void Bot::obey(wire::Order&& order, double sensed_at) {
    if (!alive_ || dummy_ || orders_.size() >= kMostPending) return;
    if (std::exchange(skill_offset_, order.skill_offset) != order.skill_offset) skill_level_ = -1;
    hand_.set_shape(shape_of(order.hand));
    life_.style.obey(order.aim, sensed_at, engine::now);
    if (order.path) paths_.push_back({sensed_at, std::move(*order.path)});
    orders_.push_back({sensed_at, std::move(order)});
}

void Bot::on_shot() {
    life_.gunfight.on_shot(engine::now);
    life_.style.on_shot();
}

void Bot::hear(const FrameState& frame, V3 place) { life_.attention.hear(context_for(frame, 0), place); }

void Bot::update_skill(const PlaySettings& settings) {
    const int level = level_.value_or(settings.levels[static_cast<std::size_t>(slot_)]);
    if (std::exchange(skill_level_, level) != level) skill_ = skill_at(level, skill_offset_);
}

void Bot::notice_spawn(const FrameState& frame) {
    update_skill(frame.play_settings);
    const bool was_alive = std::exchange(alive_, game::alive(slot_));
    if (!alive_ || (was_alive && round_ == game::state.round.number)) return;
    if (std::exchange(team_, game::player(slot_).team) != game::player(slot_).team) opening_route_ = {};
    due_ = next_command_ = 0;
    life_ = {};
    life_.spawned_at = engine::now;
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
            frame.play_settings.reaction,
            random_,
            frame.mates(slot_),
            frame.enemies(slot_),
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
    const float reaction = std::max(skill_.reaction, frame.play_settings.reaction);
    for (; !orders_.empty() && engine::now >= orders_.front().sensed_at + reaction; orders_.pop_front()) {
        const wire::Order& order = orders_.front().what;
        life_.fight_orders.role = order.role;
        life_.fight_orders.fire_at = point_of(order.fire_at);
        life_.pace = order.pace;
        life_.route.stay_with({order.group, order.leader});
        life_.urgent = order.use && order.use->urgent;
        life_.has_use = order.use.has_value();
        if (order.drop != wire::Item::none || !order.buy.empty()) life_.given.note_trade(engine::now);
        life_.look_orders = {point_of(order.look), order.alert, order.flash_calls, {}};
        life_.equipment.obey(order, context_for(frame, 0), frame.play_settings.allowed);
    }
    if (frame.play_settings.guided) return;
    shop_without_brain(frame);
    life_.look_orders = {};
    life_.fight_orders.fire_at.reset();
    life_.pace = wire::Pace::run;
    life_.route.stay_with({});
    if (!life_.route.arrived() || game::player(slot_).busy()) {
        life_.patrol_at = engine::now + kPatrolPause;
    } else if (engine::now > life_.patrol_at) {
        life_.route.turn_back(edict_);
    }
}

void Bot::shop_without_brain(const FrameState& frame) {
    constexpr double kSettleSeconds = 1;  // The game refuses a purchase just after a spawn.
    const game::Player& hud = game::player(slot_);
    if (life_.shopped || !hud.buy_zone || engine::now < life_.spawned_at + kSettleSeconds) return;
    life_.shopped = true;
    if (!game::describe().can_buy) return;
    life_.given.note_trade(engine::now);
    buy_without_brain(edict_, frame.play_settings.allowed);
}

// On GunGame's grenade level, and where grenades never run out and it has no better gun than a pistol.
bool Bot::fights_with_grenades(const FrameState& frame) const {
    constexpr wire::Item kGrenade = wire::Item::hegrenade;
    const auto carried = static_cast<std::uint32_t>(edict_->v.weapons);
    if (!holds(carried, kGrenade) || game::player(slot_).reserve(kGrenade) == 0) return false;
    if (life_.has_use || life_.route.breaking() || game::state.round.phase == wire::Phase::freeze) return false;
    if (game::state.mode.gun_game) return life_.given.item() == kGrenade;
    return game::state.mode.endless_grenades && !has_primary(carried) && holds(frame.play_settings.allowed, kGrenade);
}

void Bot::notice_damage(const FrameState& frame) {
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
    life_.attention.feel_damage(context_for(frame, 0), point);
}

std::optional<wire::Event> Bot::take_hurt() { return std::exchange(hurt_, std::nullopt); }

std::uint32_t Bot::look(FrameState& frame, std::uint32_t among, SightCheck how) {
    if (among == 0 && how == SightCheck::quick) return 0;
    const View view(edict_, frame.smoke);
    const BotContext context = context_for(frame, 0);
    if (how != SightCheck::quick) {
        const std::uint32_t called = life_.look_orders.flash_calls ? context.mates & frame.ours : 0;
        life_.attention.spot_flashbangs(context, view, frame.flashbangs, called);
    }
    const std::uint32_t fresh = life_.enemies.look(view, among, how, engine::now);
    life_.gunfight.targets().observe(context, life_.enemies, fresh, life_.look_orders.look.has_value());
    if (frame.play_settings.truth && frame.truth.glances.size() + engine::kMaxSlots <= kMostGlances) {
        for_slots(fresh, [&](int enemy) {
            const V3 point = part_of(engine::edict(enemy), life_.enemies.seen(enemy).part, view.eye());
            frame.truth.glances.push_back({slot_, enemy, static_cast<float>(engine::now), view.eye().wire(),
                                           edict_->v.v_angle[0], edict_->v.v_angle[1], edict_->v.fov, point.wire()});
        });
    }
    return life_.enemies.in_view() & among;
}

// Turns the view for the fight, or else for the task at hand, or else to look about. Then it sees to scope and trigger.
void Bot::aim_and_fire(const BotContext& context, std::optional<AimGoal> fight, MoveCommand& command) {
    constexpr float kSnipingRange = 350;
    constexpr double kSettleSeconds = 0.5;
    LifeState& life = life_;
    std::optional<bool> style_fires;
    AimGoal goal;
    if (fight) {
        goal = *fight;
        style_fires = life.style.steer(context, life.gunfight.targets(), goal);
    } else if (command.view) {
        goal = {
            *command.view, {}, context.busy() ? Care::casual : Care::exact, {}, 1};  // A defusal needs no exact aim.
    } else {
        LookOrders orders = life.look_orders;
        if (!life.route.arrived()) orders.ahead = life.route.ahead(edict_);
        // In freeze time an ordered look is for throwing a gun to a mate.
        orders.alert = orders.alert || game::state.round.phase == wire::Phase::freeze;
        goal = life.attention.goal(context, orders, hand_.view());
    }
    hand_.move(goal, skill_, random_, context.seconds);

    if (life.travelling) life.still_since = context.now;
    const std::optional<V3>& look = life.look_orders.look;
    const bool holding_angle = look && (*look - eye(edict_)).length() > kSnipingRange &&
                               context.now > life.still_since + kSettleSeconds &&
                               game::state.round.phase == wire::Phase::live;
    const bool wants_scope = fight ? life.gunfight.range() > kPointBlank : holding_angle && !command.view;
    if (life.equipment.reloading(context.now)) return;
    command.buttons |= life.scope.operate(context, wants_scope, life.gunfight.last_shot());
    if (fight) command.buttons |= life.gunfight.trigger(context, life.enemies, hand_.view(), style_fires);
}

MoveCommand Bot::decide(const BotContext& context, const FrameState& frame) {
    LifeState& life = life_;
    const bool frozen = game::state.round.phase == wire::Phase::freeze;
    const std::optional<V3>& look = life.look_orders.look;
    const bool looks_over_cover =
        life.pace == wire::Pace::crouch && look && !life.crouch_check.may_crouch(context, *look);
    const wire::Pace pace = looks_over_cover ? wire::Pace::walk : life.pace;
    make_way_for_humans(edict_, context.mates & frame.humans);
    MoveCommand command =
        frozen ? MoveCommand{} : life.route.step(edict_, pace, context.mates, random_, context.seconds);

    if (life.given.watch(context.hud, static_cast<std::uint32_t>(edict_->v.weapons), context.now))
        ++game::state.mode_signs.level_ups;
    if (fights_with_grenades(frame)) {
        life.gunfight.targets().choose(context, life.enemies, hand_.view(), GrenadeFight::kReach);
        const bool throwing = life.grenade_fight.step(context, life.gunfight.targets(), hand_.view(), command);
        life.travelling = !throwing && !life.route.arrived() && life.pace != wire::Pace::wait;
        if (life.travelling) life.route.track_progress(edict_, context.seconds);
        aim_and_fire(context, std::nullopt, command);
        return command;
    }

    const std::uint32_t usable =
        game::state.mode.gun_game ? life.given.usable(context.hud) : frame.play_settings.allowed;
    const bool at_task = life.route.arrived() || (context.hud.has_bomb && context.hud.in_site);
    life.ignores_enemies = life.equipment.ignores_enemies(context) || (life.urgent && at_task);
    if (!life.ignores_enemies) life.gunfight.choose(context, life.enemies, hand_.view());
    life.equipment.prefer(life.style.weapon(life.ignores_enemies ? 0 : life.gunfight.target(), context.now));
    life.equipment.equip(context, life.gunfight, usable, life.route.breaking(), command);
    life.fight_orders.ready = life.equipment.ready(context.now);
    life.fight_orders.hurt = life.attention.hurt(context.now);
    life.fight_orders.occupied =
        life.equipment.throwing() || context.busy() || life.attention.dodging_flash(context.now);
    const std::optional<AimGoal> fight =
        life.ignores_enemies ? std::nullopt : life.gunfight.engage(context, life.fight_orders, command);
    const bool fighting = fight || (life.gunfight.fighting(context.now) && !life.ignores_enemies);
    const bool working = !fighting && life.equipment.work(context, life.route.arrived(), hand_.view(), command);

    life.travelling =
        !frozen && !fighting && !working && !life.route.arrived() && life.pace != wire::Pace::wait && !context.busy();
    life.travelling = life.travelling && !life.route.waits_at_gate();
    if (life.travelling) life.route.track_progress(edict_, context.seconds);
    aim_and_fire(context, fight, command);
    return command;
}

void Bot::play(FrameState& frame, int msec) {
    const bool forced = edict_->v.fixangle != 0;
    if (forced) hand_.set_view({0, edict_->v.angles[1]});
    const MoveCommand command = decide(context_for(frame, static_cast<float>(msec) / 1000), frame);
    send_player_command(slot_, hand_.view(), command, msec, alive_);
    if (frame.play_settings.truth && frame.truth.commands.size() < kMostCommands) {
        frame.truth.commands.push_back(
            {slot_, static_cast<float>(engine::now), msec, hand_.view().pitch, hand_.view().yaw, command.buttons,
             life_.ignores_enemies ? 0 : life_.gunfight.target(), forced, skill_level_ == kInhuman});
    }
}

void Bot::move(FrameState& frame) {
    notice_damage(frame);
    take_orders(frame);
    // Whole milliseconds go out and the rest is carried over, so no frame rate slows a bot down.
    int owed = static_cast<int>((engine::now - moved_until_) * 1000 + 1e-3);
    if (owed > kLongestCommand && owed < kLongestCommand + 10) owed = kLongestCommand;
    moved_until_ += owed / 1000.0;
    for (; owed > 0 && game::alive(slot_); owed -= kLongestCommand) play(frame, std::min(owed, kLongestCommand));
    // Nobody could get at it there, and its team would wait out the round.
    if (game::alive(slot_) && life_.route.walled_in(edict_)) engine::public_api.pfnClientKill(edict_);
    const bool shot_near =
        life_.gunfight.shot_near(engine::now) || life_.style.leads(life_.gunfight.target(), engine::now);
    next_command_ = next_turn(shot_near && life_.equipment.ready(engine::now)
                                  ? std::min<double>(skill_.fight_interval, kUsualInterval)
                                  : kUsualInterval,
                              slot_);
}

// For the dead and for dummies. A body falls and slides only as fast as its commands come.
void Bot::idle(double now) {
    constexpr int kDying = 1;  // The engine's deadflag while the animation plays
    if (alive_) {
        edict_->v.takedamage = 0;
        edict_->v.solid = kSolidNot;
        edict_->v.effects |= kEffectNoDraw;
        edict_->v.flags |= flag::kNoTarget;
    }
    const int msec = std::clamp(static_cast<int>(std::lround((now - moved_until_) * 1000)), 1, kLongestCommand);
    send_player_command(slot_, hand_.view(), {}, msec, alive_);
    moved_until_ = now;
    const bool drawn = (edict_->v.effects & kEffectNoDraw) == 0;
    const bool falling = drawn && (edict_->v.deadflag <= kDying || velocity(edict_).length() > 0);
    const bool joining = game::player(slot_).team == wire::Team::none;
    due_ = next_turn(joining || falling ? kUsualInterval : kDeadInterval, slot_);
}

void Bot::plan_next_act(double now, std::uint32_t opponents) {
    due_ = next_command_;
    if (life_.gunfight.target() != 0 || skill_.fight_interval >= kUsualInterval) return;
    // A level that is quicker than the usual commands has one ready for the moment when it may react to someone, and
    // looks more often for an enemy who may be about to show.
    for_slots(life_.enemies.in_view(), [&](int enemy) {
        const double allowed = life_.gunfight.targets().reacts_at(enemy);
        const double ready = allowed - skill_.fight_interval - kFrameSlack;
        if (allowed > now) due_ = next_command_ = std::min(next_command_, now < ready ? ready : allowed);
    });
    if ((life_.enemies.nearly_visible() & opponents) != 0) due_ = std::min(due_, next_turn(kUsualInterval / 2, slot_));
}

std::uint32_t Bot::act(FrameState& frame) {
    const double now = engine::now;
    notice_spawn(frame);
    moved_until_ = moved_until_ < 0 ? now - 0.01 : std::max(moved_until_, now - kLongestStall);
    if (!alive_ || dummy_) {
        idle(now);
        return 0;
    }

    const std::uint32_t opponents = frame.enemies(slot_) & ~frame.protection.spared_by(slot_, life_.gunfight.target());
    life_.enemies.keep_only(opponents);
    SightCheck how = now >= next_survey_ ? SightCheck::survey : SightCheck::quick;
    if (how == SightCheck::survey)
        next_survey_ = next_turn((__builtin_popcount(opponents) > kCrowd ? 3 : 2) * kUsualInterval, slot_);
    if (now >= next_command_ && life_.gunfight.fires_blind(now)) how = SightCheck::search;
    const std::uint32_t watched =
        life_.enemies.in_view() | (life_.gunfight.target() == 0 ? life_.enemies.nearly_visible() : 0);
    const std::uint32_t seen = look(frame, how == SightCheck::quick ? opponents & watched : opponents, how);
    if (now >= next_command_) move(frame);
    plan_next_act(now, opponents);
    return seen;
}

wire::Body Bot::describe(const FrameState& frame) {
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
    body.yaw = hand_.view().yaw;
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
    body.duel = life_.style.report(context_for(frame, 0), life_.gunfight.targets(), life_.enemies);
    return body;
}

}  // namespace cobot
