"""A bot reacts no sooner than it may, and what it cannot sense changes nothing."""

import pytest

from bridge.fakes import Brain
from cobot.wire.messages import Order, Team, Tick

ATTACK = 1
BOT, ENEMY = 1, 2


def face_off(start, difficulty="expert", **cvars):
    """A bot at the origin facing along x, and a human enemy far behind it."""
    engine = start(lockstep=1, difficulty=difficulty, **cvars)
    engine.do("cobot_add_ct")
    engine.run(0.5)
    engine.human(Team.T)
    engine.do(f"place {BOT} 0 0 0", f"place {ENEMY} -3000 0 0")
    engine.run(1.5)
    engine.do("show_moves")
    return engine


def moves(lines):
    return [[float(word) for word in line.split()[2:]] for line in lines if line.startswith("move ")]


def fired(lines):
    return any(int(move[-1]) & ATTACK for move in moves(lines))


@pytest.mark.parametrize("warning", ["none", "heard", "told"])
def test_no_shot_comes_sooner_than_the_reaction_time_after_he_appears(start, brain, warning):
    engine = face_off(start, reaction_time=1)
    engine.do("wall 200", f"place {ENEMY} 400 0 180")
    if warning == "heard":
        engine.do(f"event ak47 {ENEMY} 0 0 0 0")
    if warning == "told":
        brain.order(Order(BOT, 1, look=(400, 0, 53)))
    assert not fired(engine.run(2))
    assert any(view.sounds for tick in brain.all(Tick) for view in tick.views) == (warning == "heard")
    engine.do("wall 9999")
    assert not fired(engine.run(1))
    assert fired(engine.run(2))


HIDDEN = {
    "behind a wall": ("wall 200", f"place {ENEMY} 400 {{}} 0"),
    "behind its back": ("wall 9999", f"place {ENEMY} -400 {{}} 0"),
    "in smoke": ("event createsmoke 0 200 0 50 1", f"place {ENEMY} 600 {{}} 0"),
    "while it is blind": (
        f"message ScreenFade {BOT} 40000 20000 0 255 255 255 255",
        f"place {ENEMY} 400 {{}} 0",
    ),
    "a bomb far away": ("wall 9999", "message BombDrop 0 -5000.0 {}.0 0.0 1"),
}


def outcome(start, address, cover, placing):
    """All that the brain is told and all that the bot does."""
    with Brain(address) as brain:
        engine = face_off(start)
        engine.do(cover, placing)
        commands = moves(engine.run(2))
        engine.quit()
        return [tick for tick in brain.all(Tick) if tick.time < 4.8], commands


@pytest.mark.parametrize("case", HIDDEN)
def test_where_a_hidden_thing_is_changes_nothing(start, address, case):
    cover, placing = HIDDEN[case]
    one, other = (outcome(start, address, cover, placing.format(y)) for y in (-60, 60))
    assert one == other
    assert all(one)


def test_where_a_visible_enemy_is_changes_both_ticks_and_commands(start, address):
    one, other = (outcome(start, address, "wall 9999", f"place {ENEMY} 400 {y} 0") for y in (-60, 60))
    assert one[0] != other[0]
    assert one[1] != other[1]
