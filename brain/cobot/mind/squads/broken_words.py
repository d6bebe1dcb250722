"""Watches the bots who made a false claim or hang back, until a mate sees it or the round ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cobot.mind.events import ClaimExposed, FalseAction
from cobot.mind.team_context import TeamContext
from cobot.social.deception.claims import Claim
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.society import Character
from cobot.wire.messages import Body, Item, Role, State

HEALTHY = 75  # health from which nobody would call himself low


class Suspect(NamedTuple):
    number: int  # of the negotiation
    slot: int
    squad: dict[int, Character]  # by slot, himself included: all who heard him

    @property
    def bot(self) -> Character:
        return self.squad[self.slot]


@dataclass
class _Shirker:
    suspect: Suspect
    played: Role


class BrokenWords:
    def __init__(self, context: TeamContext, negotiator: Negotiator) -> None:
        self._context, self._negotiator = context, negotiator
        self._claims: list[tuple[Suspect, Claim]] = []
        self._shirkers: list[_Shirker] = []

    def claimed(self, suspect: Suspect, claim: Claim) -> None:
        self._claims.append((suspect, claim))

    def hangs_back(self, suspect: Suspect, played: Role) -> None:
        self._shirkers.append(_Shirker(suspect, played))

    def called_again(self, slots: list[int]) -> None:
        """A squad that calls its next play has had time to see who was in front in the last."""
        for shirker in [each for each in self._shirkers if each.suspect.slot in slots]:
            self._expose_shirker(shirker)

    def follow(self) -> None:
        """Call it once a tick."""
        bots = self._context.beliefs.bots
        if self._context.beliefs.new_round:
            self._claims, self._shirkers = [], []
        for shirker in list(self._shirkers):
            if any(bots[slot].state & State.FIGHTING for slot in shirker.suspect.squad if slot in bots):
                self._expose_shirker(shirker)
        for suspect, claim in list(self._claims):
            if suspect.slot in bots and _disproves(bots[suspect.slot], claim):
                spot = self._context.beliefs.spot[suspect.slot]
                if seen_by := [s for s in self._mates(suspect) if self._context.in_view(bots[s], spot)]:
                    self._claims.remove((suspect, claim))
                    names = self._lose_trust(suspect, seen_by)
                    self._context.note(ClaimExposed(suspect.number, suspect.bot.name, claim.value, names))

    def _expose_shirker(self, shirker: _Shirker) -> None:
        """Those who have a line of sight to him, when he should have been ahead of them, are witnesses."""
        self._shirkers.remove(shirker)
        suspect, spots, sees = shirker.suspect, self._context.beliefs.spot, self._context.atlas.sees
        if (here := spots.get(suspect.slot)) is not None:
            seen_by = [
                slot for slot in self._mates(suspect) if spots[slot] == here or sees[spots[slot], here]
            ]
            names = self._lose_trust(suspect, seen_by)
            self._context.note(FalseAction(suspect.number, suspect.bot.name, shirker.played, names))

    def _mates(self, suspect: Suspect) -> Iterator[int]:
        return (slot for slot in suspect.squad if slot != suspect.slot and slot in self._context.beliefs.bots)

    def _lose_trust(self, suspect: Suspect, witnesses: list[int]) -> list[str]:
        """Returns the witnesses' names."""
        for slot in witnesses:
            self._negotiator.see_broken_word(suspect.squad[slot], suspect.bot)
        return [suspect.squad[slot].name for slot in witnesses]


def _disproves(bot: Body, claim: Claim) -> bool:
    """Whether a mate who looked at him now would know that the claim was false."""
    if claim == Claim.LOW:
        return bot.health >= HEALTHY
    return bot.weapon == Item.FLASHBANG
