"""The bridge carries out an aim style inside the fairness limits, and records how anyone aims."""

import pytest

from bridge.fakes import Brain
from bridge.test_fair_play import BOT, ENEMY, face_off, fired, moves
from cobot.wire.messages import Aim, Order, Orders, Tick, Truth

YAW = 2  # in a move


def answering(**aim):
    """A brain's script that gives every duel this answer."""

    def script(message):
        if not isinstance(message, Tick):
            return None
        bodies = [body for view in message.views for body in view.bodies]
        orders = [Order(BOT, 1, aim=Aim(it.duel.target if it.duel else 0, **aim)) for it in bodies]
        return [Orders(message.epoch, message.seq, orders)]

    return script


def duels(brain):
    return [body.duel for tick in brain.all(Tick) for view in tick.views for body in view.bodies if body.duel]


def test_a_style_moves_neither_view_nor_trigger_before_the_reaction_time(start, stack, address):
    brain = stack.enter_context(Brain(address, answering(off_yaw=4, fire=True)))
    engine = face_off(start, "inhuman", reaction_time=1)
    engine.do(f"place {ENEMY} 400 0 180")
    early, late = engine.run(1), engine.run(1)
    assert not fired(early)
    assert max(abs(move[YAW]) for move in moves(early)) < 2  # It only places its crosshair.
    assert fired(late)
    assert duels(brain)[-1].off_yaw == pytest.approx(4, abs=1)


def test_a_style_holds_its_fire_and_the_bot_aims_as_usual_once_the_brain_is_gone(start, stack, address):
    brain = stack.enter_context(Brain(address, answering(fire=False)))
    engine = face_off(start, lockstep_timeout=1)
    engine.do(f"place {ENEMY} 400 0 180")
    assert not fired(engine.run(1))
    assert duels(brain)[-1].range == pytest.approx(400, abs=5)
    brain.script = lambda message: []
    assert fired(engine.run(1))


def test_an_answer_cannot_swing_the_view_away_from_the_target(start, stack, address):
    stack.enter_context(Brain(address, answering(off_yaw=120)))
    engine = face_off(start, "inhuman")
    engine.do(f"place {ENEMY} 400 0 180")
    assert 5 < max(move[YAW] for move in moves(engine.run(0.45))) < 20


def test_true_state_has_a_humans_visible_target_and_shots_and_ticks_do_not(start, brain):
    engine = face_off(start, truth=1)
    engine.do("wall 200", f"place {ENEMY} 400 0 170")
    engine.run(0.5)
    hidden = len(brain.all(Truth))
    engine.do("wall 9999", f"event ak47 {ENEMY} 0 0 0 0")
    engine.run(0.5)
    human = [
        player for truth in brain.all(Truth)[hidden - 2 :] for player in truth.players if player.slot == ENEMY
    ]
    assert human[0].duel is None
    first = next(player.duel for player in human if player.duel)
    assert (first.target, round(first.off_yaw)) == (BOT, -10)
    assert (sum(player.shots for player in human), sum(player.hits for player in human)) == (1, 0)
    assert not duels(brain)
