"""Moves trust between the characters, who remember it, and the arrays that a negotiation works on."""

from collections.abc import Sequence

import numpy as np

from cobot.social.society import Character, Society
from cobot.social.trust.records import OWN_BOND, Bond, Ledger


def recall_trust(bots: Sequence[Character]) -> Ledger:
    bonds = [value for k in bots for i in bots for value in (OWN_BOND if i is k else k.bond(i.key))]
    return Ledger(np.array(bonds).reshape(len(bots), len(bots), -1))


def remember_trust(society: Society, bots: Sequence[Character], ledger: Ledger) -> None:
    for bot, bonds in zip(bots, ledger.bonds.tolist(), strict=True):
        for mate, bond in zip(bots, bonds, strict=True):
            if mate is not bot:
                bot.traits.bonds[mate.key] = Bond._make(bond)
        society.unsaved.add(bot.name)
