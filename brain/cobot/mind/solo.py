"""A team without teamwork, to measure what teamwork is worth: each bot has a whole mind to itself."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from cobot.mind.events import Journal
from cobot.mind.settings import TeamSettings
from cobot.mind.team import TeamMind
from cobot.social.society import Society
from cobot.wire.messages import Mate, Notice, Order, Player, State, Team, TeamView, Tick
from cobot.world.atlas import Atlas


def own_view(view: TeamView, slot: int) -> TeamView:
    """What one bot senses itself. The others are dots on its radar."""
    others = [body for body in view.bodies if body.slot != slot]
    shown = State.HAS_BOMB | State.VIP | State.BUSY
    return TeamView(
        view.team,
        [body for body in view.bodies if body.slot == slot],
        view.mates + [Mate(body.slot, body.pos, body.state & shown) for body in others],
        [seen for seen in view.sightings if seen.seen_by >> slot - 1 & 1],
        [sound for sound in view.sounds if sound.heard_by >> slot - 1 & 1],
        view.things,
        [event for event in view.events if event.target == slot],
    )


class Loners:
    def __init__(
        self,
        team: Team,
        atlas: Atlas,
        settings: TeamSettings,
        society: Society,
        rng: np.random.Generator,
        journal: Journal,
    ) -> None:
        self._make: Callable[[], TeamMind] = lambda: TeamMind(
            team, atlas, settings, society, rng.spawn(1)[0], journal
        )
        self._minds: dict[int, TeamMind] = {}
        self._players: list[Player] = []

    def think(self, tick: Tick, view: TeamView) -> tuple[list[Order], list[Notice]]:
        self._players = self._players if tick.players is None else tick.players
        for body in view.bodies:
            if body.slot and body.slot not in self._minds:
                self._minds[body.slot] = self._make()
                tick = replace(tick, players=self._players)
        return [
            order for slot, mind in self._minds.items() for order in mind.think(tick, own_view(view, slot))[0]
        ], []
