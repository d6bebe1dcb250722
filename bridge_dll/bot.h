// One bot's body: orders and sights go in, each after its reaction time, and player commands come out.
#pragma once

#include <deque>
#include <optional>

#include "bodies.h"
#include "combat/aim/aim_style.h"
#include "combat/aim/attention.h"
#include "combat/equipment.h"
#include "combat/given_weapon.h"
#include "combat/grenade_fight.h"
#include "combat/scope.h"
#include "movement/route_follower.h"
#include "senses/spawn_protection.h"

namespace cobot {

// What every bot needs to know of this frame.
struct FrameState {
    PlaySettings play_settings;
    Smoke smoke;
    std::vector<const edict_t*> flashbangs;
    std::array<std::uint32_t, 3> living{};  // By team, dummies left out
    std::uint32_t ours = 0, humans = 0;     // Our bots, and the living humans
    SpawnProtection protection;
    wire::Truth truth;

    std::uint32_t of(wire::Team team) const { return living[static_cast<std::size_t>(team)]; }
    std::uint32_t everyone() const { return of(wire::Team::t) | of(wire::Team::ct); }
    std::uint32_t mates(int slot) const {
        return game::state.mode.free_for_all ? 0 : of(game::player(slot).team) & ~bit(slot);
    }
    std::uint32_t enemies(int slot) const { return everyone() & ~mates(slot) & ~bit(slot); }
};

class Bot {
public:
    Bot(int slot, std::optional<int> level, bool dummy, std::uint32_t seed);

    void obey(wire::Order&& order, double sensed_at);

    void on_shot();
    void hear(const FrameState& frame, V3 place);

    // Starts afresh if it has spawned since it last acted.
    void notice_spawn(const FrameState& frame);

    bool sees_enemy() const { return life_.enemies.in_view() != 0; }

    // When act() next has something to do.
    double due() const { return due_; }

    // Looks and moves. Gives the enemies it saw.
    std::uint32_t act(FrameState& frame);

    // Health lost since the last call, and a point in the direction it came from.
    std::optional<wire::Event> take_hurt();

    // Once a tick.
    wire::Body describe(const FrameState& frame);

private:
    // All that starts afresh on a spawn.
    struct LifeState {
        VisibleEnemies enemies;
        RouteFollower route;
        Equipment equipment;
        Gunfight gunfight;
        GivenWeapon given;
        GrenadeFight grenade_fight;
        AimStyle style;
        Attention attention;
        Scope scope;
        CrouchCheck crouch_check;
        FightOrders fight_orders;
        LookOrders look_orders;
        wire::Pace pace = wire::Pace::run;
        double spawned_at = 0, patrol_at = 0, still_since = 0;
        bool travelling = false, urgent = false, ignores_enemies = false, routed = false;
        bool has_use = false, shopped = false;
    };
    template <class T>
    struct Pending {
        double sensed_at;
        T what;
    };

    std::uint32_t look(FrameState& frame, std::uint32_t among, SightCheck how);
    BotContext context_for(const FrameState& frame, float seconds);
    void take_orders(const FrameState& frame);
    void shop_without_brain(const FrameState& frame);
    bool fights_with_grenades(const FrameState& frame) const;
    void notice_damage(const FrameState& frame);
    MoveCommand decide(const BotContext& context, const FrameState& frame);
    void aim_and_fire(const BotContext& context, std::optional<AimGoal> fight, MoveCommand& command);
    void idle(double now);
    void plan_next_act(double now, std::uint32_t opponents);
    void update_skill(const PlaySettings& settings);
    void move(FrameState& frame);
    void play(FrameState& frame, int msec);

    int slot_;
    edict_t* edict_;
    std::optional<int> level_;
    bool dummy_;
    Random random_;
    int skill_level_ = -1;  // What skill_ was last worked out for, with skill_offset_
    float skill_offset_ = 0;
    Skill skill_{};
    Hand hand_;
    LifeState life_;
    bool alive_ = false;
    int round_ = -1;
    wire::Team team_ = wire::Team::none;

    std::deque<Pending<wire::Order>> orders_;
    std::deque<Pending<wire::Path>> paths_;
    wire::Path opening_route_;  // Its last route out of the spawn, for a round with no brain

    int damage_felt_ = 0;
    std::optional<wire::Event> hurt_;

    double moved_until_ = -1;  // The game time that its commands have covered
    double due_ = 0, next_command_ = 0, next_survey_ = 0;
};

}  // namespace cobot
