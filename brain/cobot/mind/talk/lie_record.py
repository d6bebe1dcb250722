"""Which of a team's bots have lied on this map, and been found out. It is kept even while no human listens.

Bots are known by their names without prefix, as in the journal.
"""

from collections import Counter
from dataclasses import dataclass

from cobot.mind.events import ClaimExposed, FalseAction, JournalEvent, Negotiation
from cobot.social.deception.claims import Claim
from cobot.wire.messages import Role


@dataclass(slots=True)
class Lie:
    round: int
    claimed_low: bool = False
    exposed: bool = False


class LieRecord:
    def __init__(self) -> None:
        self.latest: dict[str, Lie] = {}
        self.told, self.exposed, self.went_first = Counter[str](), Counter[str](), Counter[str]()

    def follow(self, event: JournalEvent, round_number: int) -> None:
        if isinstance(event, Negotiation):
            first, debate = event.options[event.chosen].first, event.debate
            if first is not None and event.roles[first] == Role.STORM:
                self.went_first[event.bots[first]] += 1
            if not debate:
                return
            for name in debate.lied:
                self.lied(
                    name, round_number, name in debate.false_claims and debate.claims[name] == Claim.LOW
                )
                if name in debate.caught:
                    self.found_out(name)
        elif isinstance(event, FalseAction):
            self.lied(event.bot, round_number)
            self.went_first -= Counter([event.bot])
            if event.witnesses:
                self.found_out(event.bot)
        elif isinstance(event, ClaimExposed):
            self.found_out(event.bot)

    def lied(self, name: str, round_number: int, claimed_low: bool = False) -> None:
        self.latest[name] = Lie(round_number, claimed_low)
        self.told[name] += 1

    def found_out(self, name: str) -> None:
        if (lie := self.latest.get(name)) and not lie.exposed:
            lie.exposed = True
            self.exposed[name] += 1
