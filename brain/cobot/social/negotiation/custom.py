"""The steps of a negotiation that a researcher's rules can replace.

`mind/custom_rules.py` makes them from a team brain's methods, and an environment from its agents.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from cobot.social.deception.tricksters import CustomLies
from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.honest_range import HonestRange
from cobot.social.negotiation.voting import CustomVotes, Judges, Verdict, vote
from cobot.social.settings import VotingRules


class Dealing(NamedTuple):
    """One occasion on which a bot revises its trust in a mate."""

    before: float
    kept_faith: bool
    judge: str
    subject: str
    over_a_list: bool
    """Otherwise the judge has seen what the subject did."""


class CustomRules(NamedTuple):
    """Where one is None, CO-Bot's own rule applies."""

    lies: CustomLies | None = None
    votes: CustomVotes | None = None
    trust: Callable[[Dealing], float] | None = None
    choice: Callable[[Floats, Floats], int] | None = None
    """From the lists heard and the trust beforehand, the option to play."""

    def agree(
        self,
        procedure: VotingRules,
        names: Sequence[str],
        judges: Judges,
        own: Floats,
        heard: Floats,
        testimony: Floats | None,
        honest_range: HonestRange | None = None,
    ) -> Verdict:
        """`voting.vote`, with these rules in place of its votes, its update of trust and its choice."""
        before = judges.trust_matrix.trust
        verdict = vote(procedure, judges, own, heard, testimony, honest_range, self.votes)
        if self.trust and procedure.trust:
            for k, i in permutations(range(len(names)), 2):
                dealing = Dealing(float(before[k, i]), bool(verdict.passed[k, i]), names[k], names[i], True)
                judges.trust_matrix.set_trust(k, i, self.trust(dealing))
        if not self.choice:
            return verdict
        return replace(verdict, chosen=self.choice(heard, before), excluded=np.zeros(len(names), bool))


NO_CUSTOM_RULES = CustomRules()
