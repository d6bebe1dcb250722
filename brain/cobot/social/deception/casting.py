"""Which bots are honest and which are tricksters, on one team and for one map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cobot.social.deception.lie_strategies import KNOWN, UNSEEN
from cobot.social.settings import AnyPersonality, Personality, SocialSettings
from cobot.social.society import Character, Society

_TRICKSTERS = {"known": KNOWN, "all": KNOWN + UNSEEN}


class Member(NamedTuple):
    """A bot in a squad."""

    character: Character
    personality: AnyPersonality


def captain_of(squad: Sequence[Member]) -> int:
    """The seat of the most experienced honest bot."""
    standing = [(each.personality == Personality.HONEST, each.character.traits.encounters) for each in squad]
    return standing.index(max(standing))


class Casting:
    def __init__(self, settings: SocialSettings, society: Society, rng: np.random.Generator) -> None:
        self._settings, self._society, self._rng = settings, society, rng
        self._drawn: dict[str, AnyPersonality] = {}

    def member(self, name: str, team: Sequence[str]) -> Member:
        """The bot with its personality. `team` is the names of all the bots on its side."""
        settings, character = self._settings, self._society.character(name)
        if (rank := sum(other < name for other in team)) < len(settings.cast):
            return Member(character, settings.cast[rank])
        if settings.recast == "never":
            return Member(character, character.personality(settings.tricksters))
        if name not in self._drawn:
            kinds, lies = _TRICKSTERS[settings.recast], self._rng.random() < settings.tricksters
            self._drawn[name] = kinds[self._rng.integers(len(kinds))] if lies else Personality.HONEST
        return Member(character, self._drawn[name])
