"""Standing between engine and game, and keeping time."""

import subprocess

import pytest

from bridge.fakes import sanitizer_options


def test_an_unknown_engine_is_logged_and_played_on(start):
    engine = start(quota=1)
    engine.run(1)
    assert engine.log[0].endswith("loaded stand-alone on an unknown engine")
    assert engine.bots()[0].alive
    assert "the game was given a bot's time" not in engine.lines


def test_entities_are_made_by_the_games_own_exports(start):
    engine = start()
    assert engine.do("entity func_door") == ["constructed func_door", "key origin"]
    assert engine.do("entity no_such_class")[-1] == "freed no_such_class"
    assert engine.do("create func_door", "create no_such_class") == ["constructed func_door", "made", "none"]


def test_a_missing_game_library_is_named(build, tmp_path):
    command = [build / "fake_engine", build / "bridge/cobot.so"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, input="", env=sanitizer_options()
    )
    assert (done.returncode, done.stderr) == (2, "")
    assert "cannot load the game's own library, cstrike/dlls/cs" in done.stdout


def test_each_command_gets_its_own_seed_for_the_spread(start):
    engine = start(quota=1)
    engine.run(1)
    seeds = {engine.do("frames 10 100", "last_seed")[-1] for _ in range(5)}
    assert len(seeds - {"0"}) == 5


@pytest.mark.parametrize("fps", [100, 333, 512, 1000, 1100])
def test_a_minute_of_frames_is_a_minute_of_movement(start, fps):
    engine = start(quota=1)
    engine.run(1, fps)
    before = engine.bots()[0].moved_ms
    engine.run(60, fps)
    assert engine.bots()[0].moved_ms - before == pytest.approx(60_000, rel=0.001)


def test_a_stall_does_not_wrap_the_one_byte_duration(start):
    engine = start(quota=1)
    engine.run(1)
    before = engine.bots()[0].moved_ms
    engine.do("frames 1 2.5")
    assert 200 <= engine.bots()[0].moved_ms - before <= 450
