"""The team's money: whether to save, force or buy in full, and what each bot gets."""

from collections.abc import Callable
from enum import Enum
from math import dist
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cobot.mind.events import GunGiven, SpendingChosen
from cobot.mind.settings import PRIMARIES
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import MAX_SQUAD
from cobot.wire.messages import Body, Item, Phase, State, Team, Vec
from cobot.world.atlas import Mission
from cobot.world.rules import GEAR_PRICES, GUNS, best_gun, has_primary, holds, worth

PRIMARIES_BEST_FIRST = sorted((gun for gun in GUNS if GUNS[gun].primary), key=lambda gun: -worth(gun))
GOOD_GUN = 65  # worth
CHEAP_RIFLES = (Item.GALIL, Item.FAMAS)
AMMO_MONEY = 120
LEAST_INCOME = 1400
HELMET_PRICE = GEAR_PRICES[Item.VESTHELM] - GEAR_PRICES[Item.VEST]
WORTH_UPGRADING = 15  # for a bot that could afford to lose the new gun at once
SAVED_FOR_RIFLE = 600  # towards the next rifle, kept back from grenades
RICH = 5500  # from which a bot buys the gun that it likes, and not just the best for the money
RETRY_SECONDS = 1.0  # after which a purchase should have arrived
MOST_TRIES = 5
WINDFALL = 1500  # that a plugin hands a bot in the buy zone, after which it shops again
REFUSAL_ROUNDS = 5  # after which a plugin may have changed its mind
GIFT_RANGE = 400.0
GIFT_SECONDS = 1.5  # to buy the gun and face the mate
AWP_CHANCE = 0.7  # that a team buys one in a round in which a bot who likes it best could

GunSharer = Callable[[Item, list[int]], int]
"""Says which of two to five bots gets a gun. `Item.NONE` stands for a mate's spare rifle."""


class Spending(Enum):
    SAVE = "save"  # who cannot afford a rifle buys a pistol at most, so as to have one next round
    FORCE = "force"  # whatever the money allows
    FULL = "full"


class Purchase(NamedTuple):
    time: float
    tries: int
    basket: list[Item]
    money: int  # before it


def spending(bots: list[Body], full_buy: int) -> Spending:
    ready = sum(worth(best_gun(bot.weapons)) >= GOOD_GUN or bot.money >= full_buy for bot in bots)
    if 2 * ready >= len(bots):
        return Spending.FULL
    # Saving is only worth a round if it brings rifles in the next.
    soon = sum(bot.money + LEAST_INCOME >= full_buy for bot in bots)
    return Spending.SAVE if 2 * soon >= len(bots) else Spending.FORCE


def _primary(bot: Body) -> Item:
    return next((gun for gun in PRIMARIES_BEST_FIRST if holds(bot.weapons, gun)), Item.NONE)


