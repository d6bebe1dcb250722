"""A free-for-all: each bot has a mind of its own, which gets only that bot's view."""

import dataclasses
from collections.abc import Callable

from msgspec.structs import replace

from cobot.mind.mind_setup import MindSetup
from cobot.mind.team import TeamMind
from cobot.wire.messages import Order, Player, TeamView, Tick


class LoneMinds:
    """The minds of the bots who are on one side, though that means nothing here."""

    def __init__(self, setup: MindSetup, make: Callable[[MindSetup], TeamMind]) -> None:
        settings = setup.settings.model_copy(update={"teamwork": False})
        self._setup = dataclasses.replace(setup, settings=settings)
        self._make = make
        self.minds: dict[int, TeamMind] = {}  # by slot

    def think(self, tick: Tick, views: list[TeamView], players: list[Player]) -> list[Order]:
        """`players` is the latest scoreboard. A dead bot's mind rests, so it may have missed that."""
        own = {view.owner: view for view in views if view.owner and view.team == self._setup.team}
        self.minds = {slot: mind for slot, mind in self.minds.items() if slot in own}
        return [order for view in own.values() for order in self._think(tick, view, players)]

    def _think(self, tick: Tick, view: TeamView, players: list[Player]) -> list[Order]:
        mind = self.minds.get(view.owner)
        resting = mind is None or not mind.context.beliefs.bots
        if resting and not view.bodies:
            return []
        if mind is None:
            setup = dataclasses.replace(self._setup, rng=self._setup.rng.spawn(1)[0])
            mind = self.minds[view.owner] = self._make(setup)
        return mind.think(replace(tick, players=players) if resting else tick, view)[0]
