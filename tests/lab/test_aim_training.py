"""`cobot train aim` on made-up teachers."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.lab.aiming import fitting, hit_rates
from cobot.lab.aiming.calibration import BOUTS, calibrate
from cobot.lab.aiming.hit_rates import ShotCounts
from cobot.lab.aiming.splits import split_samples
from cobot.lab.aiming.training import train_aim
from cobot.lab.matches.contestants import LEVELS
from cobot.mind.agent.aiming.features import INPUTS, OUTPUTS, REST, TRIGGER
from cobot.mind.agent.aiming.style import FORMAT, AimStyle
from cobot.support.errors import CobotError
from cobot.wire.codec import decode_from_brain, encode
from cobot.wire.messages import Duel, Item, Order, Orders, PlayerKind
from demo_writer import duels
from teachers import duel, record


def train(folder, *options):
    arguments = ["train", "aim", str(folder), "--json", *map(str, options)]
    return json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)


def split_of(folder, teachers=None, names=(), test=()):
    files = sorted(folder.glob("*.cobot"))
    return split_samples(files, test, teachers, names, np.random.default_rng(0), lambda *_: None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matches")
    for seed in range(4):
        record(folder / f"{seed}.cobot", seed)
    return folder


@pytest.fixture(scope="module")
def figures(folder):
    return train(folder, "--epochs", 60)


@pytest.fixture(scope="module")
def style(folder, figures):
    return AimStyle.from_arrays(FORMAT.load(folder / "aim.npz"))


def test_training_reports_on_a_held_out_match_and_leaves_a_model_and_a_plot(folder, figures):
    assert len(figures["held_out"]) == 1
    assert figures["test_cases"] == pytest.approx(figures["training_cases"] / 3, rel=0.2)
    assert max(figures["error"], figures["single_network_error"]) < 0.01
    assert 0 <= figures["single_network_weights"] - figures["weights"] < 30
    assert (figures["teachers"], figures["hit_rate"]) == ("other-bots", pytest.approx(0.5, abs=0.01))
    assert {file.name for file in folder.iterdir() if file.suffix != ".cobot"} == {"aim.npz", "aim-gate.png"}


@pytest.mark.parametrize(
    ("distance", "yaw", "weapon", "fires"),
    [(200, 0.2, Item.GLOCK18, True), (700, -0.2, Item.AK47, True), (700, 8, Item.AK47, False)],
)
def test_the_style_has_the_teachers_habits(style, distance, yaw, weapon, fires):
    rng = np.random.default_rng(0)
    aims = [style.aim(duel(distance, 0.1, yaw), rng) for _ in range(50)]
    assert {(aim.target, aim.weapon) for aim in aims} == {(9, weapon)}
    assert np.mean([aim.fire for aim in aims]) == pytest.approx(float(fires), abs=0.1)
    assert np.median([aim.off_yaw for aim in aims]) == pytest.approx(yaw / 2, rel=0.15, abs=0.1)


def test_a_wider_spread_aims_farther_off_and_fires_as_often(style):
    plain = style.aim(duel(700, 0.1, 0.6), np.random.default_rng(0))
    wide = replace(style, spread=3).aim(duel(700, 0.3, 1.8), np.random.default_rng(0))
    assert (wide.off_pitch, wide.off_yaw) == pytest.approx((3 * plain.off_pitch, 3 * plain.off_yaw))
    assert wide.fire and plain.fire


@pytest.mark.parametrize("even", [0.6, 1.0, 2.0])
def test_sparring_finds_the_even_spread_and_replays_no_bout_after_an_interruption(style, tmp_path, even):
    played = []

    def bout(style, number):
        played.append(number)
        if len(played) == 4:
            raise KeyboardInterrupt
        return 1 / (1 + (style.spread / even) ** 2)

    with pytest.raises(KeyboardInterrupt):
        calibrate(style, bout, tmp_path / "bouts.npz", lambda *_: None)
    calibrated, _ = calibrate(style, bout, tmp_path / "bouts.npz", lambda *_: None)
    assert played == [0, 1, 2, 3, *range(3, BOUTS)]
    assert AimStyle.from_arrays(FORMAT.unpack(FORMAT.pack(calibrated.arrays), "it")).spread == pytest.approx(
        even, rel=0.05
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("first", "even"), [("expert", "normal"), ("beginner", "easy")])
def test_sparring_leaves_a_level_at_which_no_spread_makes_an_even_match(style, tmp_path, first, even):
    def bout(style, number):
        too_high = LEVELS.index(style.level) - LEVELS.index(even)
        return 1 / (1 + style.spread**2 * 100.0**too_high)

    calibrated, shares = calibrate(replace(style, level=first), bout, tmp_path / "bouts.npz", lambda *_: None)
    assert (calibrated.level, shares[-1]) == (even, pytest.approx(0.5, abs=0.05))


@pytest.mark.parametrize(("distance", "level"), [(300, "easy"), (2000, "hard")])
def test_one_hit_rate_is_worth_more_from_afar(distance, level, monkeypatch):
    monkeypatch.setattr(hit_rates, "HIT_RATES", {"easy": (0.42, 0.11, 0.04), "hard": (0.76, 0.52, 0.33)})
    shot_counts = ShotCounts()
    shot_counts.count(distance, 100, 35)
    assert shot_counts.nearest_level == level


def test_any_duel_gets_an_aim_that_the_protocol_allows(style):
    rng = np.random.default_rng(0)
    for _ in range(200):
        reals = rng.choice([-1e9, -1, 0, 1, 1e9], 12).tolist()
        bits = rng.integers(1 << 31, size=3).tolist()
        orders = Orders(orders=[Order(aim=style.aim(Duel(1, *reals, *bits), rng))])
        assert decode_from_brain(encode(orders)) == orders


def test_an_interrupted_run_goes_on_to_the_same_model(folder, tmp_path):
    def interrupt(_, epoch, epochs):
        if epoch == 3:
            raise KeyboardInterrupt

    split, whole, resumed = split_of(folder), tmp_path / "whole.npz", tmp_path / "resumed.npz"
    with pytest.raises(KeyboardInterrupt):
        train_aim(split, resumed, 6, 0, interrupt)
    assert not resumed.exists()
    began = [train_aim(split, out, 6, 0, lambda *_: None)["resumed_at_epoch"] for out in (whole, resumed)]
    assert began == [0, 3]
    assert whole.read_bytes() == resumed.read_bytes()


def test_a_checkpoint_of_networks_of_another_size_is_not_gone_on_from(folder, tmp_path, monkeypatch):
    def interrupt(_, epoch, epochs):
        if epoch == 1:
            raise KeyboardInterrupt

    split = split_of(folder)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "GATE_UNITS", 14)
        train_aim(split, tmp_path / "aim.npz", 2, 0, interrupt)
    assert train_aim(split, tmp_path / "aim.npz", 2, 0, lambda *_: None)["resumed_at_epoch"] == 0


def test_people_are_preferred_as_teachers_and_others_can_be_asked_for(tmp_path):
    record(tmp_path / "one.cobot", 0, kinds=(PlayerKind.COBOT, PlayerKind.HUMAN))
    assert split_of(tmp_path).teachers == "humans"
    assert split_of(tmp_path, "cobots").teachers == split_of(tmp_path, names=["COBOT"]).teachers
    with pytest.raises(CobotError, match="no fights of other-bots"):
        split_of(tmp_path, "other-bots")


def test_a_match_given_for_the_test_is_not_learned_from(folder):
    split = split_of(folder, test=[folder / "2.cobot", folder / "3.cobot"])
    learned = {row.tobytes() for row in split.training.inputs}
    assert learned.isdisjoint(row.tobytes() for row in split.test.inputs)


@pytest.mark.parametrize(
    ("made", "reason"), [({"truth": False}, "cobot_truth"), ({"fights": 3}, "too little")]
)
def test_recordings_with_nothing_to_learn_are_refused(tmp_path, made, reason):
    record(tmp_path / "one.cobot", 0, **made)
    with pytest.raises(CobotError, match=reason):
        train(tmp_path)


@pytest.mark.parametrize(
    ("name", "spoil", "reason"),
    [
        ("gate_second", lambda part: part[..., :2], "gate_second has shape"),
        ("expert_first", lambda part: part * 1e200, "a weight is beyond"),
        ("expert_first", lambda part: part[:0], "needs an expert"),
        ("spread", lambda spread: 0, "its spread"),
    ],
)
def test_a_model_that_does_not_fit_together_is_refused(style, name, spoil, reason):
    packed = FORMAT.pack({**style.arrays, name: spoil(style.arrays[name])})
    with pytest.raises(CobotError, match=reason):
        AimStyle.from_arrays(FORMAT.unpack(packed, "it"))


def test_demos_teach_beside_recordings_and_give_the_style_a_hand_and_no_names(tmp_path):
    record(tmp_path / "one.cobot", 0, kinds=(PlayerKind.HUMAN,))
    duels(0).save(tmp_path / "Mine.DEM")
    (tmp_path / "cut.dem").write_bytes(duels(0, 1).data()[:2000])
    figures = train(tmp_path, "--epochs", 2)
    assert (figures["teachers"], figures["demos"], figures["demo_kills"]) == ("humans", 1, 25)
    assert figures["demos_left_out"] == [f"{tmp_path / 'cut.dem'} is cut short"]
    assert len(figures["held_out"]) == 1
    saved = FORMAT.load(tmp_path / "aim.npz")
    assert AimStyle.from_arrays(saved).hand.miss == figures["hand"]["miss"] == pytest.approx(1 / 9, rel=0.1)
    assert {name for name, array in saved.named.items() if array.dtype.kind == "U"} == {"kind", "level"}


def test_a_recording_players_hand_is_not_given_to_another_teacher(tmp_path):
    files = [duels(0).save(tmp_path / "alice.dem"), duels(1, 15, shooter=2).save(tmp_path / "bob.dem")]
    test = [duels(2, 1, shooter=2).save(tmp_path / "test.dem")]
    assert split_samples(files, test, None, ["Bob"], np.random.default_rng(0), lambda *_: None).hand is None


def test_a_folder_of_only_unreadable_demos_gets_one_line(tmp_path):
    (tmp_path / "a.dem").write_bytes(b"HLDEMO\0\0")
    with pytest.raises(CobotError, match=r"a\.dem is cut short$"):
        train(tmp_path)


def test_the_trigger_learns_a_guns_delay_to_a_few_hundredths_of_a_second():
    rng = np.random.default_rng(0)
    samples = fitting.Samples(rng.normal(size=(2000, INPUTS)), np.zeros((2000, len(OUTPUTS))))
    samples.inputs[:, REST] = rng.uniform(0, 1.5, 2000)
    samples.outputs[:, TRIGGER] = samples.inputs[:, REST] > 0.2
    scaling, fit = fitting.Scaling.of(samples), fitting.Fit.of(fitting.random_mixture(rng))
    for epoch in range(100):
        fit = fit.after_epoch(scaling.applied(samples), epoch, 100, rng)
    inputs = np.zeros((2, INPUTS))
    inputs[:, REST] = 0.17, 0.23
    early, ready = scaling.built_into(fit.mixture).predict(inputs).blend[:, TRIGGER]
    assert early < 0.25 and ready > 0.5
