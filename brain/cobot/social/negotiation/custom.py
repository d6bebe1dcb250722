"""A researcher's own rules of negotiation, trust or trickery, and the checks on what they give."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cobot.social.diagrams.cells import Floats
from cobot.support.errors import CobotError


class CustomRules(NamedTuple):
    """Where one is None, CO-Bot's own rule applies. `cobot.TeamBrain` describes each."""

    negotiate: Callable[[Floats, Floats], int] | None = None
    trust: Callable[[float, bool], float] | None = None
    lie: Callable[[Floats, Floats, float], ArrayLike | None] | None = None

    def choice(self, heard: Floats, trust: Floats) -> int:
        assert self.negotiate
        chosen, options = self.negotiate(heard.copy(), trust), heard.shape[-1]
        if not isinstance(chosen, Integral) or not 0 <= chosen < options:
            raise CobotError(f"negotiate gave {chosen!r}, not a whole number from 0 to {options - 1}")
        return int(chosen)

    def trust_after(self, before: float, kept_faith: bool) -> float:
        assert self.trust
        after = self.trust(before, kept_faith)
        if not isinstance(after, Real) or not 0 <= after <= 1:
            raise CobotError(f"trust gave {after!r}, not a number from 0 to 1")
        return float(after)

    def false_list(self, sincere: Floats, selfish: Floats, trust: float) -> Floats | None:
        """None if the rule tells the truth."""
        assert self.lie
        lie = self.lie(sincere.copy(), selfish.copy(), trust)
        told = sincere if lie is None else np.asarray(lie, float)
        if told.shape != sincere.shape or not np.isfinite(told).all():
            raise CobotError(f"lie gave {told.tolist()}, not a list of {len(sincere)} finite numbers")
        return told if (told != sincere).any() else None


NO_CUSTOM_RULES = CustomRules()
