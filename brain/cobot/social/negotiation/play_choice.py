"""Decides which play a squad runs and who goes first, by negotiation or by one of the baselines."""

from collections.abc import Sequence

import numpy as np

from cobot.social.deception.casting import Member
from cobot.social.diagrams.plays.facts import Facts, PlayCase, Private
from cobot.social.diagrams.plays.tables import MenuOption, PlayTables
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.role_choice import Decision
from cobot.social.negotiation.voting import best
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society


class PlayChooser:
    def __init__(
        self, settings: SocialSettings, society: Society, rng: np.random.Generator, negotiator: Negotiator
    ) -> None:
        self._settings, self._society, self._rng, self._negotiator = settings, society, rng, negotiator
        self._tables = settings.plays or PlayTables.shipped()

    def decide(
        self,
        squad: Sequence[Member],
        facts: Facts,
        menu: Sequence[MenuOption],
        private: Sequence[Private],
        health: Sequence[int],
    ) -> Decision:
        """`private` and `health` are by seat. Only `roles=fixed` is told the bots' health."""
        settings = self._settings
        if settings.menu == "thesis" or settings.roles == "fixed":
            ranked = [(self._tables.mean_swing(option.play), health[option.first]) for option in menu]
            return Decision(ranked.index(max(ranked)))
        if settings.roles == "random":
            return Decision(int(self._rng.integers(len(menu))), explored=True)
        sincere, selfish = self._tables.lists(self._society.play_cases, facts, menu, private)
        if settings.roles == "captain" or len(squad) == 1 or len(menu) == 1:
            return Decision(best(sincere[_captain(squad)]))
        negotiation = self._negotiator.negotiate(squad, sincere, selfish)
        if settings.rule_set.explores and self._rng.random() < settings.explore:
            return Decision(int(self._rng.integers(len(menu))), negotiation, explored=True)
        return Decision(negotiation.verdict.chosen, negotiation)

    def learn(self, names: Sequence[str], case: PlayCase) -> None:
        self._tables.learn(self._society.play_cases, case)
        for name in names:
            self._society.character(name).traits.encounters += 1
            self._society.unsaved.add(name)


def _captain(squad: Sequence[Member]) -> int:
    """The seat of the most experienced honest bot."""
    standing = [(each.personality == Personality.HONEST, each.character.traits.encounters) for each in squad]
    return standing.index(max(standing))
