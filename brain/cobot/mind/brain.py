"""The brain of one server on one map: a tick in, orders out. Each team's mind gets only that team's view."""

from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace

from cobot.mind.events import Journal
from cobot.mind.free_for_all import LoneMinds
from cobot.mind.mind_setup import MindSetup
from cobot.mind.settings import TeamSettings
from cobot.mind.solo import SoloMinds
from cobot.mind.talk.audience import Audience
from cobot.mind.team import TeamMind
from cobot.social.society import Society
from cobot.wire.messages import MAX_PLAYERS, NamedArea, Orders, Player, Team, Tick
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
        custom: Mapping[Team, Callable[[MindSetup], TeamMind]] | None = None,
    ) -> None:
        """`custom` makes a side's mind in place of TeamMind."""
        self._sides: dict[Team, TeamMind | SoloMinds] = {}
        self._alone: dict[Team, LoneMinds] = {}
        self._areas: list[NamedArea] = []
        self._audience = Audience(atlas, society, settings[Team.T].languages | settings[Team.CT].languages)
        for team in SIDES:
            usual = TeamMind if settings[team].teamwork else SoloMinds
            setup = MindSetup(
                team,
                atlas,
                settings[team],
                society,
                np.random.default_rng([seed, team]),
                journal,
                areas=self._areas,
            )
            self._sides[team] = custom[team](setup) if custom and team in custom else usual(setup)
            self._alone[team] = LoneMinds(setup, (custom or {}).get(team, TeamMind))
        self._players: list[Player] = []
        self._playing: set[Team] = set()

    @property
    def minds(self) -> list[TeamMind]:
        """For the radar and the like to read between ticks. Without teamwork, each bot has one."""
        if any(side.minds for side in self._alone.values()):
            return [mind for side in self._alone.values() for mind in side.minds.values()]
        sides = self._sides.values()
        return [
            mind
            for side in sides
            for mind in (side.minds.values() if isinstance(side, SoloMinds) else [side])
        ]

    def think(self, tick: Tick) -> Orders:
        answer = Orders(tick.epoch, tick.seq)
        if tick.players is not None:
            self._players = tick.players
        if tick.areas:
            self._areas[:] = tick.areas
        public = replace(tick, views=[])
        for view in tick.views:
            if view.team in self._sides and not view.owner:
                # A mind that sat out some ticks has missed the scoreboard.
                told = public if view.team in self._playing else replace(public, players=self._players)
                orders, notices = self._sides[view.team].think(told, view)
                answer.orders += orders
                answer.notices += notices
        for side in self._alone.values():
            if side.minds or tick.game.free_for_all:
                answer.orders += side.think(public, tick.views, self._players)
        self._playing = {view.team for view in tick.views if not view.owner}
        self._audience.serve(tick, answer)
        del answer.orders[MAX_PLAYERS:], answer.notices[MAX_PLAYERS:]
        return answer
