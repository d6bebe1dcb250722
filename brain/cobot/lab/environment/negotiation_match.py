"""One match of the negotiation environment.

A squad negotiates in the middle of a tick's thinking. So the match is played in a thread of its own, which
stands still whenever the agents have to speak or vote. Only one of the two threads ever runs at a time.
"""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from typing import NamedTuple

from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec
from cobot.mind.agenda import Agenda
from cobot.mind.events import Negotiation, Note
from cobot.mind.mind_setup import MindSetup
from cobot.mind.team import TeamMind
from cobot.social.deception.tricksters import Lies, Openings
from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.negotiation.custom import CustomRules
from cobot.social.negotiation.voting import Hearing
from cobot.social.society import Society
from cobot.wire.messages import EventKind, Team, Tick
from cobot.world.rules import ends_round

Play = Callable[..., object]
"""Plays a `MatchSpec`, and takes an `observer` of its ticks."""


class Turn(NamedTuple):
    """A negotiation that waits for the agents' lists or, once it has a `hearing`, for their votes."""

    agenda: Agenda
    openings: Openings
    hearing: Hearing | None = None


Answers = dict[int, Floats]
"""By seat: a list, or a vote on each seat. An agent that is left out is sincere, or votes as CO-Bot would."""


@dataclass
class News:
    """What has happened since the agents last acted. Bots are given by name."""

    wins: int = 0
    kills: Counter[str] = field(default_factory=Counter)
    deaths: Counter[str] = field(default_factory=Counter)
    negotiations: list[Negotiation] = field(default_factory=list)


class _Abandoned(BaseException):
    """Unwinds the match's thread. It is no Exception, which the brain would take for a fault."""


class NegotiationMatch(threading.Thread):
    def __init__(self, spec: MatchSpec, agents: list[str], play: Play) -> None:
        """`agents` are the names of the bots on the spec's side for whom the agents speak."""
        super().__init__(name="cobot match", daemon=True)
        assert isinstance(spec.us, Cobot)
        self._spec = replace(spec, us=replace(spec.us, brain="agents", make_mind=self._make_mind))
        self._agents, self._play = agents, play
        self._turns: SimpleQueue[Turn | BaseException | None] = SimpleQueue()
        self._answers: SimpleQueue[Answers | None] = SimpleQueue()
        self._agenda = Agenda("", "", [], [])
        self._turn: Turn | None = None
        self._names: dict[int, str] = {}  # of our side, by slot
        self._stopping = False
        self.society = Society.shipped()
        self.news = News()

    def advance(self, answers: Answers | None) -> Turn | None:
        """Plays on to the agents' next turn, or to the match's end. The first call has no answers."""
        self.news = News()
        if answers is None:
            self.start()
        else:
            self._answers.put(answers)
        if isinstance(turn := self._turns.get(), BaseException):
            raise turn
        return turn

    def stop(self) -> None:
        self._stopping = True
        self._answers.put(None)
        if self.is_alive() and threading.current_thread() is not self:
            self.join()

    def run(self) -> None:
        try:
            with suppress(_Abandoned):
                self._play(self._spec, observer=self._observe)
            self._turns.put(None)
        except BaseException as error:
            self._turns.put(error)

    def _make_mind(self, setup: MindSetup) -> TeamMind:
        def journal(note: Note) -> None:
            setup.journal(note)
            if isinstance(note.event, Negotiation):
                self.news.negotiations.append(note.event)

        self.society = setup.society
        rules = CustomRules(lies=self._lies, votes=self._votes)
        return TeamMind(replace(setup, rules=rules, announce_agenda=self._begin, journal=journal))

    def _begin(self, agenda: Agenda) -> None:
        self._agenda = agenda

    def _ask(self, turn: Turn) -> Answers:
        self._turn = turn
        if set(self._agents).isdisjoint(turn.agenda.squad):
            return {}
        self._turns.put(turn)
        if (answers := self._answers.get()) is None:
            raise _Abandoned
        return answers

    def _lies(self, openings: Openings) -> Lies:
        told, squad, lies = self._ask(Turn(self._agenda, openings)), self._agenda.squad, Lies()
        for seat in (seat for seat, name in enumerate(squad) if name in self._agents):
            false = seat in told and (told[seat] != openings.sincere[seat]).any()
            lies[seat] = {mate: told[seat] if false else None for mate in range(len(squad)) if mate != seat}
        return lies

    def _votes(self, hearing: Hearing) -> Bools:
        assert self._turn
        votes = hearing.votes.copy()
        for seat, cast in self._ask(self._turn._replace(hearing=hearing)).items():
            votes[seat] = cast
        return votes

    def _observe(self, tick: Tick) -> None:
        if self._stopping:
            raise _Abandoned
        side: Team = self._spec.side
        if tick.players is not None:
            self._names = {player.slot: player.identity for player in tick.players if player.team == side}
        for event in tick.events:
            if event.kind == EventKind.KILL and event.target in self._names:
                self.news.deaths[self._names[event.target]] += 1
            elif event.kind == EventKind.KILL and event.actor in self._names:
                self.news.kills[self._names[event.actor]] += 1
            elif ends_round(event):
                self.news.wins += event.value == side
