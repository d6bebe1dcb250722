import copy
import re
import runpy
import sys
import tempfile
import threading

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import cobot
from cobot import CobotError, Role


def play_round(env, destination, seed=None):
    """What each step gave, when `destination(agent, its features by name)` is where each goes."""
    observations, steps = env.reset(seed=seed)[0], []
    while env.agents:
        seen = {name: dict(zip(env.features, observations[name], strict=True)) for name in env.agents}
        goals = {name: env.destinations.index(destination(name, seen[name])) for name in seen}
        steps.append(env.step({name: (Role.NONE, goal) for name, goal in goals.items()}))
        observations = steps[-1][0]
    return steps


def clash(agent, seen):
    return "enemy" if seen["enemy_0.fresh"] else "middle"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("against", [None, "cobot"])
def test_pettingzoos_api_and_seed_tests_pass(where, against):
    with cobot.parallel_env(size=2, against=against, ticks=10, **where) as env:
        parallel_api_test(env, 1000)
    parallel_seed_test(lambda: cobot.parallel_env(size=2, against=against, **where), 50)


@pytest.mark.filterwarnings(
    "ignore:Action space for each agent probably", "ignore:Environment has not defined"
)
def test_it_converts_to_a_turn_based_environment():
    api_test(parallel_to_aec(cobot.parallel_env(size=2, ticks=20)), 100)


def test_one_seed_gives_one_series_of_rounds(where):
    def story(seed):
        steps = play_round(env, clash, seed) + play_round(env, clash)
        return np.concatenate([row for step in steps for row in step[0].values()]).tobytes()

    with cobot.parallel_env(size=2, ticks=5, **where) as env:
        assert story(1) == story(1) != story(2)


def test_a_copy_plays_a_match_of_its_own():
    env = cobot.parallel_env(size=1)
    first = env.reset(seed=1)[0]["t_0"]
    twin = copy.deepcopy(env)
    assert (twin.reset(seed=1)[0]["t_0"] == first).all()
    twin.close()
    assert env.step({})[2] == {"t_0": False, "ct_0": False}


def test_agents_die_mid_round_and_come_back_for_the_next():
    env = cobot.parallel_env(size=3)
    steps = play_round(env, clash, seed=1)
    number, fallen = next((n, name) for n, step in enumerate(steps) for name in step[2] if step[2][name])
    assert number < len(steps) - 1
    assert steps[number][0][fallen][env.features.index("self.alive")] == 0
    assert 0.1 in steps[number][1].values()
    assert all(fallen not in part for part in steps[number + 1])
    assert all(env.observation_space(name).contains(step[0][name]) for step in steps for name in step[0])
    assert list(env.reset()[0]) == env.possible_agents


def test_what_an_unseen_enemy_does_changes_no_observation():
    def sights(their_goal):
        env.reset(seed=0)
        actions = {name: (Role.NONE, env.destinations.index(their_goal)) for name in ("ct_0", "ct_1")}
        steps = [env.step(actions)[0] for _ in range(30)]
        return [np.array([step[name] for step in steps]).tobytes() for name in ("t_0", "ct_0")]

    env = cobot.parallel_env(size=2)
    (ours, theirs), (ours_again, theirs_again) = sights("stay"), sights("A")
    assert ours == ours_again
    assert theirs != theirs_again


def test_the_carrier_plants_and_a_counter_terrorist_defuses(where):
    def destination(agent, seen):
        if agent == "t_0":
            return "T spawn" if seen["planted"] else "B"
        return "A" if not seen["planted"] else "bomb" if seen["bomb.known"] else "B"

    with cobot.parallel_env(size=1, ticks=2, **where) as env:
        _, rewards, _, _, infos = play_round(env, destination, seed=1)[-1]
    assert rewards["ct_0"] == 1
    assert infos["ct_0"] == {"won": True, "outcome": "Bomb_Defused"}


def test_closing_leaves_nothing_of_the_server_behind(server_dir, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path_factory.mktemp("t")))
    threads = threading.active_count()
    with cobot.parallel_env(size=1, against="yapb:0", server=server_dir) as env:
        env.reset()
        assert list(scratch.iterdir())
    assert (list(scratch.iterdir()), threading.active_count()) == ([], threads)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"size": 0}, "size"),
        ({"side": "x"}, "side"),
        ({"against": "zbot:1"}, "server"),
        ({"map": "x"}, "de_dust"),
    ],
)
def test_bad_options_are_named(options, complaint):
    with pytest.raises(CobotError, match=complaint):
        cobot.parallel_env(**options)


def test_bad_actions_are_named_and_change_nothing():
    env = cobot.parallel_env(size=1)
    with pytest.raises(CobotError, match="reset"):
        env.step({})
    env.reset(seed=0)
    for action in (3, (0, -1), (3, 0), np.array([0, 999]), None):
        with pytest.raises(CobotError, match="ct_0's action"):
            env.step({"t_0": (0, env.destinations.index("A")), "ct_0": action})
    with pytest.raises(CobotError, match="no agent 't_1'"):
        env.step({"t_1": (0, 0)})
    after = env.step({})[0]["t_0"]
    env.reset(seed=0)
    assert (after == env.step({})[0]["t_0"]).all()


def test_the_bandit_example_plays_its_rounds(examples, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["bandit.py", "2"])
    runpy.run_path(str(examples / "bandit.py"))
    assert sum(map(int, re.findall(r"won \d+ of (\d+)", capsys.readouterr().out))) == 2
