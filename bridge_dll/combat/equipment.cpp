#include "combat/equipment.h"

#include <string>

#include "combat/buying.h"

namespace cobot {
namespace {

using wire::Item;
using wire::UseKind;

constexpr double kDrawSeconds = 0.75, kPinSeconds = 0.55, kThrowPatience = 3;
constexpr double kRepeatGuard = 0.6;  // After a throw, made or not, orders for it may still be on their way.
constexpr float kStandingSpeed = 60;
constexpr double kPressSeconds = 1.1;  // A hostage ignores a second use within a second.
constexpr float kUseRange = 56;        // The game allows 64.
constexpr float kSidearmRange = 800;   // Within this, drawing a pistol beats reloading.

std::string entity_name(Item item) { return "weapon_" + std::string(game::weapon_name(item)); }

std::uint32_t carried(const edict_t* bot) { return static_cast<std::uint32_t>(bot->v.weapons); }

std::uint32_t usable(const edict_t* bot, std::uint32_t allowed) {
    return carried(bot) & (allowed | item_bit(Item::knife));
}

bool fit_to_fire(const game::Player& player, Item item) {
    return gun(item).kind == GunKind::knife || (gun(item).clip > 0 && player.clips[static_cast<std::size_t>(item)] > 0);
}

bool is_grenade(Item item) { return item == Item::hegrenade || item == Item::flashbang || item == Item::smokegrenade; }

// The pistol to draw, or none: when the enemy is beyond a shotgun's reach, or upon a sniper who has just missed.
Item pistol_for_range(const BotContext& context, const Gunfight& gunfight, std::uint32_t weapons) {
    constexpr float kShotgunReach = 1000, kTooNearToSnipe = 350;
    const Gun& held = gun(context.hud.weapon);
    const bool too_far = held.kind == GunKind::shotgun && gunfight.range() > kShotgunReach;
    const bool too_near =
        held.kind == GunKind::bolt && gunfight.range() < kTooNearToSnipe && context.now < gunfight.last_shot() + 0.5;
    if (gunfight.target() == 0 || !(too_far || too_near)) return Item::none;
    const Item spare = best_gun(context.hud, weapons & ~item_bit(held.item), true);
    return gun(spare).kind == GunKind::pistol ? spare : Item::none;
}

}  // namespace

void Equipment::obey(const wire::Order& order, const BotContext& context, std::uint32_t allowed) {
    edict_t* bot = context.bot;
    ordered_ = order.weapon;
    use_ = order.use;
    const bool free = !throw_ && context.now >= next_throw_;
    if (order.toss && free && is_grenade(order.toss->grenade) && holds(carried(bot) & allowed, order.toss->grenade)) {
        throw_ = order.toss;
        lineup_ = {};
        throw_until_ = context.now + kThrowPatience;
        pin_pulled_ = 0;
    }
    if (holds(carried(bot), order.drop)) engine::client_command(bot, {"drop", entity_name(order.drop)});
    for (const Item item : order.buy) buy(bot, item, allowed);
}

bool Equipment::ignores_enemies(const BotContext& context) const {
    return occupied(context) || best_ == Item::none || (throw_ && best_ == Item::knife);
}

bool Equipment::occupied(const BotContext& context) const {
    return (use_ && use_->urgent && context.busy()) || (throw_ && pin_pulled_ > 0);
}

Item Equipment::choose(const BotContext& context, const Gunfight& gunfight, std::uint32_t allowed, bool armed) const {
    const std::uint32_t weapons = usable(context.bot, allowed);
    if (throw_ && lineup_.view()) return throw_->grenade;
    if (planting_ && !gunfight.fighting(context.now)) return Item::c4;
    if (!armed && !gunfight.fighting(context.now) && ordered_ != Item::none && holds(weapons, ordered_))
        return ordered_;
    if (holds(weapons, preferred_) && fit_to_fire(context.hud, preferred_)) return preferred_;
    if (const Item pistol = pistol_for_range(context, gunfight, weapons); pistol != Item::none) return pistol;
    if (gunfight.fighting(context.now) && gun(held_).clip > 0 && holds(weapons, held_)) {
        if (context.hud.clip() > 0) return held_;
        const Item spare = best_gun(context.hud, weapons, true);
        const bool quicker = context.now + kDrawSeconds < reloaded_at_ || !reloading(context.now);
        if (gunfight.range() < kSidearmRange && gun(spare).clip > 0 && quicker) return spare;
    }
    return best_;
}

void Equipment::reload(const BotContext& context, const Gunfight& gunfight, MoveCommand& command) {
    const game::Player& player = context.hud;
    const Gun& held = gun(held_);
    if (!ready(context.now) || player.clip() >= held.clip || player.reserve(held_) == 0) return;
    const double quiet = context.now - gunfight.last_fought();
    const float share = static_cast<float>(player.clip()) / static_cast<float>(held.clip);
    if (share == 0 || (share < 0.3F && quiet > 1) || (share < 0.6F && quiet > 5)) {
        command.buttons |= button::kReload;
        reloaded_at_ = context.now + held.reload;
    }
}

void Equipment::equip(const BotContext& context, const Gunfight& gunfight, std::uint32_t allowed, bool armed,
                      MoveCommand& command) {
    const game::Player& player = context.hud;
    if (player.weapon != held_) {
        held_ = player.weapon;
        drawn_at_ = context.now + kDrawSeconds;
        reloaded_at_ = 0;
    }
    const bool threatened = gunfight.target() != 0 && !ignores_enemies(context);
    if (throw_ && (context.now > throw_until_ || threatened)) throw_.reset();
    if (occupied(context)) return;
    if (context.now >= next_switch_) {
        best_ = best_gun(context.hud, usable(context.bot, allowed), false);
        const Item wanted = choose(context, gunfight, allowed, armed);
        const bool switching = wanted != held_ && wanted != Item::none;
        if (switching) engine::client_command(context.bot, {entity_name(wanted)});
        next_switch_ = context.now + (switching ? 0.3 : 0.1);
    }
    // The game ignores a reload until the last shot's cycle is over, so the key stays down for a while.
    if (context.now < reloaded_at_ - gun(held_).reload + 0.3) command.buttons |= button::kReload;
    reload(context, gunfight, command);
}

void Equipment::throw_grenade(const BotContext& context, Angles view, MoveCommand& command) {
    command.move = brake(context.bot, context.seconds);
    command.buttons = 0;
    if (!lineup_.done() && velocity(context.bot).length() <= kStandingSpeed) lineup_.search(context, *throw_);
    if (!lineup_.done()) return;
    command.view = lineup_.view();
    if (!command.view) {
        throw_until_ = std::min(throw_until_, context.now);
        next_throw_ = context.now + kRepeatGuard;
        return;
    }
    if (held_ != throw_->grenade || !ready(context.now)) return;
    if (pin_pulled_ == 0) pin_pulled_ = context.now;
    if (context.now < pin_pulled_ + kPinSeconds || view.to(*command.view).size() > 2) {
        command.buttons |= button::kAttack;
        return;
    }
    throw_.reset();
    next_throw_ = context.now + kRepeatGuard;
    next_switch_ = context.now + 0.15;  // It leaves the hand with the next command.
}

bool Equipment::use(const BotContext& context, bool arrived, Angles view, MoveCommand& command) {
    const game::Player& player = context.hud;
    const V3 point(use_->point);
    if (use_->kind == UseKind::plant) {
        planting_ = player.has_bomb && player.in_site && (arrived || use_->urgent || context.busy());
        if (!planting_) return false;
        command.move = brake(context.bot, context.seconds);
        command.buttons = button::kDuck | (held_ == Item::c4 ? button::kAttack : 0);
        return false;
    }
    // Crouching brings something on the floor within reach.
    const bool low = point.z < feet(context.bot).z + 20;
    const float away = (point - (low ? feet(context.bot).raised(18) : origin(context.bot))).length();
    if (away > kUseRange + (arrived ? 16 : 0) && !context.busy()) return false;
    if (!on_ground(context.bot)) return false;
    command.view = Angles::along(point - eye(context.bot));
    // A bomb that was only heard may lie further on, so it keeps going until the defuse has begun.
    const bool searching = use_->kind == UseKind::hold && !arrived && !context.busy();
    if (!searching) command.move = brake(context.bot, context.seconds);
    command.buttons = low && (!searching || velocity(context.bot).length() < kStandingSpeed / 2) ? button::kDuck : 0;
    if (view.to(*command.view).size() > (use_->kind == UseKind::hold ? 30 : 8)) return true;
    if (use_->kind == UseKind::hold) {
        command.buttons |= button::kUse;
    } else if (context.now >= next_press_) {
        command.buttons |= button::kUse;
        next_press_ = context.now + kPressSeconds;
    }
    return true;
}

bool Equipment::work(const BotContext& context, bool arrived, Angles view, MoveCommand& command) {
    planting_ = false;
    if (throw_) {
        throw_grenade(context, view, command);
        return true;
    }
    return use_ && use(context, arrived, view, command);
}

}  // namespace cobot
