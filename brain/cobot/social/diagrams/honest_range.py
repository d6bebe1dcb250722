"""What a squad can expect of each member's list, when some of what goes into it is known only to him."""

from typing import NamedTuple, Self

import numpy as np

from cobot.social.diagrams.cells import Floats


class Expectation(NamedTuple):
    """The lists that each judge's own diagram gives for each seat, [judge, seat, option]."""

    sincere: Floats
    selfish: Floats
    doubt: Floats
    """How far what he alone knows could move an honest mate's entry."""


class HonestRange(NamedTuple):
    """Each array is [seat, option]. Every member works out the same one, from what they all know."""

    usual: Floats
    """The list of an honest bot with nothing of its own to add."""
    low: Floats
    high: Floats
    """With `low`, how far what he alone knows could move each entry."""
    selfish: Floats
    """The usual list of a bot who put his own good first."""

    def nearest(self, heard: Floats) -> Floats:
        """For lists whose last axes are [seat, option]: the closest that an honest bot could have sent."""
        return np.minimum(np.maximum(heard, self.low), self.high)

    def shifted(self, seat: int, shift: Floats) -> Self:
        """The range once one member has said something that would move his list by so much."""
        low, high = self.low.copy(), self.high.copy()
        low[seat] += shift
        high[seat] += shift
        return self._replace(low=low, high=high)


class MenuLists(NamedTuple):
    """A squad's lists for one menu, each [seat, option]."""

    sincere: Floats
    selfish: Floats
    honest_range: HonestRange
