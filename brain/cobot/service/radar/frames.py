"""Builds the radar's frames. A frame is one moment of a game, as JSON.

A frame holds what the two teams know and nothing else: a player on neither team's radar has no position.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from cobot.mind.events import BUY, Negotiation, Note, PlanAnnounced
from cobot.mind.intention import Intention
from cobot.mind.team import QUIET_TICK_SECONDS, TeamMind
from cobot.mind.team_context import TeamContext
from cobot.service.radar.map_data import rounded_list
from cobot.service.radar.negotiations import Mark, RecentNegotiations
from cobot.service.radar.trust_arrows import TrustArrows
from cobot.wire.messages import (
    Body,
    EventKind,
    Orders,
    Path,
    Player,
    Role,
    State,
    Team,
    ThingKind,
    Tick,
    Vec,
)
from cobot.world.rules import SIDES, STEP_RANGE

LEAST_THREAT = 0.001  # a spot with fewer expected enemies than this is left out of the frame
SHOWN_STATES = (State.HAS_BOMB, State.VIP, State.BLIND, State.FIGHTING, State.RELOADING, State.BUSY)


def _xy(pos: Vec) -> tuple[int, int]:
    return round(pos[0]), round(pos[1])


@lru_cache(maxsize=256)
def _words(name: str) -> str:
    return name.lower().replace("_", " ")


@lru_cache(maxsize=256)
def _states(bits: int) -> list[str]:
    return [_words(state.name) for state in SHOWN_STATES if bits & state]


class FrameBuilder:
    """Must be given every note and tick, since the scoreboard and the orders come only when they change."""

    def __init__(self, trust: TrustArrows) -> None:
        self._trust = trust
        self._minds: Sequence[TeamMind] = ()
        self._negotiations = RecentNegotiations()
        self._last_talks: msgspec.Raw | None = None
        self._tick = Tick()
        self._players: list[Player] = []
        self._names: dict[int, str] = {}
        self._roles: dict[int, Role] = {}
        self._agreed: dict[str, tuple[int, Role]] = {}  # by identity: the round and role of its last talk
        self._paths: dict[int, Path] = {}
        self._routes: dict[int, list[tuple[int, int]]] = {}  # those paths in whole units, once drawn
        self._last_pos: dict[int, Vec] = {}
        self._plans: dict[Team, str] = {}
        self._score = Counter[int]()
        self._ending = ""

    def note(self, note: Note) -> Mark | None:
        """Returns the timeline's mark for the note, if it has one."""
        if isinstance(note.event, PlanAnnounced):
            self._plans[note.team] = note.event.text
        elif isinstance(talk := note.event, Negotiation) and talk.moment != BUY:
            self._agreed |= {bot: (talk.round, role) for bot, role in zip(talk.bots, talk.roles, strict=True)}
        self._trust.note(note)
        return self._negotiations.note(note, self._tick.game.round, self._names)

    def follow(self, tick: Tick, orders: Orders, minds: Sequence[TeamMind]) -> None:
        self._minds = minds
        if tick.game.round != self._tick.game.round:
            self._ending, self._roles, self._paths, self._routes, self._last_pos = "", {}, {}, {}, {}
        self._tick = tick
        if tick.players is not None:
            self._players = [player for player in tick.players if player.slot and player.team in SIDES]
            self._names = {player.slot: player.name for player in self._players}
        for event in tick.events:
            if event.kind == EventKind.ROUND_END:
                self._score[event.value] += 1
                self._ending = _words(event.text)
        if score := tick.game.score:  # The sandbox and earlier recordings have none, so rounds are counted.
            self._score[Team.T], self._score[Team.CT] = score.t, score.ct
        for view in tick.views:
            self._last_pos |= {each.slot: each.pos for each in view.bodies}
            self._last_pos |= {each.slot: each.pos for each in view.mates}
        for order in orders.orders:
            self._roles[order.slot] = order.role
            if order.path:
                self._paths[order.slot] = order.path
                self._routes.pop(order.slot, None)

    def frame(self, *, follows_last: bool = False) -> bytes:
        """If the page will get it right after the last one, its `talks` are null unless they have changed."""
        talks, last_talks = self._negotiations.json(), self._last_talks
        self._last_talks = talks
        tick, game = self._tick, self._tick.game
        bodies = {body.slot: body for view in tick.views for body in view.bodies}
        return msgspec.json.encode(
            {
                "time": tick.time,
                "round": game.round,
                "phase": _words(game.phase.name),
                "planted": game.bomb_planted,
                "clock": game.bomb_time_left if game.bomb_planted else game.time_left,
                "ending": self._ending,
                "teams": {team.name: self._team(team) for team in SIDES},
                "players": [self._player(player, bodies.get(player.slot)) for player in self._players],
                "talks": None if follows_last and talks is last_talks else talks,
            }
        )

    def _team(self, team: Team) -> dict[str, Any]:
        contexts = [mind.context for mind in self._minds if mind.context.team == team]
        # A mind gets no ticks once its team has no bots. Its beliefs are then out of date, so leave them out.
        contexts = [each for each in contexts if self._tick.time < each.beliefs.now + QUIET_TICK_SECONDS]
        things = [thing for view in self._tick.views if view.team == team for thing in view.things]
        return {
            "score": self._score[team],
            "plan": self._plans.get(team, ""),
            "heat": _threat_map(contexts),
            "contacts": [
                {"slot": seen.slot, "pos": _xy(seen.pos), "age": round(self._tick.time - seen.time, 1)}
                for each in contexts
                for seen in each.beliefs.contacts.values()
            ],
            "bombs": [_xy(each.beliefs.bomb.pos) for each in contexts if each.beliefs.bomb],
            "hostages": [_xy(thing.pos) for thing in things if thing.kind == ThingKind.HOSTAGE],
            "trust": self._trust.among([player for player in self._players if player.team == team]),
        }

    def _player(self, player: Player, body: Body | None) -> dict[str, Any]:
        slot, pos = player.slot, self._last_pos.get(player.slot)
        shown: dict[str, Any] = {
            "slot": slot,
            "name": player.name,
            "team": player.team.name,
            "kind": _words(player.kind.name),
            "alive": bool(self._tick.alive >> slot - 1 & 1),
            "pos": pos and _xy(pos),
        }
        if not body:
            return shown
        role = self._roles.get(slot, Role.NONE)
        mind = next((mind for mind in self._minds if _controls(mind, player)), None)
        # In a replay, today's orders may give other roles than the recorded talk that is shown beside them.
        agreed_in, agreed = self._agreed.get(player.identity, (None, role))
        if role and mind and not mind.overrule and agreed_in == self._tick.game.round:
            role = agreed
        return shown | {
            "yaw": round(body.yaw),
            "health": body.health,
            "weapon": _words(body.weapon.name),
            "states": _states(int(body.state)),
            "role": _words(role.name) if role else "",
            "route": self._route_ahead(body),
            "why": mind and _why(mind, body),
        }

    def _route_ahead(self, body: Body) -> list[tuple[int, int]]:
        if not (path := self._paths.get(body.slot)):
            return []
        if body.slot not in self._routes:
            self._routes[body.slot] = [_xy(waypoint.pos) for waypoint in path.waypoints]
        return self._routes[body.slot][body.waypoint if body.route == path.id else 0 :]


