"""What the brain does about maps besides baking the one that a server waits for."""

import shutil
import time
import zlib

import pytest

from cobot.service.maps.map_learning import MapLearner
from cobot.wire.messages import (
    Body,
    CycleMap,
    Game,
    Hello,
    MapChunk,
    Mate,
    NeedMap,
    Orders,
    Phase,
    Rejoin,
    State,
    Team,
    TeamView,
    Tick,
    Welcome,
)
from cobot.world.importers.learned import Learned
from tiny_maps import TinyMap, baked

SEALED_ROOM = (448, 128, 0)


def sealed_room_map():
    return TinyMap(512, 256).wall(250).spawns((64, 64, 0), (64, 192, 0)).to_bytes()


def two_halves_map():
    return TinyMap(512, 256).wall(250).spawns((64, 64, 0), SEALED_ROOM).to_bytes()


def tick(seq, bodies=(), mates=(), phase=Phase.LIVE):
    return Tick(1, seq, 0.3 * seq, Game(phase=phase), views=[TeamView(Team.T, list(bodies), list(mates))])


@pytest.mark.usefixtures("copying_baker")
def test_the_cycle_is_baked_ahead_and_once(start, atlas, tmp_path):
    bench, later = start(atlas=None), baked(sealed_room_map).to_bytes()
    link = bench.link()
    bench.upload(link, atlas)
    hello = Hello(2, "de_test", zlib.crc32(atlas), len(atlas))
    hello.cycle = [CycleMap("same", len(atlas)), CycleMap("later", len(later)), CycleMap("later", len(later))]
    assert bench.ask(link, hello) == Welcome(2)
    assert bench.ask(link) == NeedMap(2, 0, 2)
    link.send(MapChunk(2, 0, later, 2))
    deadline = time.monotonic() + 60
    while len(list(tmp_path.rglob("*.atlas"))) < 2 and time.monotonic() < deadline:
        bench.daemon.poll(0.01)
    assert [bench.ask(link, Tick(2, seq)) for seq in range(3)] == [Orders(2, seq) for seq in range(3)]
    assert bench.upload(link, later, "later") == (Welcome(1), 0)


@pytest.mark.usefixtures("copying_baker")
def test_a_server_in_the_queue_is_told_to_wait_and_a_warm_baker_survives_a_deleted_cache(
    start, atlas, tmp_path
):
    bench = start(atlas=None)
    bench.daemon.keep_baker_warm()
    shutil.rmtree(tmp_path / "home/atlases")
    first, second, hello = bench.link(), bench.link(), Hello(1, "de_test", zlib.crc32(atlas), len(atlas))
    assert bench.ask(first, hello) == NeedMap(1, 0)
    assert bench.ask(second, hello, hello) == NeedMap(1, len(atlas))
    assert bench.upload(first, atlas)[0] == bench.ask(second) == Welcome(1)


def test_a_team_that_starts_off_the_atlas_gets_a_new_one_at_once(start):
    bench = start(atlas=None)
    link, bsp = bench.link(), sealed_room_map()
    bench.upload(link, bsp)
    answers = [bench.ask(link, tick(seq, [Body(1, SEALED_ROOM)])) for seq in range(1, 15)]
    assert answers[-1] == Rejoin(1) and answers[8] == Orders(1, 9)
    assert bench.upload(link, bsp)[0] == Welcome(1)
    before, after = (mind.atlas.spot_pos[mind.atlas.spawns[Team.T], 0].max() for mind in bench.minds)
    assert before < 250 < after


def observed(tmp_path, make_map, ticks):
    """Whether it asked for a bake after each tick, and what it saved."""
    path = tmp_path / "map.learned"
    learner = MapLearner(baked(make_map), "de_test", path)
    asked = [learner.observe(each) for each in ticks]
    learner.save()
    return asked, Learned.from_bytes(path.read_bytes()) if path.exists() else None


def test_a_humans_way_is_learned_once_and_baked_between_rounds(tmp_path):
    steps = [(160, 128, 0), (200, 128, 0), (300, 128, 0), (200, 128, 0), (300, 128, 0)]
    ticks = [tick(seq, mates=[Mate(2, pos)]) for seq, pos in enumerate(steps)]
    asked, learned = observed(tmp_path, two_halves_map, [*ticks, tick(9, phase=Phase.OVER)])
    assert asked == [False] * 5 + [True]
    assert learned.walks == [(steps[1], steps[2]), (steps[2], steps[1])]


def test_nothing_is_learned_from_flying_falling_or_standing_on_a_mate(tmp_path):
    bodies = [Body(1, SEALED_ROOM, state=State.AIRBORNE), Body(2, (64, 64, 72))]
    ticks = [tick(seq, bodies, [Mate(3, (448, 128, 500 - 10 * seq))]) for seq in range(40)]
    assert observed(tmp_path, sealed_room_map, ticks) == ([False] * 40, None)
