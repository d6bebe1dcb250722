"""Negotiations without a game: the real negotiator, fed lists drawn at random."""

from collections.abc import Iterator, Sequence

import numpy as np

from cobot.social.deception.casting import Member
from cobot.social.negotiation.negotiator import NegotiationResult, Negotiator
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society

SPREAD = 80.0
"""True utilities are drawn evenly from minus this to plus this, and so are a trickster's wishes."""


class Drill:
    """One squad, whose members keep their trust from one run to the next."""

    def __init__(self, settings: SocialSettings, size: int = 3, seed: int = 0) -> None:
        self.society = Society.shipped()
        self.bots = [self.society.character(f"bot {number}") for number in range(size)]
        self._rng = np.random.default_rng(seed)
        self._negotiator = Negotiator(settings, self.society, np.random.default_rng(seed))

    def run(
        self, encounters: int, cast: Sequence[Personality] = (), noise: float = 0.0
    ) -> Iterator[NegotiationResult]:
        """The first bots take the personalities in `cast`. Each entry of each list has its own noise."""
        honest = [Personality.HONEST] * (len(self.bots) - len(cast))
        squad = [Member(*pair) for pair in zip(self.bots, [*cast, *honest], strict=True)]
        shape = (len(squad), 1 << len(squad))
        for _ in range(encounters):
            sincere = self._rng.uniform(-SPREAD, SPREAD, shape[1]) + self._rng.normal(0, noise, shape)
            yield self._negotiator.negotiate(squad, sincere, self._rng.uniform(-SPREAD, SPREAD, shape))

    def excluded_share(self, encounters: int, noise: float) -> float:
        """How often a member of an honest squad is voted out."""
        return float(
            np.mean([negotiation.verdict.excluded for negotiation in self.run(encounters, noise=noise)])
        )

    def changed_share(self, encounters: int, cast: Sequence[Personality], noise: float) -> float:
        """How often the squad chooses otherwise than the sum of its sincere lists would."""
        negotiations = self.run(encounters, cast, noise)
        return float(np.mean([d.verdict.chosen != d.sincere.sum(axis=0).argmax() for d in negotiations]))

    def encounters_until(self, excluded: bool, cast: Sequence[Personality], noise: float) -> int | None:
        """When the first bot is first voted out, or in; None if not within a thousand encounters."""
        negotiations = enumerate(self.run(1000, cast, noise), 1)
        return next(
            (n for n, negotiation in negotiations if negotiation.verdict.excluded[0] == excluded), None
        )
