import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from cobot.cli.lab.negotiate import app
from cobot.social.deception.lie_strategies import crude_list
from cobot.social.negotiation.scenario import Scenario, run
from cobot.social.negotiation.voting import Judges, limits_of, vote
from cobot.social.settings import Thresholds, VotingRules
from cobot.social.trust.records import TrustMatrix, TrustRecord
from cobot.support.errors import CobotError

EXAMPLE = Path(__file__).parents[2] / "examples" / "negotiation.json"
LIST = [40, 10, -20, 5]


def cli(tmp_path, scenario, *options, encoding="utf-8"):
    file = tmp_path / "scenario.json"
    file.write_text(json.dumps(scenario, indent=1), encoding, newline="\r\n")
    return CliRunner().invoke(app, [str(file), *options], catch_exceptions=False).stdout


def strangers(size):
    return Judges(
        limits_of([Thresholds()] * size), TrustMatrix.of_strangers(size, TrustRecord()), np.zeros(size)
    )


def to_all(lists):
    return np.tile(lists, (len(lists), 1, 1))


def test_known_answers(shared, tmp_path):
    for vector in json.loads((shared / "vectors" / "negotiation.json").read_text()):
        found = json.loads(cli(tmp_path, vector["scenario"], "--json"))
        for encounter in found["encounters"]:
            bits = [str(int(role == "suppress")) for role in encounter.pop("roles")]
            assert int("".join(bits), 2) == encounter["chosen"]
        assert found == vector["expected"], vector["name"]


def test_section_8_4_naive_mates_are_tricked_into_their_worst_choice():
    lists = np.array([[60, 53, 20, 87], [58, 51, 23, 88], crude_list(4, 2)])
    verdict = vote(VotingRules(trust=False), strangers(3), lists, to_all(lists))
    assert verdict.final.tolist() == [18, 4, 143, 75]
    assert verdict.chosen == 2


def test_the_example_is_explained_also_with_a_byte_order_mark(tmp_path):
    text = cli(tmp_path, json.loads(EXAMPLE.read_text()), encoding="utf-8-sig")
    assert "bot 2 votes bot 0 out: its list is too far off, by up to 147.0" in text
    assert "Entry 3 wins: storm, suppress, suppress." in text


def test_a_list_may_differ_by_receiver():
    sent = [[LIST, [-100, 100, -100, -100]], LIST]
    (step,) = run(Scenario(rules="paper", bots=[{}, {}], encounters=[{"own": [LIST, LIST], "sent": sent}]))
    assert step.verdict.votes.tolist() == [[True, True], [False, True]]
    assert step.trust.tolist() == [[1, 3 / 5], [2 / 7, 1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": "mine"}, "rules: "),
        ({"gvh": -1}, "gvh: "),
        ({"colour": 1}, "colour: "),
        ({"votting": "late"}, "did you mean voting?"),
        ({"bots": [{}, {"penality": 1}]}, "did you mean bots[].penalty?"),
        ({"encounters": [{"onw": [LIST, LIST]}]}, "did you mean encounters[].own?"),
        ({"encounters": [{"own": [LIST, LIST], "testimoney": []}]}, "did you mean encounters[].testimony?"),
        ({"initial_trust": [3, 0]}, "initial_trust: "),
        ({"bots": []}, "bots: "),
        ({"bots": [{}, {"oh": "high"}]}, "bots[1].oh: "),
        ({"bots": [{}, {"h": float("nan")}]}, "bots[1].h: "),
        ({"encounters": [{}]}, "encounters[0].own: "),
        ({"encounters": [{"own": [LIST, LIST[:3]]}]}, "encounters[0].own[1]: has 3 entries, but needs 4"),
        ({"encounters": [{"own": [LIST, LIST], "sent": [LIST]}]}, "encounters[0].sent: has 1"),
        (
            {"encounters": [{"own": [LIST, LIST], "sent": [LIST, [1, 2, None, 4]]}]},
            "encounters[0].sent[1][2]: ",
        ),
    ],
)
def test_a_malformed_scenario_names_its_field(tmp_path, change, message):
    with pytest.raises(CobotError) as caught:
        cli(tmp_path, {"bots": [{}, {}], "encounters": [{"own": [LIST, LIST]}]} | change)
    assert message in str(caught.value)


def one_liar(seed, size):
    rng = np.random.default_rng(seed)
    own = rng.uniform(-80, 80, 2**size) + rng.normal(0, 10, (size, 2**size))
    heard = to_all(own)
    heard[:, 0] += rng.normal(0, rng.uniform(0, 80), 2**size)
    return own, heard


@given(
    st.integers(0, 999),
    st.integers(2, 5),
    st.sampled_from([2.0**-7, 64.0]),
    st.sampled_from(["late", "early"]),
)
def test_default_rules_do_not_depend_on_the_unit_of_utility(seed, size, unit, voting):
    own, heard = one_liar(seed, size)
    plain = vote(VotingRules(voting=voting), strangers(size), own, heard)
    scaled = vote(VotingRules(voting=voting), strangers(size), own * unit, heard * unit)
    assert (plain.votes == scaled.votes).all()
    assert plain.chosen == scaled.chosen


@given(st.integers(0, 999), st.integers(2, 5))
def test_default_rules_take_a_true_mean_whatever_the_trust(seed, size):
    own = np.tile(one_liar(seed, size)[0][0], (size, 1))
    judges = strangers(size)
    judges.trust_matrix.records[..., 0] *= np.maximum(
        np.eye(size), np.random.default_rng(seed).random((size, size))
    )
    assert np.allclose(vote(VotingRules(), judges, own, to_all(own)).revised, own)


def test_a_witness_who_vouches_for_a_known_liar_loses_its_say_but_not_its_vote():
    own = np.tile(np.arange(8.0) * 10, (3, 1))
    heard = to_all(own)
    heard[2, 0] = crude_list(8, 0)
    judges = strangers(3)
    for _ in range(10):
        testimony = judges.trust_matrix.trust
        testimony[1, 0] = 1
        verdict = vote(VotingRules(), judges, own, heard, testimony)
    assert judges.trust_matrix.credibility[2, 1] < 0.1
    assert verdict.votes[2].tolist() == [False, True, True]
