"""Follows each called play for a fixed time, and says how it went.

All the plays of one moment are followed equally long, so that waiting and rushing can be compared.
"""

from dataclasses import dataclass, field
from math import dist, inf

from cobot.mind.squads.play_facts import PLACE_RADIUS, round_state
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import Outcome
from cobot.social.diagrams.plays.facts import Facts, Moment, PlayCase, Private
from cobot.wire.messages import EventKind, Team

FOLLOWED_SECONDS = {Moment.ENTRY: 20.0, Moment.ROTATION: 30.0}  # The others end with the round.
AT_ONE_TIME = 6.0  # seconds within which enemies who show themselves count as together


@dataclass(eq=False)
class OpenPlay:
    number: int
    play: str
    facts: Facts
    order: list[int]  # slots by rank
    roles: list[str]
    private: list[Private]
    began: float
    spot: int | None  # None until the first enemy shows where the fight will be
    dead: set[int] = field(default_factory=set)
    killers: set[int] = field(default_factory=set)
    met: set[int] = field(default_factory=set)
    running: set[int] = field(default_factory=set)

    def follow(self, context: TeamContext) -> PlayCase | None:
        """Gives the case once the play is over."""
        beliefs, won = context.beliefs, None
        for event in beliefs.events:
            if event.kind == EventKind.KILL and event.target in self.order:
                self.dead.add(event.target)
            elif event.kind == EventKind.KILL:
                self.killers.add(event.actor)
            elif event.kind == EventKind.ROUND_END and event.value != Team.NONE:
                won = event.value == beliefs.team
        if beliefs.news:
            self._count_enemies(context)
        over = beliefs.now > self.began + FOLLOWED_SECONDS.get(self.facts.moment, inf)
        if won is None and not (over and beliefs.bots):
            return None
        own = [Outcome(2 * (slot not in self.dead) + (slot in self.killers)) for slot in self.order]
        met, running = len(self.met), len(self.met & self.running)
        return PlayCase(
            self.play, self.facts, self.roles, self.private, round_state(context), won, own, met, running
        )

    def _count_enemies(self, context: TeamContext) -> None:
        threat, since = context.threat, context.beliefs.now - AT_ONE_TIME
        shown = {slot: spot for slot, (time, spot) in threat.located.items() if time > since}
        if shown:
            self.spot = next(iter(shown.values())) if self.spot is None else self.spot
            middle = context.pos(self.spot)
            near = {slot for slot, spot in shown.items() if dist(context.pos(spot), middle) < PLACE_RADIUS}
            self.met = max(self.met, near, key=len)
            self.running |= near & threat.footsteps.keys()
