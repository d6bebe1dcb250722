"""How far one player trusts another, and how that changes.

Source: the thesis's equation 9.1 and "Updating Trust". The default rules add forgetting, and a separate
credibility as a witness (section 11.2). Keeping that apart means that an honest bot who was fooled into
praising a liar loses its say about others, but is not voted out for it.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cobot.social.diagrams.cells import Bools, Floats

TRUST_KEPT = 0.93
"""Share of the past that survives each new dealing under the default rules."""
CREDIBILITY_KEPT = 0.6
"""Share of its credibility that a witness keeps when its testimony proves false."""
CREDIBILITY_RECOVERY = 0.03
"""Share of its lost credibility that it regains in any other encounter."""


class TrustRecord(NamedTuple):
    """One bot's experience of one mate. Trust is the share of dealings in which he kept faith."""

    trustworthy: float = 2.0
    dealings: float = 4.0
    credibility: float = 1.0
    """How far the bot believes what this mate says about others, from 0 to 1."""

    @property
    def trust(self) -> float:
        return self.trustworthy / self.dealings

    def after(self, kept_faith: bool, penalty: float, forget: bool) -> "TrustRecord":
        """The record after one dealing outside a negotiation."""
        trust_matrix = TrustMatrix(np.array([[self]]))
        trust_matrix.record(np.array([[kept_faith]]), np.array([[penalty]]), forget)
        return TrustRecord(*trust_matrix.records[0, 0].tolist())


SELF_TRUST = TrustRecord(1.0, 1.0)


@dataclass
class TrustMatrix:
    """A squad's trust records as one array, [judge, subject, field of `TrustRecord`]."""

    records: Floats

    @classmethod
    def of_strangers(cls, size: int, start: TrustRecord) -> Self:
        return cls(
            np.array([[SELF_TRUST if i == k else start for i in range(size)] for k in range(size)], float)
        )

    @property
    def trust(self) -> Floats:
        return self.records[..., 0] / self.records[..., 1]

    @property
    def credibility(self) -> Floats:
        return self.records[..., 2]

    def set_trust(self, judge: int, subject: int, trust: float) -> None:
        self.records[judge, subject, 0] = trust * self.records[judge, subject, 1]

    def record(self, passed: Bools, penalty: Floats, forget: bool) -> None:
        if forget:
            self.records[..., :2] *= TRUST_KEPT
        self.records[..., 0] += passed
        self.records[..., 1] += np.where(passed, 1.0, penalty)

    def record_testimony(self, proved_false: Bools) -> None:
        credibility = self.credibility
        credibility[:] = np.where(
            proved_false,
            credibility * CREDIBILITY_KEPT,
            credibility + (1 - credibility) * CREDIBILITY_RECOVERY,
        )
