"""Made-up recordings of a player with plain habits, for an aim style to learn.

Each tick he halves the gap to his target. He fires within a degree of it, and every second shot hits. He
uses his pistol within 400 units and his rifle beyond.
"""

import math

import numpy as np

from cobot.wire import messages as wire
from cobot.wire.codec import encode
from cobot.wire.messages import Duel, Item, PlayerKind, Team
from cobot.wire.recording import Header, Kind, Recorder

GUNS = 1 << Item.AK47 | 1 << Item.GLOCK18
FIGHT_TICKS = 9


def duel(distance, off_pitch, off_yaw):
    carried = GUNS | 1 << Item.KNIFE
    return Duel(9, distance, off_pitch=off_pitch, off_yaw=off_yaw, rest=10, weapons=carried, loaded=GUNS)


def _fight(slot, rng, shots):
    distance, (pitch, yaw) = rng.uniform(100, 900), rng.normal(0, (2, 8)).tolist()
    weapon, fired = Item.GLOCK18 if distance < 400 else Item.AK47, False
    for _ in range(FIGHT_TICKS):
        shots[slot] += fired
        hit = int(fired and shots[slot] % 2)
        facing = duel(distance, pitch, yaw)
        yield wire.TruePlayer(
            slot, pitch=pitch, yaw=yaw, weapon=weapon, shots=int(fired), hits=hit, duel=facing
        )
        fired, pitch, yaw = math.hypot(pitch, yaw) < 1, pitch / 2, yaw / 2


def record(path, seed, fights=60, kinds=(PlayerKind.OTHER_BOT,), truth=True):
    """One player of each kind, named after it."""
    rng, shots = np.random.default_rng(seed), [0] * 33
    players = [wire.Player(slot, slot, kind.name, "", kind, Team.T) for slot, kind in enumerate(kinds, 1)]
    with Recorder(path, Header(wire.Hello(), seed, {}, b"", b"")) as recorder:
        recorder.write(Kind.TICK, encode(wire.Tick(players=players)))
        for fight in range(fights if truth else 0):
            ticks = zip(*(_fight(player.slot, rng, shots) for player in players), strict=True)
            for tick, states in enumerate(ticks):
                recorder.write(
                    Kind.TRUTH, encode(wire.Truth(time=fight * 2 + tick / 10, players=list(states)))
                )
