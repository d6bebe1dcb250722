"""A bot does not see a player who is lost in the dark, or whom a plugin has made invisible."""

import random
import struct

import pytest

from bridge.test_fair_play import BOT, ENEMY
from cobot.wire.messages import Team, Tick

WALL = 520


def lit_map(floor, wall):
    """The light maps of a floor from x = 256 to 512 and of a wall behind it, each 17 by 17."""
    corners = [(256, -128, 0), (512, -128, 0), (512, 128, 0), (256, 128, 0)]
    corners += [(WALL, -128, 0), (WALL, 128, 0), (WALL, 128, 256), (WALL, -128, 256)]
    lumps = {
        1: struct.pack("<4fi4fi", 0, 0, 1, 0, 2, 1, 0, 0, WALL, 0),
        3: b"".join(struct.pack("<3f", *corner) for corner in corners),
        6: struct.pack("<8f2i8f2i", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0),
        7: b"".join(struct.pack("<2hi2h4Bi", n, 0, 4 * n, 4, n, 0, 255, 255, 255, 867 * n) for n in (0, 1)),
        8: bytes(level for row in (floor, wall) for _ in range(17) for level in row for _ in "rgb"),
        12: b"".join(struct.pack("<2H", n, n // 4 * 4 + (n + 1) % 4) for n in range(8)),
        13: struct.pack("<8i", *range(8)),
    }
    header, body = [30], b""
    for number in range(15):
        header += [124 + len(body), len(lumps.get(number, b""))]
        body += lumps.get(number, b"")
    return struct.pack("<31i", *header) + body


BLACK, LIT = [0] * 17, [60] * 17


def watching(start, bsp):
    engine = start({"maps/one.bsp": bsp}, lockstep=1)
    engine.do("cobot_add_ct", f"wall {WALL}")
    engine.run(0.5)
    engine.human(Team.T)
    return engine


def seen(engine, brain, *commands, bot=0, enemy=400):
    engine.do(f"place {ENEMY} -3000 0 0")
    engine.run(0.5)
    brain.heard.clear()
    engine.do(f"place {BOT} {bot} 0 0", f"place {ENEMY} {enemy} 0 180", *commands)
    engine.run(0.4)
    return any(view.sightings for tick in brain.all(Tick) for view in tick.views)


def test_in_the_dark_he_shows_only_in_light_close_by_or_as_he_fires(start, brain):
    engine = watching(start, lit_map(LIT[:5] + BLACK[5:], BLACK))
    assert not seen(engine, brain)
    assert seen(engine, brain, enemy=290)
    assert seen(engine, brain, bot=340)
    assert seen(engine, brain, f"event ak47 {ENEMY} 0 0 0 0")


def test_he_shows_against_a_lit_wall(start, brain):
    assert seen(watching(start, lit_map(BLACK, LIT)), brain)


def test_a_damaged_map_does_no_harm(start, brain):
    rng, files = random.Random(1), {}
    for number in range(40):
        damaged = bytearray(lit_map(BLACK, BLACK))
        for _ in range(3):
            damaged[rng.randrange(4, 380)] = rng.choice([0, 127, 128, 255])
        files[f"maps/m{number}.bsp"] = bytes(damaged)
    engine = start(files, quota=2)
    for number in range(40):
        engine.do(f"map m{number}", f"wall {WALL}")
        engine.run(1)
        engine.do("place 1 0 0 0", "place 2 400 0 180")
        engine.run(0.2)
    assert len(engine.bots()) == 2
    assert not engine.said("internal fault")


@pytest.mark.parametrize(
    ("mode", "opacity", "near", "far"), [(4, 0, False, False), (4, 25, True, False), (0, 0, True, True)]
)
def test_the_fainter_he_is_drawn_the_nearer_he_must_be(start, brain, mode, opacity, near, far):
    engine = watching(start, lit_map(LIT, LIT))
    engine.do(f"draw {ENEMY} {mode} {opacity}")
    assert (seen(engine, brain, bot=300), seen(engine, brain)) == (near, far)
