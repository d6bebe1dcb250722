"""How a probing trickster finds the largest lie that each mate lets pass.

Source: the thesis's section 10.2. A prober sees only what every bot sees: the votes, and the trust that each
mate reports. Departures: it keeps a small margin under the `oh` it found, since its mate's list is not quite
its own, and widens that margin when it is caught.
"""

from enum import IntEnum

import msgspec
import numpy as np

from cobot.social.diagrams.cells import Floats

FIRST_LIE = 8.0
"""Utility by which the first probe exaggerates."""
SMALLEST_LIE = 0.5
LARGEST_LIE = 256.0
"""More than any two utilities differ by: a mate who accepts this accepts anything."""
LINEAR_STEPS = 8
"""Steps between the last doubling that passed and the one that did not."""
MARGIN = 0.95
"""Share of the largest accepted exaggeration that is used afterwards."""
PROBING_TRUST = 0.55
"""Trust to regain before the next lie, so that a vote out can only mean that the list was caught."""
COUNTING_TRUST = 0.7
"""The same while searching for `h1`, which can be measured to within one entry only at high trust."""


def targets(sincere: Floats, selfish: Floats) -> list[int]:
    """The distribution that a trickster wants, then its rivals, the group's favourite first."""
    group, own = sincere.tolist(), selfish.tolist()
    most = max(own)
    rivals = [entry for entry, utility in enumerate(own) if utility < most]
    return [own.index(most), *sorted(rivals, key=group.__getitem__, reverse=True)]


class ProbeStage(IntEnum):
    DOUBLING_OH = 0
    STEPPING_OH = 1
    DOUBLING_H1 = 2
    STEPPING_H1 = 3
    DONE = 4


class Probe(msgspec.Struct, array_like=True):
    """What a prober has found out about one mate, by doubling a lie until it fails, then in small steps."""

    stage: ProbeStage = ProbeStage.DOUBLING_OH
    oh: float = 0.0
    """The largest exaggeration known to pass."""
    h1: float = 0.0
    """The most false entries known to pass, scaled to full trust."""
    size: float = FIRST_LIE
    step: float = 0.0
    entries: int = 1
    """With `size`, the next lie to try."""
    last_voted_in: bool = False
    """Whether the mate voted to keep it in last time."""

    def lie(self, sincere: Floats, aims: list[int], trust: float) -> Floats | None:
        """The false list for this mate, or None while trust must be regained. `aims` is from `targets`."""
        needed = PROBING_TRUST if self.stage <= ProbeStage.STEPPING_OH else COUNTING_TRUST
        if not self.last_voted_in or (trust < needed and self.stage != ProbeStage.DONE):
            return None
        if self.stage == ProbeStage.DONE:
            self.entries = max(1, int(trust * self.h1 + 1e-9))
        lie = sincere.tolist()
        lie[aims[0]] += self.size
        for rival in aims[1 : self.entries]:
            lie[rival] -= self.size
        return np.array(lie)

    def observe(self, voted_in: bool, lied: bool, trust: float, length: int) -> None:
        """Learns from the mate's vote. `trust` is what it reported beforehand; `length` is the list's."""
        self.last_voted_in = voted_in
        if not lied:
            return
        if self.stage <= ProbeStage.STEPPING_OH:
            self._search_oh(voted_in)
        elif self.stage <= ProbeStage.STEPPING_H1:
            self._search_h1(voted_in, trust, length)
        elif voted_in:
            self.size = min(self.size / MARGIN**0.1, self.oh * MARGIN)
        else:
            self.size *= MARGIN**2

    def _search_oh(self, passed: bool) -> None:
        doubling = self.stage == ProbeStage.DOUBLING_OH
        if passed:
            self.oh = self.size
        if passed and self.size < LARGEST_LIE:
            self.size += self.size if doubling else self.step
        elif not self.oh and self.size > SMALLEST_LIE:
            self.size /= 2
        elif doubling and not passed and self.oh:
            self.stage, self.step = ProbeStage.STEPPING_OH, self.oh / LINEAR_STEPS
            self.size = self.oh + self.step
        else:
            self.oh = self.oh or SMALLEST_LIE
            self.stage, self.size, self.entries = ProbeStage.DOUBLING_H1, self.oh * MARGIN, 2

    def _search_h1(self, passed: bool, trust: float, length: int) -> None:
        doubling = self.stage == ProbeStage.DOUBLING_H1
        if passed:
            self.h1 = max(self.h1, min(self.entries, length) / trust)
            if self.entries < length:
                self.entries += self.entries if doubling else 1
            elif length > 4:
                # A pair's four entries are too few to show that the mate has no limit.
                self.stage = ProbeStage.DONE
        elif doubling and self.entries > 2:
            self.stage, self.entries = ProbeStage.STEPPING_H1, self.entries // 2 + 1
        else:
            self.stage = ProbeStage.DONE