def _controls(mind: TeamMind, player: Player) -> bool:
    return mind.context.team == player.team and player.slot in mind.agents


def _threat_map(contexts: list[TeamContext]) -> list[list[int]]:
    """Two lists: spots, and the number of enemies expected at each, in thousandths.

    Without teamwork each bot has its own threat map, and this is the mean of the living bots' maps.
    """
    masses = [each.threat.mass for each in contexts if each.beliefs.bots]
    mass = np.mean(masses, axis=0) if masses else np.zeros(0)
    spots = np.flatnonzero(mass >= LEAST_THREAT)
    return [spots.tolist(), rounded_list(mass[spots] * 1000)]


def _why(mind: TeamMind, body: Body) -> dict[str, Any]:
    """The page's Why panel: what a bot knows, its options with their priorities, and which one it chose."""
    context, slot = mind.context, body.slot

    def describe(source: str, desire: Intention | None) -> dict[str, Any]:
        if desire is None:
            return {"source": source}
        spot = None if desire.node is None else int(context.atlas.node_spot[desire.node])
        return {
            "source": source,
            "name": desire.label,
            "urge": _words(desire.priority.name),
            "strength": int(desire.priority),
            "place": "" if spot is None else context.place(spot),
        }

    agent = mind.agents[slot]
    task, chosen, own = agent.task, agent.intention, agent.desires
    options = [describe("team plan", task)] + [describe(_words(each.__name__), own[each]) for each in own]
    winner = next((number for number, desire in enumerate(own.values(), 1) if desire is chosen), 0)
    return {
        "at": context.place(context.beliefs.spot[slot]),
        "earshot": round(float(context.threat.near(body.pos, STEP_RANGE)), 1),
        "sees": [
            seen.slot
            for seen in context.beliefs.contacts.values()
            if seen.seen_by >> slot - 1 & 1 and context.beliefs.now - seen.time < 1
        ],
        "options": options,
        "chosen": winner,
    }
