"""One match of the environment. It passes ticks from the backend to each side, and their orders back."""

from msgspec.structs import replace

from cobot.lab.environment.actions import AgentTeam, raise_faults
from cobot.lab.environment.backends import Backend
from cobot.lab.environment.observations import ObservationBuilder
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.user_brains import brain_factory
from cobot.mind.settings import TeamSettings
from cobot.service.daemon_setup import BrainLike
from cobot.social.society import Society
from cobot.wire.messages import EventKind, Orders, Team, TeamView, Tick
from cobot.world.atlas import Atlas
from cobot.world.rules import opponent


class EnvMatch:
    def __init__(self, spec: MatchSpec, atlas: Atlas, teams: list[Team], backend: Backend) -> None:
        """The agents play `teams`. A CO-Bot on the other side thinks as in any match."""
        self._atlas, self._backend = atlas, backend
        self.sides = {team: AgentTeam(team, atlas, spec.seed) for team in teams}
        self.slots: dict[Team, list[int]] = {}
        self.observation_builders: dict[Team, ObservationBuilder] = {}
        self.rounds = 0
        self.live, self.winner, self.outcome = False, Team.NONE, ""
        self._tick = Tick()
        self._opponent: BrainLike | None = None
        self._opponent_orders = Orders()
        if opponents := {team: who for team, who in spec.cobots.items() if team not in teams}:
            settings = dict.fromkeys(spec.sides, TeamSettings()) | {
                t: who.settings for t, who in opponents.items()
            }
            self._opponent = brain_factory(opponents)(
                atlas, settings, Society.shipped(), spec.seed, raise_faults
            )

    def begin_round(self) -> None:
        """Plays up to the end of the next freeze time."""
        while not (self.live and self._backend.ready):
            self.live = False
            self._advance()
        self.rounds += 1
        if not self.observation_builders:
            players = next(iter(self.sides.values())).beliefs.players
            self.slots = {team: sorted(s for s, p in players.items() if p.team == team) for team in Team}
            for team, side in self.sides.items():
                self.observation_builders[team] = ObservationBuilder(
                    side, self._atlas, self.slots[team], self.slots[opponent(team)]
                )

    def play(self, ticks: int) -> list[int]:
        """Plays `ticks` ticks, and returns the killer's slot for each kill that was not of a mate.

        It stops early when the round ends. Once every agent is dead, it plays on to the round's end.
        """
        killers = []
        while self.live and (ticks > 0 or not any(side.beliefs.bots for side in self.sides.values())):
            ticks -= 1
            self._advance()
            for event in self._tick.events:
                if event.kind == EventKind.KILL and not self._mates(event.actor, event.target):
                    killers.append(event.actor)
        return killers

    def close(self) -> None:
        self._backend.close()

    def _mates(self, one: int, other: int) -> bool:
        return any(one in slots and other in slots for slots in self.slots.values())

    def _advance(self) -> None:
        orders = self._opponent_orders.orders + [
            order for side in self.sides.values() for order in side.act()
        ]
        tick = self._tick = self._backend.advance(Orders(orders=orders))
        views = {view.team: view for view in tick.views}
        for team, side in self.sides.items():
            side.perceive(tick, views.pop(team) if team in views else TeamView(team))
        if self._opponent:
            self._opponent_orders = self._opponent.think(replace(tick, views=list(views.values())))
        for event in tick.events:
            if event.kind == EventKind.ROUND_LIVE:
                self.live, self.winner, self.outcome = True, Team.NONE, ""
            elif event.kind == EventKind.ROUND_END:
                self.live, self.winner, self.outcome = False, Team(event.value), event.text
