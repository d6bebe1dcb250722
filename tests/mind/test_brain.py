"""The brain as a function: what it may know, that one seed gives one result, and that nothing upsets it."""

import random

import pytest
from msgspec.structs import replace

from cobot.mind.brain import Brain
from cobot.mind.settings import TeamSettings
from cobot.social.society import Society
from cobot.wire import messages as wire
from cobot.wire.codec import decode_from_brain, decode_from_bridge, encode
from cobot.wire.messages import Item, Team
from cobot.world.atlas import WORLD_EDGE
from mind.scene import Scene, bot
from tiny_maps import baked, bomb_map, escape_map, fight_map, hostage_map, vip_map

SIDES = {Team.T: (1, 2, 3, 32), Team.CT: (4, 5, 6, 7)}


def brain(make_map, seed=0, teamwork=True):
    settings = dict.fromkeys(SIDES, TeamSettings(teamwork=teamwork))
    return Brain(baked(make_map), settings, Society.shipped(), seed, lambda note: None)


class Chaos:
    """Ticks that the wire would let through. Unless `orderly`, the rounds and the scoreboard are mad too."""

    def __init__(self, seed, orderly=False):
        self.dice, self.orderly = random.Random(seed), orderly
        self.time, self.game = 0.0, wire.Game(1, wire.Phase.LIVE, 100.0, allowed=2**32 - 1)

    def some(self, make, most=2):
        return [make() for _ in range(self.dice.randint(0, most))]

    def pick(self, kinds):
        return self.dice.choice(list(kinds))

    def slot(self):
        return self.pick([0, 9, *SIDES[Team.T], *SIDES[Team.CT]])

    def pos(self):
        if self.dice.random() < 0.05:
            return tuple(self.pick((-WORLD_EDGE, 0.0, WORLD_EDGE)) for _ in range(3))
        return self.dice.uniform(0, 3072), self.dice.uniform(0, 2048), self.pick((0.0, 0.0, 90.0))

    def real(self):
        return self.pick((0.0, 1.0, 4.0, 30.0, 100.0, -1e9, 1e9))

    def bits(self):
        return self.dice.getrandbits(32) & self.dice.getrandbits(32) & self.pick((0, 2**32 - 1, 2**32 - 1))

    def count(self):
        return self.pick((0, 1, 2, 30, 100, 5000, 16000, 2**31 - 1))

    def event(self):
        kind = self.pick(wire.EventKind)
        return wire.Event(kind, self.time, self.slot(), self.slot(), self.count(), self.pos(), "roger")

    def body(self, slot):
        counts = {name: self.count() for name in ("health", "armor", "money", "clip", "reserve", "waypoint")}
        holding = {"weapon": self.pick(Item), "weapons": self.bits(), "state": self.bits()}
        route = self.dice.randint(0, 9)
        return wire.Body(slot, self.pos(), self.real(), route=route, stalled=self.real(), **counts | holding)

    def view(self, team):
        slots = SIDES[team] if self.orderly else self.pick([SIDES[team]] * 3 + [self.some(self.slot, 4)])
        return wire.TeamView(
            team,
            [self.body(slot) for slot in slots],
            [] if self.orderly else self.some(lambda: wire.Mate(self.slot(), self.pos(), self.bits()), 1),
            self.some(
                lambda: wire.Sighting(self.slot(), self.time, self.pos(), self.pick(Item), self.bits())
            ),
            self.some(lambda: wire.Sound(self.pick(wire.SoundKind), self.pos(), self.real(), self.bits())),
            self.some(
                lambda: wire.Thing(self.pick(wire.ThingKind), self.count(), self.pos(), self.pick(Item)), 4
            ),
            self.some(self.event, 1),
        )

    def ticks(self, count):
        for seq in range(count):
            self.time += self.pick((0.05, 0.1, 0.5) if self.orderly else (0.0, 0.1, 0.5, 0.5, 20.0, -1.0))
            players, alive = None, 2**32 - 1
            if seq == 0 or (not self.orderly and self.dice.random() < 0.1):
                players = [
                    wire.Player(slot, slot, f"P{slot}", f"P{slot}", wire.PlayerKind.COBOT, team)
                    for team, slots in SIDES.items()
                    for slot in slots
                    if self.orderly or self.dice.random() < 0.9
                ]
            if not self.orderly and self.dice.random() < 0.15:
                alive, flags = self.bits(), [self.dice.random() < 0.5 for _ in range(3)]
                number, phase = self.game.round + self.pick((0, 0, 1)), self.pick(wire.Phase)
                self.game = wire.Game(
                    number, phase, self.real(), flags[0], self.real(), *flags[1:], self.bits()
                )
            events = [] if self.orderly else self.some(self.event, 1)
            tick = wire.Tick(0, seq, self.time, self.game, players, alive, events, [*map(self.view, SIDES)])
            yield decode_from_bridge(encode(tick))


@pytest.mark.parametrize("make_map", [bomb_map, hostage_map, vip_map, escape_map, fight_map])
@pytest.mark.parametrize("seed", range(3))
def test_any_valid_ticks_get_valid_orders(make_map, seed):
    mind, given = brain(make_map, seed, teamwork=seed % 3 > 0), 0
    for tick in Chaos(seed).ticks(120):
        orders = decode_from_brain(encode(mind.think(tick))).orders
        assert {order.slot for order in orders} <= {body.slot for view in tick.views for body in view.bodies}
        given += len(orders)
    assert given > 100


def test_one_seed_gives_the_same_orders_and_another_does_not():
    ticks = list(Chaos(1, orderly=True).ticks(30))
    first, again, other = (list(map(brain(bomb_map, seed).think, ticks)) for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize("team", list(SIDES))
def test_what_one_team_senses_changes_nothing_for_the_other(team):
    def orders(their_seed):
        mind, given = brain(bomb_map), []
        for ours, theirs in zip(Chaos(1, True).ticks(60), Chaos(their_seed, True).ticks(60), strict=True):
            views = [a if a.team == team else b for a, b in zip(ours.views, theirs.views, strict=True)]
            given += mind.think(replace(ours, views=views)).orders
        return [order for order in given if order.slot in SIDES[team]], given

    (ours, everyone), (ours_again, everyone_again) = orders(2), orders(3)
    assert ours == ours_again
    assert everyone != everyone_again


@pytest.mark.parametrize("teamwork", [True, False])
def test_a_sighting_reaches_a_mate_only_with_teamwork(teamwork):
    def second_bot(seen):
        scene = Scene(Team.T, [bot(1, 300, 200), bot(2, 200, 600)], aggressive=True, teamwork=teamwork)
        scene.run(0.5)
        return [order for order in scene.run(1, seen=seen, by=[1]) if order.slot == 2]

    assert (second_bot({11: (1000.0, 200.0, 0.0)}) != second_bot({})) == teamwork
