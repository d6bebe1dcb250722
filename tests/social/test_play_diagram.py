"""The diagram of plays: what it learns from random calls, and how it goes on learning."""

import json

import msgspec
import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from cobot.cli.training.train import app
from cobot.service.storage.store import Store
from cobot.social.diagrams.cells import Outcome
from cobot.social.diagrams.plays.facts import Example, Facts, Moment, PlayCase, Private, RoundState
from cobot.social.diagrams.plays.tables import FILE_FORMAT, MenuOption, PlayTables, outcome_shares
from cobot.social.diagrams.tables import SCORE, CaseCounts
from cobot.social.society import Society

FIT = Private(1.0, False, False)
ROLES = ("storm", "trade")
MENU = [MenuOption(play, first, ROLES[:: 1 - 2 * first]) for play in ("flash", "swing") for first in (0, 1)]


def state(ours=3, theirs=3):
    return RoundState(True, ours, theirs, 1.0, 0.8, 0.0, 100.0)


def entry(expected):
    return Facts(Moment.ENTRY, state(), 2, expected, False, 1.0, 0.0)


def case(play, crowded, went_well):
    after = state(3, 2) if went_well else state(2, 3)
    own = [Outcome.TOTAL_WIN if went_well else Outcome.TOTAL_LOSS, Outcome.PARTIAL_WIN]
    return PlayCase(play, entry(3.0 * crowded), list(ROLES), [FIT] * 2, after, None, own, 1 + 2 * crowded, 0)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """From a game in which flashbangs beat a crowd, and going in without them beats a lone guard."""
    rng, folder, examples = np.random.default_rng(0), tmp_path_factory.mktemp("cases"), []
    for _ in range(600):
        play, crowded = ("flash", "swing")[rng.integers(2)], int(rng.integers(2))
        went_well = bool(rng.random() < (0.7 if (play == "flash") == crowded else 0.3))
        won = bool(rng.random() < (0.75 if went_well else 0.25))
        examples.append(Example(case(play, crowded, went_well), won, ("even",)))
    (folder / "one.cases").write_bytes(zstandard.compress(msgspec.msgpack.encode(examples)))
    result = CliRunner().invoke(app, ["train", "plays", str(folder), "--json"], catch_exceptions=False)
    assert json.loads(result.stdout)["calls"] == 600
    return PlayTables.from_arrays(FILE_FORMAT.load(folder / "plays.npz"))


def favourite(tables, cases, expected):
    return MENU[
        tables.lists(cases, entry(expected), MENU, [FIT] * 2).lists.sincere.mean(axis=0).argmax()
    ].play


def test_it_infers_the_hidden_enemy_and_picks_the_play_that_counters_him(trained):
    assert trained.beliefs(entry(3.0), [False])[0, 2].sum() > 0.9
    assert (favourite(trained, CaseCounts(), 3.0), favourite(trained, CaseCounts(), 0.0)) == (
        "flash",
        "swing",
    )


def test_it_learns_that_going_first_is_the_danger(trained):
    selfish = trained.lists(CaseCounts(), entry(0.0), MENU, [FIT] * 2).lists.selfish
    assert [MENU[row.argmax()].first for row in selfish] == [1, 0]


def test_later_play_changes_its_mind_and_the_store_keeps_that(trained, tmp_path):
    store = Store(tmp_path / "store.sqlite")
    society = store.load()
    for _ in range(100):
        trained.learn(society.play_cases, case("flash", 1, went_well=False))
    store.save(society)
    for kept in (Store(store.path).load(), Society.from_bytes(society.to_bytes())):
        assert favourite(trained, kept.play_cases, 3.0) == "swing"


@given(st.floats(-1, 1))
def test_a_swing_is_split_between_outcomes_without_changing_its_mean(swing):
    shares = outcome_shares(swing)
    assert (shares.sum(), shares @ SCORE) == pytest.approx((1, swing))
