"""What sets one character's play apart from another's: its skill and its favourite guns.

A name always gives the same habits, so nothing has to be stored and one seed gives one match.
"""

import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cobot.wire.messages import Item

SKILL_SPREAD = 3.0  # points either way, on the scale of 0 to 100
FAVOURITE_ODDS = 3.0  # on its favourite kind of gun, against 1 on its side's standard rifle
STANDARD_RIFLES = (Item.AK47, Item.M4A1)
FAVOURITES = {  # The guns of each kind, and the share of characters who prefer it.
    STANDARD_RIFLES: 0.34,
    (Item.SG552, Item.AUG): 0.32,
    (Item.AWP,): 0.22,
    (Item.GALIL, Item.FAMAS): 0.03,
    (Item.P90, Item.MP5NAVY): 0.06,
    (Item.XM1014,): 0.03,
}


class Habits(NamedTuple):
    skill_offset: float
    guns: dict[Item, float]  # the odds of buying each


@lru_cache(maxsize=256)
def habits_of(name: str) -> Habits:
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    favourite = list(FAVOURITES)[rng.choice(len(FAVOURITES), p=list(FAVOURITES.values()))]
    guns = {Item.SG552: 0.4, Item.AUG: 0.4} | dict.fromkeys(STANDARD_RIFLES, 1.0)
    return Habits(
        round(rng.uniform(-SKILL_SPREAD, SKILL_SPREAD)), guns | dict.fromkeys(favourite, FAVOURITE_ODDS)
    )
