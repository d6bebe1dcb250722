"""The game's numbers that decisions rest on: prices, kinds of gun, and timings."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from cobot.wire.messages import GUN_WORTH, Event, EventKind, Item, Team

SIDES = (Team.T, Team.CT)
RUN_SPEED = 225.0  # units a second, with a rifle in hand
EYE_HEIGHT = 53.0
STEP_HEIGHT = 18.0  # a player walks up anything this low
PLANT_SECONDS = 3.0
DEFUSE_SECONDS = 10.0
KIT_DEFUSE_SECONDS = 5.0
BLAST_RANGE = 1750.0  # the bomb hurts this far, through walls
STEP_RANGE = 1100.0  # running is heard this far, as bridge_dll/senses/hearing.cpp decides
HE_RANGE = 350.0


class Reach(IntEnum):
    """The distance a weapon is made for, as the thesis classes them."""

    SHORT = 0
    MEDIUM = 1
    LONG = 2


class Gun(NamedTuple):
    price: int
    reach: Reach
    primary: bool = True
    team: Team = Team.NONE  # the only side that can buy it, if any


GUNS = {
    Item.GLOCK18: Gun(400, Reach.SHORT, primary=False),
    Item.USP: Gun(500, Reach.SHORT, primary=False),
    Item.P228: Gun(600, Reach.SHORT, primary=False),
    Item.DEAGLE: Gun(650, Reach.SHORT, primary=False),
    Item.FIVESEVEN: Gun(750, Reach.SHORT, primary=False, team=Team.CT),
    Item.ELITE: Gun(800, Reach.SHORT, primary=False, team=Team.T),
    Item.M3: Gun(1700, Reach.SHORT),
    Item.XM1014: Gun(3000, Reach.SHORT),
    Item.TMP: Gun(1250, Reach.SHORT, team=Team.CT),
    Item.MAC10: Gun(1400, Reach.SHORT, team=Team.T),
    Item.MP5NAVY: Gun(1500, Reach.SHORT),
    Item.UMP45: Gun(1700, Reach.SHORT),
    Item.P90: Gun(2350, Reach.SHORT),
    Item.GALIL: Gun(2000, Reach.MEDIUM, team=Team.T),
    Item.FAMAS: Gun(2250, Reach.MEDIUM, team=Team.CT),
    Item.AK47: Gun(2500, Reach.MEDIUM, team=Team.T),
    Item.M4A1: Gun(3100, Reach.MEDIUM, team=Team.CT),
    Item.SG552: Gun(3500, Reach.MEDIUM, team=Team.T),
    Item.AUG: Gun(3500, Reach.MEDIUM, team=Team.CT),
    Item.M249: Gun(5750, Reach.MEDIUM),
    Item.SCOUT: Gun(2750, Reach.LONG),
    Item.AWP: Gun(4750, Reach.LONG),
    Item.SG550: Gun(4200, Reach.LONG, team=Team.CT),
    Item.G3SG1: Gun(5000, Reach.LONG, team=Team.T),
}
GEAR_PRICES = {
    Item.VEST: 650,
    Item.VESTHELM: 1000,
    Item.DEFUSER: 200,
    Item.HEGRENADE: 300,
    Item.FLASHBANG: 200,
    Item.SMOKEGRENADE: 300,
}
_PRIMARIES = sum(1 << item for item, gun in GUNS.items() if gun.primary)


def holds(weapons: int, item: Item) -> bool:
    return bool(weapons >> item & 1)


def has_primary(weapons: int) -> bool:
    return bool(weapons & _PRIMARIES)


@lru_cache(maxsize=1024)
def best_gun(weapons: int) -> Item:
    """The gun to fight with among these weapon bits, or the knife."""
    return next((gun for gun in GUN_WORTH if weapons >> gun & 1), Item.KNIFE)


def worth(item: Item) -> int:
    """How much a bot would rather fight with it, up to 100. A knife is 0."""
    return GUN_WORTH.get(item, 0)


def reach(item: Item) -> Reach:
    return GUNS[item].reach if item in GUNS else Reach.SHORT


def ends_round(event: Event) -> bool:
    """The restart as a side gets its first player is reported like a round's end, and is none."""
    return event.kind == EventKind.ROUND_END and event.text != "Game_Commencing"


def opponent(team: Team) -> Team:
    return Team.CT if team == Team.T else Team.T
