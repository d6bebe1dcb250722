"""A team without teamwork, to measure what teamwork is worth: each bot has its own `TeamMind`."""

import dataclasses

from msgspec.structs import replace

from cobot.mind.mind_setup import MindSetup
from cobot.mind.team import TeamMind
from cobot.wire.messages import Mate, Notice, Order, Player, State, TeamView, Tick


def own_view(view: TeamView, slot: int) -> TeamView:
    """What one bot senses itself. The others are dots on its radar."""
    others = [body for body in view.bodies if body.slot != slot]
    own = 1 << slot - 1
    shown = State.HAS_BOMB | State.VIP | State.BUSY
    return TeamView(
        view.team,
        [body for body in view.bodies if body.slot == slot],
        view.mates + [Mate(body.slot, body.pos, body.state & shown) for body in others],
        [replace(seen, seen_by=own) for seen in view.sightings if seen.seen_by & own],
        [replace(sound, heard_by=own) for sound in view.sounds if sound.heard_by & own],
        view.things,
        [event for event in view.events if event.target == slot],
    )


class SoloMinds:
    def __init__(self, setup: MindSetup) -> None:
        # A loner has nobody to trick, so no character of his plays worse than another.
        social = setup.settings.social.model_copy(update={"tricksters": 0.0, "cast": ()})
        self._setup = dataclasses.replace(
            setup, settings=setup.settings.model_copy(update={"social": social})
        )
        self.minds: dict[int, TeamMind] = {}  # by slot
        self._players: list[Player] = []

    def think(self, tick: Tick, view: TeamView) -> tuple[list[Order], list[Notice]]:
        self._players = self._players if tick.players is None else tick.players
        for body in view.bodies:
            if body.slot and body.slot not in self.minds:
                self.minds[body.slot] = TeamMind(
                    dataclasses.replace(self._setup, rng=self._setup.rng.spawn(1)[0])
                )
                tick = replace(tick, players=self._players)
        return [
            order for slot, mind in self.minds.items() for order in mind.think(tick, own_view(view, slot))[0]
        ], []
