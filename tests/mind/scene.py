"""Hand-made ticks for a real Brain, on the maps of tiny_maps. Nobody moves unless the test moves him."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from cobot.mind.brain import Brain
from cobot.mind.custom import TeamBrain, custom_mind
from cobot.mind.events import IntentionChanged, PlanAnnounced
from cobot.mind.settings import TeamSettings
from cobot.social.society import Society
from cobot.wire.messages import (
    Body,
    Event,
    EventKind,
    Game,
    Item,
    Pace,
    Phase,
    Player,
    PlayerKind,
    Sighting,
    Team,
    TeamView,
    Tick,
)
from cobot.world.rules import opponent
from tiny_maps import baked, bomb_map

ENEMIES = (11, 12, 13, 14, 15)
SITE_A, SITE_B = (2300.0, 1800.0, 0.0), (2300.0, 200.0, 0.0)


def carrying(*items):
    return sum(1 << item for item in (Item.KNIFE, *items))


def bot(slot, x, y, **fields):
    usual = {"health": 100, "weapon": Item.AK47, "weapons": carrying(Item.AK47), "clip": 30, "reserve": 90}
    return Body(slot, (float(x), float(y), 0.0), **usual | fields)


class Scene:
    """One team of our bots against five others."""

    def __init__(
        self, team, bots, make_map=bomb_map, *, mates=(), aggressive=False, seed=0, command=None, **settings
    ):
        """`command` is what a team brain tells every bot."""
        self.team, self.atlas = team, baked(make_map)
        self.bots, self.mates = {body.slot: body for body in bots}, list(mates)
        self.players = [
            *(Player(slot, slot, f"Bot {slot}", f"Bot {slot}", PlayerKind.COBOT, team) for slot in self.bots),
            *(Player(mate.slot, mate.slot, "Sam", "STEAM_0:1:1", PlayerKind.HUMAN, team) for mate in mates),
            *(Player(slot, slot, "Foe", "BOT", PlayerKind.OTHER_BOT, opponent(team)) for slot in ENEMIES),
        ]
        society = self.society = Society.shipped()
        for player in self.players[: len(bots)]:
            society.character(player.identity).traits.aggressive = aggressive
        self.notes = []
        both = dict.fromkeys((Team.T, Team.CT), TeamSettings(**settings))
        commander = type("Commander", (TeamBrain,), {"command": lambda self, bot: command})
        custom = {} if command is None else {team: partial(custom_mind, commander)}
        self.brain = Brain(self.atlas, both, society, seed, self.notes.append, custom=custom)
        self.game = Game(round=1, phase=Phase.LIVE, time_left=150.0, allowed=2**32 - 1)
        self.enemies, self.things = list(ENEMIES), []
        self.time, self.seq = 0.0, 0
        self.standing, self.routes, self.orders = {}, {}, []

    def tick(self, *events, seen=None, by=None, sounds=()):
        """`seen` has enemies' positions by slot; they are seen `by` these bots, or by all."""
        self.time, self.seq = self.time + 0.1, self.seq + 1
        witnesses = sum(1 << slot - 1 for slot in by or self.bots)
        sightings = [
            Sighting(slot, self.time, pos, Item.M4A1, witnesses) for slot, pos in (seen or {}).items()
        ]
        bodies = [replace(body) for body in self.bots.values()]
        view = TeamView(self.team, bodies, self.mates, sightings, list(sounds), self.things, [])
        alive = sum(
            1 << slot - 1 for slot in [*self.bots, *(mate.slot for mate in self.mates), *self.enemies]
        )
        players = self.players if self.seq == 1 else None
        tick = Tick(0, self.seq, self.time, replace(self.game), players, alive, list(events), [view])
        orders = self.brain.think(tick).orders
        for order in orders:
            self.standing[order.slot] = order
            if order.path:
                self.routes[order.slot] = [waypoint.pos for waypoint in order.path.waypoints]
                self.bots[order.slot].route, self.bots[order.slot].waypoint = order.path.id, 0
        self.orders += orders
        return orders

    def run(self, seconds, **percepts):
        return [order for _ in range(round(seconds * 10)) for order in self.tick(**percepts)]

    def next_round(self, winner):
        self.tick(Event(EventKind.ROUND_END, self.time, value=winner))
        self.game.round += 1

    def goal(self, slot):
        """Where the bot's route ends."""
        return (self.routes.get(slot) or [self.bots[slot].pos])[-1]

    def arrive(self, slot):
        self.bots[slot].pos, self.bots[slot].waypoint = self.goal(slot), len(self.routes[slot])

    def step(self, slot):
        """A tenth of a second of running along its route, unless it is told to wait."""
        body, route = self.bots[slot], self.routes.get(slot, [])
        if slot not in self.standing or self.standing[slot].pace == Pace.WAIT or body.waypoint >= len(route):
            return
        here, there = np.array(body.pos), np.array(route[body.waypoint])
        away = np.linalg.norm(there - here)
        body.waypoint += int(away <= 23)
        body.pos = tuple((here + (there - here) * min(23 / (away + 1e-9), 1)).tolist())

    def walk(self, seconds, slots=None, **percepts):
        for _ in range(round(seconds * 10)):
            for slot in slots or self.bots:
                self.step(slot)
            self.tick(**percepts)

    def plans(self):
        return [event.text for event in self.noted(PlanAnnounced)]

    def noted(self, kind):
        return [note.event for note in self.notes if isinstance(note.event, kind)]

    def intention(self, slot):
        changes = [note.event for note in self.notes if isinstance(note.event, IntentionChanged)]
        return [change.name for change in changes if change.slot == slot][-1]