class Economy:
    def __init__(self, context: TeamContext, sharer: GunSharer | None = None) -> None:
        """Without a `sharer`, each bot buys to its own taste, and a spare rifle goes to the first in need."""
        self._context, self._sharer = context, sharer
        self._awp_buyer: int | None = None  # his slot, or 0 if the team buys none; None leaves it to each bot
        self._spending = Spending.FULL
        self._ordered: dict[int, Purchase] = {}  # by slot
        self._refused: set[Item] = set()
        self._gifts: dict[int, tuple[int, float]] = {}  # by giver: to whom, and when to throw

    def begin(self) -> None:
        beliefs = self._context.beliefs
        self._ordered.clear()
        self._gifts.clear()
        if beliefs.game.round % REFUSAL_ROUNDS == 0:
            self._refused.clear()
        self._spending = spending(list(beliefs.bots.values()), self._full_buy_price())
        if self._spending == Spending.SAVE and not self._context.tactics.saving:
            self._spending = Spending.FORCE
        self._context.note(SpendingChosen(self._spending.value))
        self._awp_buyer = None
        if self._spending == Spending.FULL and beliefs.game.phase == Phase.FREEZE and self._worth_buying():
            self._pair_up()
            self._pick_awp_buyer()

    def respawned(self, slot: int) -> None:
        self._ordered.pop(slot, None)

    def _full_buy_price(self) -> int:
        """The price of the least that counts as a full buy."""
        rifle = min((GUNS[gun].price for gun in self._worth_buying()), default=0)
        return rifle + AMMO_MONEY + GEAR_PRICES[Item.VEST] * self._context.tactics.armour_first

    def _pair_up(self) -> None:
        """A bot with a rifle and the money for another hands it to a mate who can afford none."""
        beliefs = self._context.beliefs
        bots = [bot for bot in beliefs.bots.values() if not bot.state & State.VIP]
        full_buy = self._full_buy_price()
        poor = [bot for bot in bots if not has_primary(bot.weapons) and bot.money < full_buy]
        for giver in sorted(bots, key=lambda bot: -bot.money):
            needs = full_buy * (1 if has_primary(giver.weapons) else 2)
            near = [bot for bot in poor if dist(bot.pos, giver.pos) < GIFT_RANGE]
            if near and giver.money >= needs:
                receiver = self._share(Item.NONE, near)
                poor = [bot for bot in poor if bot.slot != receiver]
                self._gifts[giver.slot] = (receiver, beliefs.now + GIFT_SECONDS)

    def _pick_awp_buyer(self) -> None:
        """A team has one AWP. If any who could buy it likes it best, they all have a say in who does."""
        context, bots = self._context, self._context.beliefs.bots.values()
        if not self._sharer:
            return
        price = GUNS[Item.AWP].price + AMMO_MONEY + GEAR_PRICES[Item.VEST]
        able = [
            bot
            for bot in bots
            if bot.money >= price
            and not (has_primary(bot.weapons) or bot.state & State.VIP)
            and not (bot.slot in self._gifts or any(context.style(bot.slot).weapons.values()))
        ]
        able.sort(key=lambda bot: Item.AWP not in context.habits(bot.slot).guns)
        liked = bool(able) and Item.AWP in context.habits(able[0].slot).guns
        lacking = self._on_sale(Item.AWP) and not any(holds(bot.weapons, Item.AWP) for bot in bots)
        buys = liked and lacking and context.rng.random() < AWP_CHANCE
        self._awp_buyer = self._share(Item.AWP, able) if buys else 0

    def _share(self, gun: Item, bots: list[Body]) -> int:
        slots = [bot.slot for bot in bots[:MAX_SQUAD]]
        return self._sharer(gun, slots) if self._sharer and len(slots) > 1 else slots[0]

    def look(self, slot: int) -> Vec | None:
        """Where a bot must face to throw its gun to a mate."""
        mate = self._context.beliefs.bots.get(self._gifts[slot][0]) if slot in self._gifts else None
        return (mate.pos[0], mate.pos[1], mate.pos[2] + 70) if mate else None

    def shop(self, bot: Body) -> tuple[list[Item], Item]:
        """What to buy now, and a gun to throw down first."""
        beliefs = self._context.beliefs
        if (
            not bot.state & State.BUY_ZONE
            or bot.state & State.VIP
            or beliefs.game.round == self._context.eco_round
        ):
            return [], Item.NONE
        last = self._ordered.get(bot.slot)
        if last is None or bot.money >= last.money + WINDFALL:
            last = Purchase(-1e9, 0, [], 0)
        gift = self._gifts.get(bot.slot)
        if gift and beliefs.now >= gift[1] and has_primary(bot.weapons):
            del self._gifts[bot.slot]
            given = _primary(bot)
            self._context.note(GunGiven(bot.slot, to=gift[0], gun=given))
            basket = self._basket(replace(bot, weapons=bot.weapons & ~(1 << given)))
            self._ordered[bot.slot] = Purchase(beliefs.now, 1, basket, bot.money)
            return basket, given
        if last.tries >= MOST_TRIES or beliefs.now - last.time < RETRY_SECONDS:
            return [], Item.NONE
        missing = [item for item in last.basket if item in GUNS and not holds(bot.weapons, item)]
        # If nothing at all was paid for, the first order may only have come too soon after the spawn.
        unpaid = bool(last.basket) and last.tries == 1 and bot.money >= last.money
        if not unpaid:
            self._refused.update(missing)
        basket = self._basket(bot) if missing or unpaid or not last.tries else []
        tries = last.tries + 1 if basket else MOST_TRIES
        self._ordered[bot.slot] = Purchase(beliefs.now, tries, basket, bot.money)
        return basket, Item.NONE

    def _worth_buying(self) -> list[Item]:
        """Best first. A deagle does better than the cheap guns, so those are for when there is no choice."""
        guns = [gun for gun in PRIMARIES_BEST_FIRST if self._on_sale(gun)]
        good = [gun for gun in guns if worth(gun) >= GOOD_GUN]
        if not self._context.tactics.cheap_rifles:
            good = [gun for gun in good if gun not in CHEAP_RIFLES]
        return good if good and self._on_sale(Item.DEAGLE) else guns

    def _on_sale(self, item: Item) -> bool:
        context = self._context
        ours = item not in GUNS or GUNS[item].team in (Team.NONE, context.team)
        return ours and item not in self._refused and holds(context.beliefs.game.allowed, item)

    def _favourite(self, bot: Body, held: Item, budget: int) -> Item:
        """A gun to the bot's own taste: the one it holds, or one drawn from those it can afford."""
        taste = {
            PRIMARIES[name]: odds for name, odds in self._context.style(bot.slot).weapons.items() if odds
        }
        if not taste and not held and bot.money >= RICH:
            taste = dict(self._context.habits(bot.slot).guns)
            if bot.slot == self._awp_buyer and self._on_sale(Item.AWP):
                taste = {Item.AWP: 1.0}
            elif self._awp_buyer is not None:
                taste.pop(Item.AWP, None)
        budget -= self._full_buy_price() if held else 0  # Only a rich bot gives up a gun it has.
        fitting = [gun for gun in taste if gun == held or (self._on_sale(gun) and GUNS[gun].price <= budget)]
        if not fitting:
            return Item.NONE
        odds = np.array([taste[gun] for gun in fitting])
        return fitting[self._context.rng.choice(len(fitting), p=odds / odds.sum())]

    def _grenades(self, bot: Body) -> list[Item]:
        """Those that it likes and lacks. A flashbang is for entries, in which a commanded bot has no part."""
        liked = self._context.style(bot.slot).grenades if self._context.tactics.grenades else ()
        kinds = dict.fromkeys(Item[name.upper()] for name in liked)
        if bot.slot in self._context.commanded:
            kinds.pop(Item.FLASHBANG, None)
        return [kind for kind in kinds if not holds(bot.weapons, kind) and self._on_sale(kind)]

    def _basket(self, bot: Body) -> list[Item]:
        context, basket, money = self._context, list[Item](), bot.money

        def take(item: Item, price: int) -> None:
            nonlocal money
            if price <= money:
                basket.append(item)
                money -= price

        allowed, guns = context.beliefs.game.allowed, self._worth_buying()
        held = _primary(bot) if holds(allowed, _primary(bot)) else Item.NONE
        promised = any(receiver == bot.slot for receiver, _ in self._gifts.values())
        armour = GEAR_PRICES[Item.VEST] if bot.armor < 50 else 0
        for_guns = money - AMMO_MONEY - armour * context.tactics.armour_first
        armed = promised or worth(held) >= GOOD_GUN or held in guns
        favourite = Item.NONE if promised else self._favourite(bot, held, for_guns)
        if favourite:
            if favourite != held:
                take(favourite, GUNS[favourite].price)
            held, armed = favourite, True
        for gun in [] if promised or favourite else guns:
            gain, spare = (WORTH_UPGRADING, self._full_buy_price()) if armed else (1, 0)
            if worth(gun) >= worth(held) + gain and GUNS[gun].price + spare <= for_guns:
                take(gun, GUNS[gun].price)
                held, armed = gun, True
                break
        sidearm = held == Item.NONE and not promised
        if sidearm and not holds(bot.weapons, Item.DEAGLE) and self._on_sale(Item.DEAGLE):
            take(Item.DEAGLE, GUNS[Item.DEAGLE].price)
        grenades = self._grenades(bot) if armed else []
        if Item.FLASHBANG in grenades and money >= GEAR_PRICES[Item.FLASHBANG] + AMMO_MONEY / 2:
            grenades.remove(Item.FLASHBANG)  # For its price, an entry gains more by it than by armour.
            take(Item.FLASHBANG, GEAR_PRICES[Item.FLASHBANG])
        if armed or self._spending != Spending.SAVE:
            money -= AMMO_MONEY
            if armour or not bot.state & State.HELMET:
                before = money
                take(Item.VESTHELM, armour + (0 if bot.state & State.HELMET else HELMET_PRICE))
                if armour and money == before:
                    take(Item.VEST, armour)
            defusing = context.team == Team.CT and context.atlas.mission == Mission.BOMB
            if defusing and not bot.state & State.KIT:
                take(Item.DEFUSER, GEAR_PRICES[Item.DEFUSER])
        basket += [Item.PRIMAMMO] * (held != Item.NONE) + [Item.SECAMMO] * (
            sidearm or money > SAVED_FOR_RIFLE
        )
        money -= SAVED_FOR_RIFLE
        for grenade in grenades:
            take(grenade, GEAR_PRICES[grenade])
        if Item.FLASHBANG in basket:  # The game lets a player carry two.
            take(Item.FLASHBANG, GEAR_PRICES[Item.FLASHBANG])
        return basket
