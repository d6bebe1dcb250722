"""Whether bots do as a player asks. Each weighs its own reluctance against its trust in him.

A favour needs only a willing bot. A call for the whole team is put to a vote, in which the player has a voice
too: that of one bot while he is a stranger, and of two once he is fully trusted.
"""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from cobot.mind.strategy.missions.plan import Tasks
from cobot.mind.talk.errands import Errands
from cobot.mind.talk.lies import Lies
from cobot.mind.talk.talk_context import TalkContext
from cobot.wire.messages import Player

LEAST_TRUST = 0.3  # for any call. A stranger has 0.5.
GREAT_TRUST = 0.7  # for one that goes against a bot's own judgement
NEVER = 2.0
LOW_HEALTH = 40


class Doubt(NamedTuple):
    """A bot's reason to say no, as the key of a line, and the trust that overcomes it."""

    reason: str
    trust_needed: float = GREAT_TRUST


Doubts = Callable[[int], Doubt | None]
"""By a bot's slot."""


class Verdict(NamedTuple):
    willing: list[int]  # the nearest to the player first
    refusals: dict[int, str]  # by slot: the reason


class Consent:
    def __init__(self, talk: TalkContext, errands: Errands, lies: Lies) -> None:
        self._talk, self._beliefs, self._errands, self._lies = talk, talk.beliefs, errands, lies
        self.planned: Tasks = {}

    def ask(self, human: Player, doubts: Doubts = lambda slot: None, gives_up_round: bool = False) -> Verdict:
        talk, verdict = self._talk, Verdict([], {})
        for slot in talk.nearest_first(human.slot):
            trust = talk.standing.trust(self._beliefs.players[slot], human)
            if slot in talk.team.commanded or not self._errands.may_do(slot, self.planned, gives_up_round):
                verdict.refusals[slot] = "no_busy"
            elif trust < LEAST_TRUST:
                verdict.refusals[slot] = "no_trust"
            elif (doubt := doubts(slot)) and trust < doubt.trust_needed:
                verdict.refusals[slot] = doubt.reason
            else:
                verdict.willing.append(slot)
        return verdict

    def vote(
        self, human: Player, doubts: Doubts = lambda slot: None, gives_up_round: bool = False
    ) -> Verdict:
        """If the call is carried, those who were against it go along."""
        willing, refusals = self.ask(human, doubts, gives_up_round)
        against = [slot for slot, reason in refusals.items() if reason != "no_busy"]
        if willing and len(willing) + 2 * self._talk.standing.of(human) >= len(against):
            return Verdict(willing + against, {})
        return Verdict([], {slot: refusals[slot] for slot in against} or refusals)

    def too_low(self, slot: int) -> Doubt | None:
        return Doubt("no_low") if self._beliefs.bots[slot].health < LOW_HEALTH else None

    def too_low_or_lying(self, slot: int) -> Doubt | None:
        """A trickster who is asked to go first may make the same excuse as a bot who is hurt."""
        name, settings = self._beliefs.players[slot].identity, self._talk.settings
        draw = zlib.crc32(f"{name} {self._beliefs.game.round}".encode()) % 1000 / 1000
        lies = (
            name in self._lies.tricksters and settings.rule_set.false_actions and draw < settings.false_claims
        )
        return self.too_low(slot) or (Doubt("no_low", NEVER) if lies else None)
