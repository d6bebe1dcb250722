#include "motor/hands.h"

#include <string>

#include "senses/duels.h"

namespace cobot {
namespace {

using wire::Item;
using wire::UseKind;

constexpr double kDrawSeconds = 0.75, kPinSeconds = 0.55, kThrowPatience = 3;
constexpr double kSecondThoughts = 0.6;  // After a throw, made or not, orders for it may still be on their way.
constexpr float kStandingSpeed = 60;
constexpr double kPressSeconds = 1.1;  // A hostage ignores a second use within a second.
constexpr float kUseRange = 56;        // The game allows 64.
constexpr float kSidearmRange = 800;   // Within this, drawing a pistol beats reloading.

std::string_view buy_alias(Item item) {
    switch (item) {
        case Item::glock18: return "glock";
        case Item::fiveseven: return "fn57";
        case Item::elite: return "elites";
        case Item::mp5navy: return "mp5";
        case Item::hegrenade: return "hegren";
        case Item::flashbang: return "flash";
        case Item::smokegrenade: return "sgren";
        case Item::vest: return "vest";
        case Item::vesthelm: return "vesthelm";
        case Item::defuser: return "defuser";
        case Item::primammo: return "primammo";
        case Item::secammo: return "secammo";
        case Item::c4:
        case Item::knife: return "";
        default: return game::weapon_name(item);
    }
}

std::string entity_name(Item item) { return "weapon_" + std::string(game::weapon_name(item)); }

std::uint32_t carried(const edict_t* bot) { return static_cast<std::uint32_t>(bot->v.weapons); }

std::uint32_t usable(const edict_t* bot, std::uint32_t allowed) {
    return carried(bot) & (allowed | 1U << static_cast<unsigned>(Item::knife));
}

bool fit_to_fire(int slot, Item item) {
    return gun(item).action == Action::blade || (gun(item).clip > 0 && holds(loaded_guns(slot), item));
}

bool is_grenade(Item item) { return item == Item::hegrenade || item == Item::flashbang || item == Item::smokegrenade; }

}  // namespace

void Hands::obey(const wire::Order& order, edict_t* bot, std::uint32_t allowed) {
    ordered_ = order.weapon;
    use_ = order.use;
    const bool free = !toss_ && engine::now >= next_toss_;
    if (order.toss && free && is_grenade(order.toss->grenade) && holds(carried(bot) & allowed, order.toss->grenade)) {
        toss_ = order.toss;
        lineup_ = {};
        toss_until_ = engine::now + kThrowPatience;
        pin_pulled_ = 0;
    }
    if (holds(carried(bot), order.drop)) engine::client_command(bot, {"drop", entity_name(order.drop)});
    for (const Item item : order.buy) {
        const bool permitted = item >= Item::vest || holds(allowed, item);
        if (permitted && !buy_alias(item).empty()) engine::client_command(bot, {buy_alias(item)});
    }
}

bool Hands::absorbed(int slot) const {
    return occupied(slot) || best_ == Item::none || (toss_ && best_ == Item::knife);
}

bool Hands::occupied(int slot) const {
    return (use_ && use_->urgent && game::player(slot).busy()) || (toss_ && pin_pulled_ > 0);
}

Item Hands::choose(const Moment& moment, const Fighter& fighter, std::uint32_t allowed, bool armed) const {
    const std::uint32_t weapons = usable(moment.bot, allowed);
    if (toss_ && lineup_.view()) return toss_->grenade;
    if (planting_ && !fighter.fighting()) return Item::c4;
    if (!armed && !fighter.fighting() && ordered_ != Item::none && holds(weapons, ordered_)) return ordered_;
    if (holds(weapons, preferred_) && fit_to_fire(moment.slot, preferred_)) return preferred_;
    if (fighter.fighting() && gun(held_).clip > 0 && holds(weapons, held_)) {
        if (game::player(moment.slot).clip() > 0) return held_;
        const Item spare = best_gun(moment.slot, weapons, true);
        const bool quicker = engine::now + kDrawSeconds < reloaded_at_ || !reloading();
        if (fighter.range() < kSidearmRange && gun(spare).clip > 0 && quicker) return spare;
    }
    return best_;
}

void Hands::reload(const Moment& moment, const Fighter& fighter, Stride& stride) {
    const game::Player& player = game::player(moment.slot);
    const Gun& held = gun(held_);
    if (!ready() || player.clip() >= held.clip || player.reserve(held_) == 0) return;
    const double quiet = engine::now - fighter.last_fought();
    const float share = static_cast<float>(player.clip()) / static_cast<float>(held.clip);
    if (share == 0 || (share < 0.3F && quiet > 1) || (share < 0.6F && quiet > 5)) {
        stride.buttons |= button::kReload;
        reloaded_at_ = engine::now + held.reload;
    }
}

void Hands::equip(const Moment& moment, const Fighter& fighter, std::uint32_t allowed, bool armed, Stride& stride) {
    const game::Player& player = game::player(moment.slot);
    if (player.weapon != held_) {
        held_ = player.weapon;
        drawn_at_ = engine::now + kDrawSeconds;
        reloaded_at_ = 0;
    }
    const bool threatened = fighter.target() != 0 && !absorbed(moment.slot);
    if (toss_ && (engine::now > toss_until_ || threatened)) toss_.reset();
    if (occupied(moment.slot)) return;
    if (engine::now >= next_switch_) {
        best_ = best_gun(moment.slot, usable(moment.bot, allowed), false);
        const Item wanted = choose(moment, fighter, allowed, armed);
        const bool switching = wanted != held_ && wanted != Item::none;
        if (switching) engine::client_command(moment.bot, {entity_name(wanted)});
        next_switch_ = engine::now + (switching ? 0.3 : 0.1);
    }
    // The game ignores a reload until the last shot's cycle is over, so the key stays down for a while.
    if (engine::now < reloaded_at_ - gun(held_).reload + 0.3) stride.buttons |= button::kReload;
    reload(moment, fighter, stride);
}

void Hands::toss(const Moment& moment, Angles view, Stride& stride) {
    stride.move = brake(moment.bot, moment.seconds);
    stride.buttons = 0;
    if (!lineup_.done() && velocity(moment.bot).length() <= kStandingSpeed) lineup_.search(moment, *toss_);
    if (!lineup_.done()) return;
    stride.view = lineup_.view();
    if (!stride.view) {
        toss_until_ = std::min(toss_until_, engine::now);
        next_toss_ = engine::now + kSecondThoughts;
        return;
    }
    if (held_ != toss_->grenade || !ready()) return;
    if (pin_pulled_ == 0) pin_pulled_ = engine::now;
    if (engine::now < pin_pulled_ + kPinSeconds || view.to(*stride.view).size() > 2) {
        stride.buttons |= button::kAttack;
        return;
    }
    toss_.reset();
    next_toss_ = engine::now + kSecondThoughts;
    next_switch_ = engine::now + 0.15;  // It leaves the hand with the next command.
}

bool Hands::use(const Moment& moment, bool arrived, Angles view, Stride& stride) {
    const game::Player& player = game::player(moment.slot);
    const V3 point(use_->point);
    if (use_->kind == UseKind::plant) {
        planting_ = player.has_bomb && player.in_site && (arrived || use_->urgent || player.busy());
        if (!planting_) return false;
        stride.move = brake(moment.bot, moment.seconds);
        stride.buttons = button::kDuck | (held_ == Item::c4 ? button::kAttack : 0);
        return false;
    }
    // Crouching brings something on the floor within reach.
    const bool low = point.z < feet(moment.bot).z + 20;
    const float away = (point - (low ? feet(moment.bot).raised(18) : origin(moment.bot))).length();
    if (away > kUseRange + (arrived ? 16 : 0) && !player.busy()) return false;
    if (!on_ground(moment.bot)) return false;
    stride.view = Angles::along(point - eye(moment.bot));
    // A bomb that was only heard may lie further on, so it keeps going until the defuse has begun.
    const bool groping = use_->kind == UseKind::hold && !arrived && !player.busy();
    if (!groping) stride.move = brake(moment.bot, moment.seconds);
    stride.buttons = low && (!groping || velocity(moment.bot).length() < kStandingSpeed / 2) ? button::kDuck : 0;
    if (view.to(*stride.view).size() > (use_->kind == UseKind::hold ? 30 : 8)) return true;
    if (use_->kind == UseKind::hold) {
        stride.buttons |= button::kUse;
    } else if (engine::now >= next_press_) {
        stride.buttons |= button::kUse;
        next_press_ = engine::now + kPressSeconds;
    }
    return true;
}

bool Hands::work(const Moment& moment, bool arrived, Angles view, Stride& stride) {
    planting_ = false;
    if (toss_) {
        toss(moment, view, stride);
        return true;
    }
    return use_ && use(moment, arrived, view, stride);
}

}  // namespace cobot
