"""The brain of one server on one map: a tick in, orders out. Each team's mind gets only that team's view."""

from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from cobot.mind.events import Journal
from cobot.mind.settings import TeamSettings
from cobot.mind.solo import Loners
from cobot.mind.team import TeamMind
from cobot.social.society import Society
from cobot.wire.messages import MAX_PLAYERS, Orders, Player, Team, Tick
from cobot.world.atlas import Atlas
from cobot.world.rules import SIDES


class Brain:
    def __init__(
        self,
        atlas: Atlas,
        settings: Mapping[Team, TeamSettings],
        society: Society,
        seed: int,
        journal: Journal,
        *,
        custom: Mapping[Team, Callable[..., TeamMind]] | None = None,
    ) -> None:
        """`custom` makes a side's mind in place of TeamMind."""
        self._minds = {
            team: (custom or {}).get(team, TeamMind if settings[team].teamwork else Loners)(
                team, atlas, settings[team], society, np.random.default_rng([seed, team]), journal
            )
            for team in SIDES
        }
        self._players: list[Player] = []
        self._playing: set[Team] = set()

    def think(self, tick: Tick) -> Orders:
        answer = Orders(tick.epoch, tick.seq)
        if tick.players is not None:
            self._players = tick.players
        public = replace(tick, views=[])
        for view in tick.views:
            if view.team in self._minds:
                # A mind that sat out some ticks has missed the scoreboard.
                told = public if view.team in self._playing else replace(public, players=self._players)
                orders, notices = self._minds[view.team].think(told, view)
                answer.orders += orders
                answer.notices += notices
        self._playing = {view.team for view in tick.views}
        del answer.orders[MAX_PLAYERS:], answer.notices[MAX_PLAYERS:]
        return answer
