"""Decides which play a squad runs and who goes first, and who gets a gun: by negotiation or by a baseline."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cobot.social.deception.baiting import WORTH_A_LIE, MenuKnowledge
from cobot.social.deception.casting import Member, captain_of
from cobot.social.deception.claims import Claim, Excuse
from cobot.social.detection.clues import expectation_from
from cobot.social.diagrams.honest_range import MenuLists
from cobot.social.diagrams.plays.facts import Facts, Moment, PlayCase, Private
from cobot.social.diagrams.plays.guns import Candidate, gun_lists
from cobot.social.diagrams.plays.tables import POINTS, POOR, MenuOption, PlayLists, PlayTables, goes_first
from cobot.social.negotiation.negotiator import NegotiationResult, Negotiator
from cobot.social.negotiation.role_choice import Decision
from cobot.social.negotiation.voting import best
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society


class Unverifiable(NamedTuple):
    """The false claims that the bots could get away with for now."""

    low: Sequence[int] = ()
    """The seats of those who are healthy, but could have been hurt without their mates' knowing."""
    only_flash: int | None = None
    """The seat of the only bot who has a flashbang."""
    flash_plays: Sequence[str] = ()
    """The plays that need it."""


NO_CLAIMS = Unverifiable()


class PlayChooser:
    def __init__(
        self, settings: SocialSettings, society: Society, rng: np.random.Generator, negotiator: Negotiator
    ) -> None:
        self._settings, self._society, self._rng, self._negotiator = settings, society, rng, negotiator
        self.tables = settings.plays or PlayTables.shipped()

    def decide(
        self,
        squad: Sequence[Member],
        facts: Facts,
        menu: Sequence[MenuOption],
        private: Sequence[Private],
        health: Sequence[int],
        unverifiable: Unverifiable = NO_CLAIMS,
    ) -> Decision:
        """`private` and `health` are by seat. Only `roles=fixed` is told the bots' health."""
        settings = self._settings
        if settings.menu == "thesis" or settings.roles == "fixed":
            ranked = [
                (self.tables.mean_swing(option.play, facts.terrorists), health[option.first])
                for option in menu
            ]
            return Decision(ranked.index(max(ranked)))
        if settings.roles == "random":
            return Decision(self._random_option(menu), explored=True)
        found = self.tables.lists(self._society.play_cases, facts, menu, private)
        if settings.model == "cooperative":
            return Decision(best(found.team))
        if settings.roles == "learned" and _trickster_left_alone(squad, facts):
            return Decision(best(found.lists.selfish[0]))
        if settings.roles == "captain" or len(squad) == 1 or len(menu) == 1:
            return Decision(best(found.lists.sincere[captain_of(squad)]))
        excuses = _excuses(found, menu, private, unverifiable)
        negotiation = self._negotiate(
            squad, found.lists, MenuKnowledge(found.lists.honest_range, goes_first(menu), excuses)
        )
        if settings.rule_set.explores and self._rng.random() < settings.explore:
            return Decision(self._random_option(menu), negotiation, explored=True)
        chosen = negotiation.verdict.chosen
        return Decision(chosen, negotiation, shirkers=self._shirkers(squad, menu, chosen, negotiation))

    def give_gun(self, squad: Sequence[Member], candidates: Sequence[Candidate]) -> Decision:
        """Option i gives it to the bot in seat i. The baselines give it to the first who likes it best."""
        settings = self._settings
        if (settings.menu, settings.roles, settings.model) != ("plays", "learned", "personal"):
            return Decision(best(np.array([each.favourite for each in candidates], float)))
        lists = gun_lists(self.tables, candidates)
        nobody_first = np.zeros(lists.sincere.shape, bool)
        negotiation = self._negotiate(squad, lists, MenuKnowledge(lists.honest_range, nobody_first))
        return Decision(negotiation.verdict.chosen, negotiation)

    def learn(self, names: Sequence[str], case: PlayCase) -> None:
        self.tables.learn(self._society.play_cases, case)
        for name in names:
            self._society.character(name).traits.encounters += 1
            self._society.unsaved.add(name)

    def _random_option(self, menu: Sequence[MenuOption]) -> int:
        """Each play is as likely as another, however many options it has."""
        counts = Counter(option.play for option in menu)
        return int(self._rng.choice(len(menu), p=[1 / len(counts) / counts[each.play] for each in menu]))

    def _negotiate(
        self, squad: Sequence[Member], lists: MenuLists, known: MenuKnowledge
    ) -> NegotiationResult:
        result = self._negotiator.negotiate(squad, lists.sincere, lists.selfish, known)
        if self._negotiator.keeps_dossiers and result.honest_range:
            bots = [member.character for member in squad]
            self._negotiator.look_for_liars(bots, result, expectation_from(result.honest_range))
        return result

    def _shirkers(
        self, squad: Sequence[Member], menu: Sequence[MenuOption], chosen: int, result: NegotiationResult
    ) -> list[int]:
        """The bot who agreed to go in first, if he is a trickster who means to hang back."""
        play, first, roles = menu[chosen]
        if first not in result.wanted or roles[first] != "storm":
            return []
        selfish = result.selfish[first]
        tempted = selfish[[option.play == play for option in menu]].max() > selfish[chosen] + WORTH_A_LIE
        return [first] if tempted and self._negotiator.tricksters.shirks(squad[first]) else []


def _trickster_left_alone(squad: Sequence[Member], facts: Facts) -> bool:
    """The last of a team has nobody to lie to, so he simply takes the save if it suits him."""
    may_save = facts.moment in (Moment.OUTNUMBERED, Moment.RETAKE)
    return may_save and facts.state.ours == 1 and squad[0].personality != Personality.HONEST


def _excuses(
    found: PlayLists, menu: Sequence[MenuOption], private: Sequence[Private], unverifiable: Unverifiable
) -> list[Excuse]:
    excuses = [
        Excuse(seat, Claim.LOW, found.if_poor[seat] - found.lists.sincere[seat])
        for seat in unverifiable.low
        if private[seat].fitness_state != POOR
    ]
    if unverifiable.only_flash is not None:
        ruled_out = np.array([option.play in unverifiable.flash_plays for option in menu])
        excuses.append(Excuse(unverifiable.only_flash, Claim.NO_FLASH, -POINTS * ruled_out))
    return excuses
