"""Rules that know who deals with whom: a Beta reputation, and a liar who remembers his victims.

cobot negotiate examples/negotiation.json --brain examples/reputation.py:Beta
cobot experiment trust --menu plays --brain examples/reputation.py:Beta --rounds 10
cobot match --as cobot:brain=examples/reputation.py:Wary,social.cast=probing
"""

from collections import Counter

import numpy as np
from scipy import stats

import cobot

PRIOR_DEALINGS = 2  # that earlier matches count for: with a stranger's trust of 0.5, a uniform prior


class Beta(cobot.TeamBrain):
    """Jøsang and Ismail's Beta reputation (2002): each judge counts each mate's kept and broken words."""

    def __init__(self) -> None:
        self.counts: dict[tuple[str, str], np.ndarray] = {}

    def _counts(self, judge: str, subject: str, trust: float) -> np.ndarray:
        return self.counts.setdefault((judge, subject), PRIOR_DEALINGS * np.array([trust, 1 - trust]))

    def trust(self, before: float, kept_faith: bool, judge: str, subject: str) -> float:
        counts = self._counts(judge, subject, before)
        counts += (kept_faith, not kept_faith)
        return float(counts[0] / counts.sum())

    def vote(self, passed: bool, trust: float, judge: str, subject: str) -> bool:
        """A list that passed counts, unless its sender very likely lies more often than not."""
        mostly_lies = stats.beta.cdf(0.5, *self._counts(judge, subject, trust))
        return passed and not mostly_lies > 0.8


class Wary(cobot.TeamBrain):
    """A trickster talks down each option that sends him in first, but less to a mate who has caught him."""

    def __init__(self) -> None:
        self.times_caught: Counter[tuple[str, str]] = Counter()

    def lie(
        self,
        sincere: np.ndarray,
        selfish: np.ndarray,
        trust: float,
        judge: str,
        subject: str,
        squad: list[str],
        menu: list[cobot.Option],
    ) -> np.ndarray:
        storms = np.array([option.roles[squad.index(subject)] == cobot.Role.STORM for option in menu])
        return sincere - storms * 4 * sincere.std() / 2 ** self.times_caught[subject, judge]

    def outcome(self, negotiation: cobot.Negotiation, died: list[str], killers: list[str]) -> None:
        if debate := negotiation.debate:
            self.times_caught.update(
                (liar, judge) for liar, judges in debate.caught.items() for judge in judges
            )
