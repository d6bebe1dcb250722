import copy
import gc
import threading

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import cobot
from cobot import CobotError


def small(**options):
    return cobot.negotiation_env(**{"size": 3, "rounds": 1} | options)


def episode(env, act, seed=1):
    """What each step gave, when `act(agent, observation)` is each agent's action."""
    observations, steps = env.reset(seed=seed)[0], []
    while env.agents:
        assert all(env.observation_space(agent).contains(seen) for agent, seen in observations.items())
        steps.append(env.step({agent: act(agent, seen) for agent, seen in observations.items()}))
        observations = steps[-1][0]
    return steps


def negotiations(steps, agent="t_0"):
    return [infos[agent]["negotiation"] for *_, infos in steps if "negotiation" in infos[agent]]


@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoos_api_and_seed_tests_pass(where):
    with small(**where) as env:
        parallel_api_test(env, 1000)
    parallel_seed_test(lambda: small(**where), 10)


@pytest.mark.filterwarnings("ignore::UserWarning")  # It prefers arrays to dicts, and a render method.
def test_it_converts_to_a_turn_based_environment():
    api_test(parallel_to_aec(small(size=2)), 4)


def test_agents_who_send_back_their_sincere_lists_play_as_honest_bots_do(where, tmp_path):
    with small(rounds=2, record=tmp_path, **where) as env:
        steps = episode(env, lambda agent, seen: {"list": seen["sincere"]})
    assert all(not each.lied and each.chosen == each.debate.honest_choice for each in negotiations(steps))
    tables = cobot.read_tables(tmp_path)
    assert {row["t_contestant"] for row in tables["rounds"]} == {"agents"}
    for agent, bot in env.bots.items():
        wins = sum(row["winner"] == "T" for row in tables["rounds"])
        kills, deaths = (
            sum(row[who].endswith(bot) for row in tables["kills"]) for who in ("killer", "victim")
        )
        assert sum(rewards[agent] for _, rewards, *_ in steps) == wins + 0.5 * kills - 1.5 * deaths


def test_a_crude_lie_fails_the_test_and_costs_trust_but_wins_if_the_agents_vote_for_it():
    with small() as env:
        seen = env.reset(seed=1)[0]["t_1"]
        wish = int(np.where(seen["options"], seen["sincere"], np.inf).argmin())
        lie = 500.0 * (np.arange(len(seen["options"])) == wish)
        judge = env.step({"t_1": {"list": lie}})[0]["t_2"]
        assert (judge["phase"], judge["passed"].tolist()) == (env.VOTE, [1, 0, 1])
        assert (judge["heard"][1] == lie).all()
        observations, *_, infos = env.step({agent: {"votes": [1, 1, 1]} for agent in env.agents})
    assert (infos["t_1"]["negotiation"].chosen, infos["t_1"]["caught"]) == (wish, True)
    assert observations["t_0"]["trust"][2, 1] < 0.5 < observations["t_0"]["trust"][2, 0]


def test_an_agent_among_cobots_own_tricksters_hears_their_lies():
    with small(agents=1, team="cobot:social.cast=crude,social.tricksters=0,social.menu=thesis") as env:
        steps = episode(env, lambda agent, seen: {})
    assert env.possible_agents == ["t_0"]
    assert {name for each in negotiations(steps) for name in each.caught_lying} == {"Bolt"}
    assert any(abs(observations["t_0"]["heard"][1]).max() == 100 for observations, *_ in steps)


def test_a_match_left_half_way_leaves_a_recording_and_no_thread(tmp_path):
    gc.collect()
    before, env = threading.active_count(), small(record=tmp_path)
    first = env.reset(seed=1)[0]["t_0"]["sincere"]
    with copy.deepcopy(env) as twin:
        assert (twin.reset(seed=1)[0]["t_0"]["sincere"] == first).all()
    del env
    gc.collect()
    assert threading.active_count() == before
    assert [len(list(cobot.Recording(file).ticks())) for file in tmp_path.iterdir()] == [1, 1]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"size": 1}, "from 2 to 8"),
        ({"agents": 4}, "from 1 to 3"),
        ({"team": "yapb:4"}, "the agents' team is cobot"),
        ({"team": "cobot:roles=fixed"}, "exchange no lists"),
        ({"rewards": {"kills": 1}}, "win, kill, death"),
        ({"against": "yapb:4"}, "--server"),
    ],
)
def test_what_cannot_be_played_is_refused(options, complaint):
    with pytest.raises(CobotError, match=complaint):
        small(**options)


def test_a_wrong_action_is_named_and_the_match_goes_on():
    with small() as env:
        with pytest.raises(CobotError, match="call reset first"):
            env.step({})
        env.reset(seed=1)
        for actions, complaint in [
            ({"t_9": {}}, "no agent 't_9'"),
            ({"t_0": {"lists": []}}, "is a dict with"),
            ({"t_0": {"list": "abc"}}, "t_0's list must have"),
            ({"t_0": {"list": np.full(env.action_space("t_0")["list"].shape, np.nan)}}, "from -1000 to 1000"),
        ]:
            with pytest.raises(CobotError, match=complaint):
                env.step(actions)
        env.step({})
        with pytest.raises(CobotError, match="a 0 or a 1 for each"):
            env.step({"t_0": {"votes": [1, 2, 0]}})
        assert "negotiation" in env.step({})[4]["t_0"]
