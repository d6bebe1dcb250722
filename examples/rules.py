"""Three brains that each replace one social rule, and leave the rest to CO-Bot.

cobot match --as cobot:brain=examples/rules.py:Grudge,social.tricksters=0.5
"""

import numpy as np

import cobot


class Ballot(cobot.TeamBrain):
    """Each bot votes for its favourite option, with the weight of its mates' trust."""

    def negotiate(self, heard: np.ndarray, trust: np.ndarray) -> int:
        return int(np.bincount(heard.argmax(axis=2).ravel(), weights=trust.ravel()).argmax())


class Grudge(cobot.TeamBrain):
    """One lie loses all trust, and it comes back slowly."""

    def trust(self, before: float, kept_faith: bool) -> float:
        return before + 0.05 * (1 - before) if kept_faith else 0.0


class WhiteLies(cobot.TeamBrain):
    """The more a trickster is trusted, the further it shades its list its own way."""

    def lie(self, sincere: np.ndarray, selfish: np.ndarray, trust: float) -> np.ndarray | None:
        return sincere + trust**2 * (selfish - sincere) if trust >= 0.5 else None
