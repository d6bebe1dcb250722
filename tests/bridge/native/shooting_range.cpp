// Plays the bridge's combat code with no engine: shooting_range NAME=NUMBER...
//
// A bot stands at the origin of a flat floor, facing along x. The options, listed in main(), place an enemy, a mate
// and a wall. Each command prints a line: time, pitch, yaw, buttons, the speed asked for along x and y, the fov and the
// weapon.
#include <cstdio>
#include <map>
#include <string>

#include "combat/aim/attention.h"
#include "combat/equipment.h"
#include "combat/scope.h"

namespace {

using namespace cobot;

constexpr int kBot = 1, kEnemy = 2, kMate = 3, kFlashbang = 4;
constexpr float kNever = 1e9F;

std::map<std::string, float> options;
std::array<edict_t, 5> edicts{};
game::Player hud;

// The floor, and a wall across the x axis.
void trace_map(const float* from, const float* to, int /*mode*/, edict_t* /*skip*/, TraceResult* result) {
    *result = {};
    result->flFraction = 1;
    const auto stop_at = [&](int axis, float plane, float facing) {
        const float before = (from[axis] - plane) * facing, after = (to[axis] - plane) * facing;
        if (before < 0 || after >= 0 || before / (before - after) >= result->flFraction) return;
        result->flFraction = before / (before - after) * 0.999F;
        std::fill_n(result->vecPlaneNormal, 3, 0.0F);
        result->vecPlaneNormal[axis] = facing;
    };
    stop_at(2, 0, 1);
    stop_at(0, options["wall"], -1);
    stop_at(0, options["wall"] + options["thickness"], 1);
    for (int i = 0; i < 3; ++i) result->vecEndPos[i] = from[i] + (to[i] - from[i]) * result->flFraction;
}

void build_world() {
    static globalvars_t globals{};
    globals.maxClients = kMate;
    engine::globals = &globals;
    engine::world = edicts.data();
    engine::api.pfnTraceLine = trace_map;
    engine::api.pfnTraceHull = [](const float* from, const float* to, int mode, int, edict_t* skip, TraceResult* out) {
        trace_map(V3(from).raised(-35).wire().data(), V3(to).raised(-35).wire().data(), mode, skip, out);
    };
    engine::api.pfnPointContents = [](const float*) { return kContentsEmpty; };
    engine::api.pfnSetFatPVS = [](float*) { return reinterpret_cast<unsigned char*>(&globals); };
    engine::api.pfnCheckVisibility = [](const edict_t*, unsigned char*) { return 1; };
    engine::api.pfnGetBonePosition = [](const edict_t* player, int, float* neck, float*) {
        std::copy_n(origin(player).raised(18).wire().data(), 3, neck);
    };
    engine::game_api.pfnClientCommand = [](edict_t*) {
        hud.weapon = game::weapon_named(engine::fake_command.words.at(0).substr(std::string("weapon_").size()));
    };
    for (const int slot : {kBot, kEnemy, kMate}) {
        entvars_t& vars = edicts.at(slot).v;
        vars.origin[2] = 36;
        vars.view_ofs[2] = 17;
        vars.flags = flag::kOnGround;
        vars.health = 100;
    }
    edicts[kMate].v.origin[0] = options["mate"];
    hud.weapon = static_cast<wire::Item>(options["gun"]);
    for (const char* item : {"gun", "pistol", "grenade"}) {
        const auto number = static_cast<std::size_t>(options[item]);
        if (number != 0) edicts[kBot].v.weapons |= 1 << number;
        hud.clips.at(number) = gun(static_cast<wire::Item>(number)).clip;
    }
    // A mate's flashbang that hangs ahead of the bot but above its view, and bursts after 1.5 s.
    edicts[kFlashbang].v.owner = &edicts[kMate];
    edicts[kFlashbang].v.dmgtime = 1.5F;
    std::copy_n(V3(200, 0, 400).wire().data(), 3, edicts[kFlashbang].v.origin);
}

void move_enemy(float now) {
    entvars_t& vars = edicts[kEnemy].v;
    const float turned = std::max(now - options["reverses"], 0.0F);
    vars.effects = now >= options["appears"] && now < options["vanishes"] ? 0 : kEffectNoDraw;
    vars.origin[0] = options["x"];
    vars.origin[1] = options["y"] + options["speed"] * (now - 2 * turned);
    vars.velocity[1] = options["speed"] * (turned > 0 ? -1.0F : 1.0F);
}

// What the game does with a command: the view, the scope and a shot.
void apply(int buttons, Angles view, double now, Gunfight& gunfight) {
    entvars_t& vars = edicts[kBot].v;
    vars.v_angle[0] = view.pitch;
    vars.v_angle[1] = view.yaw;
    vars.button = buttons;
    if ((buttons & button::kAttack2) != 0) vars.fov = vars.fov == 0 ? 40.0F : vars.fov == 40 ? 10.0F : 0.0F;
    if ((buttons & button::kAttack) != 0 && hud.clip() > 0 && now >= gunfight.last_shot() + gun(hud.weapon).cycle) {
        gunfight.on_shot(now);
        hud.clips.at(static_cast<std::size_t>(hud.weapon)) -= 1;
    }
}

void play(int seed) {
    constexpr float kStep = 0.02F;
    edict_t* bot = &edicts[kBot];
    const Skill skill = skill_at(static_cast<int>(options["level"]), options["offset"]);
    const std::vector<game::Radar::Hostage> hostages;
    const Smoke smoke;
    const V3 point(options["x"], options["y"], 40);
    Random random(seed, kBot);
    VisibleEnemies enemies;
    Gunfight gunfight;
    Equipment equipment;
    Attention attention;
    Scope scope;
    Hand hand;
    FightOrders orders;
    if (options["fire_at"] != 0) orders.fire_at = point;
    const LookOrders look{V3(1000, 0, 53), options["alert"] != 0, false, {}};
    wire::Order order;
    if (options["grenade"] != 0) order.toss = {static_cast<wire::Item>(options["grenade"]), V3(point).level().wire()};

    for (int step = 0; step * kStep < options["seconds"]; ++step) {
        const double now = step * 0.02;
        const std::uint32_t mates = options["mate"] != 0 ? bit(kMate) : 0;
        const BotContext context{bot, kBot, now, kStep, hud, hostages, skill, 0, random, mates, bit(kEnemy), true};
        if (step == 0) equipment.obey(order, context, ~0U);
        if (step == 0 && options["sound"] != 0) attention.hear(context, {0, options["sound"], 0});
        move_enemy(static_cast<float>(now));
        const View view(bot, smoke);
        if (options["flash"] != 0) {
            attention.spot_flashbangs(context, view, {&edicts[kFlashbang]}, options["called"] != 0 ? mates : 0);
        }
        gunfight.targets().observe(context, enemies, enemies.look(view, bit(kEnemy), SightCheck::search, now), true);
        gunfight.choose(context, enemies, hand.view());
        MoveCommand command;
        equipment.equip(context, gunfight, ~0U, false, command);
        orders.ready = equipment.ready(now);
        const std::optional<AimGoal> fight = gunfight.engage(context, orders, command);
        if (!fight) equipment.work(context, true, hand.view(), command);
        const AimGoal idle =
            command.view ? AimGoal{*command.view, {}, Care::exact, {}, 1} : attention.goal(context, look, hand.view());
        hand.move(fight.value_or(idle), skill, random, kStep);
        command.buttons |= scope.operate(context, fight.has_value(), gunfight.last_shot());
        if (fight && orders.ready) command.buttons |= gunfight.trigger(context, enemies, hand.view(), std::nullopt);
        apply(command.buttons, hand.view(), now, gunfight);
        std::printf("%.2f %.5f %.5f %d %.0f %.0f %.0f %d\n", now, hand.view().pitch, hand.view().yaw, command.buttons,
                    command.move.x, command.move.y, bot->v.fov, static_cast<int>(hud.weapon));
    }
}

}  // namespace

int main(int count, char** arguments) {
    // clang-format off
    options = {
        {"level", 90}, {"offset", 0}, {"seconds", 3}, {"runs", 1},  // Each run has its own seed.
        {"gun", 28}, {"pistol", 0}, {"grenade", 0},                 // A grenade is thrown at the enemy's place.
        {"x", 600}, {"y", 0}, {"speed", 0},                         // The enemy's
        {"appears", kNever}, {"vanishes", kNever}, {"reverses", kNever},
        {"mate", 0}, {"wall", kNever}, {"thickness", 16},           // Along x
        {"sound", 0},                                               // Along y
        {"alert", 1}, {"fire_at", 0}, {"flash", 0}, {"called", 0},
    };
    // clang-format on
    for (int index = 1; index < count; ++index) {
        const std::string option = arguments[index];
        options.at(option.substr(0, option.find('='))) = std::stof(option.substr(option.find('=') + 1));
    }
    for (int seed = 0; seed < static_cast<int>(options["runs"]); ++seed) {
        edicts = {};
        build_world();
        play(seed);
    }
}
