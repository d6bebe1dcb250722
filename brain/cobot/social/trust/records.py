"""What the members of a squad think of each other.

Source: the thesis's equation 9.1 and "Updating Trust". The default rules add forgetting, and a separate
standing as a witness (section 11.2). Keeping that apart means that an honest bot who was fooled into
praising a liar loses its say about others, but is not voted out for it.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cobot.social.diagrams.cells import Bools, Floats

MEMORY = 0.93
"""Share of the past that survives each new dealing under the default rules."""
FALSE_WORD = 0.6
"""Share of its standing that a witness keeps when its word proves false."""
WORD_RECOVERY = 0.03
"""Share of its lost standing that it regains in any other encounter."""


class Bond(NamedTuple):
    """One player's record with another."""

    trustworthy: float = 2.0
    dealings: float = 4.0
    word: float = 1.0
    """Its standing as a witness, from 0 to 1."""

    @property
    def trust(self) -> float:
        return self.trustworthy / self.dealings

    def after(self, kept_faith: bool, penalty: float, forget: bool) -> "Bond":
        """The record after one dealing outside a negotiation."""
        ledger = Ledger(np.array([[self]]))
        ledger.record(np.array([[kept_faith]]), np.array([[penalty]]), forget)
        return Bond(*ledger.bonds[0, 0].tolist())


OWN_BOND = Bond(1.0, 1.0)


@dataclass
class Ledger:
    """A squad's bonds, [judge, subject, field of Bond]."""

    bonds: Floats

    @classmethod
    def of_strangers(cls, size: int, start: Bond) -> Self:
        return cls(
            np.array([[OWN_BOND if i == k else start for i in range(size)] for k in range(size)], float)
        )

    @property
    def trust(self) -> Floats:
        return self.bonds[..., 0] / self.bonds[..., 1]

    @property
    def word(self) -> Floats:
        return self.bonds[..., 2]

    def set_trust(self, judge: int, subject: int, trust: float) -> None:
        self.bonds[judge, subject, 0] = trust * self.bonds[judge, subject, 1]

    def record(self, passed: Bools, penalty: Floats, forget: bool) -> None:
        if forget:
            self.bonds[..., :2] *= MEMORY
        self.bonds[..., 0] += passed
        self.bonds[..., 1] += np.where(passed, 1.0, penalty)

    def record_testimony(self, proved_false: Bools) -> None:
        word = self.word
        word[:] = np.where(proved_false, word * FALSE_WORD, word + (1 - word) * WORD_RECOVERY)
