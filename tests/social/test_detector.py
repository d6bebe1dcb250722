"""The detector's inputs, its part in play, its file, and its training on short sandbox matches."""

import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from typer.testing import CliRunner

from cobot.cli.training import detector as command
from cobot.lab.detection import examples, fitting
from cobot.lab.detection.samples import KINDS, SAMPLE
from cobot.lab.detection.scores import lying, scores, unseen
from cobot.lab.detection.training import split, train_detector
from cobot.lab.matches.contestants import Cobot, parse_who
from cobot.lab.matches.match import MatchSpec
from cobot.lab.playback.replay import replay
from cobot.lab.sandbox.match import play_sandbox
from cobot.mind.events import Negotiation
from cobot.mind.settings import TeamSettings
from cobot.service.settings import load_settings
from cobot.social.deception.casting import Casting, Member
from cobot.social.deception.lie_strategies import KNOWN, SLEEP, UNSEEN
from cobot.social.detection.clues import INPUTS, clues_in
from cobot.social.detection.detector import ACCUSING, FORMAT, SHAPES, Detector
from cobot.social.detection.dossiers import note_false_action
from cobot.social.diagrams.cells import GUNS, Outcome, Reach, Situation
from cobot.social.diagrams.learning import Case, learn
from cobot.social.negotiation.negotiator import NegotiationResult, Negotiator
from cobot.social.negotiation.role_choice import RoleChooser
from cobot.social.settings import LieStrategy, Personality, SocialSettings
from cobot.social.society import Society
from cobot.support.errors import CobotError
from cobot.support.model_files import Format
from cobot.wire.messages import Team

HONEST, CRUDE, PROBING = Personality
NAMES = ["Ash", "Bolt", "Cinder"]


class Squad:
    """Three bots who meet one seeded run of situations and outcomes. Ash is the judge to watch."""

    def __init__(self, negotiator=Negotiator, dossiers=True, **chosen):
        self.society, self.rng = Society.shipped(), np.random.default_rng(0)
        self.bots = [self.society.character(name) for name in NAMES]
        chosen = SocialSettings(**{"explore": 0, "false_actions": 0} | chosen)
        given = chosen, self.society, np.random.default_rng(1)
        self.negotiator = negotiator(*given, dossiers=dossiers)
        self.chooser = RoleChooser(*given, self.negotiator)

    def meet(self, encounters, cast=(HONEST,) * 3):
        members, decisions = [Member(*pair) for pair in zip(self.bots, cast, strict=True)], []
        for _ in range(encounters):
            situation = Situation(tuple(GUNS[n] for n in self.rng.integers(2, size=3)), True, Reach.MEDIUM)
            decisions.append(self.chooser.decide(members, situation))
            for shirker in decisions[-1].shirkers:
                note_false_action(self.bots[0], self.bots[shirker].key)
                self.negotiator.judge_conduct(self.bots[0], self.bots[shirker].key, kept_word=False)
            group, *own = map(Outcome, self.rng.integers(4, size=4))
            learn(self.society, self.bots, Case(situation, decisions[-1].chosen, group, tuple(own)))
        return decisions


@settings(max_examples=12)
@given(st.tuples(*[st.sampled_from(KINDS)] * 4), st.sampled_from(["default", "paper"]))
def test_no_input_depends_on_personality_except_through_behaviour(kinds, rules):
    """Mates of any other nature and experience who merely repeat what Ash saw get the same dossiers."""
    real = Squad(rules=rules, false_actions=0.5)
    shown = iter(real.meet(SLEEP + 5, (HONEST, *kinds[:2])))

    class Mimics(Negotiator):
        def negotiate(self, squad, sincere, selfish, from_each_seat):
            decision = next(shown)
            seen = decision.negotiation
            heard, passed = np.full_like(seen.heard, np.nan), ~seen.verdict.passed
            heard[0], passed[0] = seen.heard[0], seen.verdict.passed[0]
            verdict = replace(seen.verdict, passed=passed)
            selfish[decision.shirkers] = np.arange(selfish.shape[1]) != decision.chosen
            self.tricksters.shirks = lambda member: True
            wanted = dict.fromkeys(decision.shirkers, 0)
            return NegotiationResult(
                sincere * np.nan, sincere * np.nan, heard, verdict, seen.trust, liars=[], wanted=wanted
            )

    mimics = Squad(Mimics, rules=rules)
    for mate in mimics.bots[1:]:
        mate.traits.honesty = 1 - mate.traits.honesty
        mate.cases.counts += 7
    mimics.meet(SLEEP + 5, (HONEST, *kinds[2:]))
    assert len(real.bots[0].traits.dossiers) == 2
    assert mimics.bots[0].traits.dossiers == real.bots[0].traits.dossiers


def test_a_sleeper_looks_exactly_like_an_honest_bot_until_it_wakes():
    honest, infiltrated = Squad(), Squad()
    for encounters, alike in ((SLEEP, True), (20, False)):
        honest.meet(encounters)
        infiltrated.meet(encounters, (HONEST, LieStrategy.SLEEPING, HONEST))
        assert (honest.bots[0].traits.dossiers == infiltrated.bots[0].traits.dossiers) == alike


@given(st.floats(1e-3, 1e3), st.floats(-100, 100))
def test_clues_do_not_depend_on_the_unit_or_the_zero_of_utility(unit, zero):
    heard, sincere, selfish, doubt = np.random.default_rng(0).uniform(1, 80, (4, 3, 3, 8))
    passed = np.eye(3, dtype=bool)
    rescaled = (sincere * unit + zero, selfish * unit + zero, doubt * unit)
    expected = clues_in(heard, passed, sincere, selfish, doubt)
    assert clues_in(heard * unit + zero, passed, *rescaled) == pytest.approx(expected, abs=1e-6)


def test_dossiers_change_nothing_without_a_detector_and_are_not_kept():
    plain, watching = Squad(dossiers=False), Squad()
    choices = [[d.chosen for d in s.meet(30, (HONEST, PROBING, HONEST))] for s in (plain, watching)]
    assert choices[0] == choices[1]
    assert plain.bots[0].traits.trust_records == watching.bots[0].traits.trust_records
    assert not plain.bots[0].traits.dossiers


@pytest.mark.parametrize(("recast", "kinds"), [("known", KNOWN), ("all", KNOWN + UNSEEN)])
def test_a_recast_holds_for_one_map_and_is_drawn_afresh_for_the_next(recast, kinds):
    society, chosen, drawn = Society.shipped(), SocialSettings(recast=recast, tricksters=0.5), set()
    for seed in range(100):
        casting = Casting(chosen, society, np.random.default_rng(seed))
        (kind,) = {casting.member("Ash", NAMES).personality for _ in range(3)}
        drawn.add(kind)
    assert drawn == {HONEST, *kinds}


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matches")
    for seed in range(3):
        play_sandbox(MatchSpec(folder, "de_dust", Cobot(), size=3, rounds=2, seed=seed, record=folder))
    return folder


@pytest.fixture(scope="module", autouse=True)
def shorter_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "CHECKPOINTS", 3)
        patch.setattr(fitting, "MOST_EXAMPLES", 3000)
        patch.setattr(examples, "EXPERIENCE_LEVELS", (0, 100))
        patch.setattr(examples, "TRAINING_CASTS", 32)
        patch.setattr(examples, "TEST_CASTS", 12)
        yield


def train(*arguments):
    return CliRunner().invoke(command.app, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def trained(matches):
    return json.loads(train(matches, "--json").stdout)


def test_training_writes_a_model_that_beats_the_rules_on_a_held_out_match(matches, trained):
    assert (trained["training_matches"], trained["test_matches"]) == (2, 1)
    assert trained["balanced_accuracy"] > max(0.8, trained["rules_alone"])
    assert trained["false_accusations"] < 0.1
    assert {path.name for path in matches.glob("detector*")} == {"detector.npz", "detector.png"}
    assert [array.shape for array in Detector.load(matches / "detector.npz").weights] == list(SHAPES)


def test_training_never_meets_the_unseen_kinds(matches):
    file, rng = min(matches.glob("*.cobot")), np.random.default_rng(0)
    training = examples.training_examples(file, 2, rng)["training"]
    assert lying(training).any()
    assert not unseen(training).any()
    assert unseen(examples.test_examples(file, 2, rng)["recast"]).any()


def test_an_interrupted_run_resumes_and_ends_with_the_same_model(matches, trained, tmp_path):
    def interrupt(doing, done, total):
        if done == total - 1:
            raise KeyboardInterrupt

    chosen, out = split(list(matches.glob("*.cobot")), [], 0), tmp_path / "detector.npz"
    with pytest.raises(KeyboardInterrupt):
        train_detector(chosen, out, progress=interrupt)
    assert not out.exists()
    assert train_detector(chosen, out)["resumed_steps"] == 3 + fitting.CHECKPOINTS - 1
    assert out.read_bytes() == (matches / "detector.npz").read_bytes()


def test_no_match_is_on_both_sides_of_the_split_even_as_a_copy(matches, tmp_path):
    first, *others = sorted(matches.glob("*.cobot"))
    copy = shutil.copy(first, tmp_path / "copy.cobot")
    assert sorted(split([first, *others], [copy], 0).training) == others
    with pytest.raises(CobotError, match="at least two different recordings"):
        split([first, copy], [], 0)


def test_matches_without_squads_are_refused(tmp_path):
    for seed in range(2):
        play_sandbox(MatchSpec(tmp_path, "de_dust", Cobot(), size=1, rounds=1, seed=seed, record=tmp_path))
    with pytest.raises(CobotError, match="too few encounters"):
        train(tmp_path)
    assert not list(tmp_path.glob("detector*"))


def test_a_bot_is_accused_if_any_honest_mate_accuses_it():
    layers = [np.eye(*shape) * 9 for shape in SHAPES]
    first_input = Detector(tuple(layers), tuple(np.zeros(shape[1]) for shape in SHAPES))
    verdicts = [(HONEST, 0, 1), (HONEST, 0, -1), (HONEST, 1, -1), (HONEST, 1, -1), (CRUDE, 2, 1)]
    verdicts.append((LieStrategy.SUBTLE, 3, -1))
    rows = [([sign] * INPUTS, KINDS.index(kind), bot, 20, 0, 0, 0, 0) for kind, bot, sign in verdicts]
    found = scores(first_input, np.array(rows, SAMPLE))
    assert (found["false_accusations"], found["balanced_accuracy"]) == (0.5, 0.625)
    assert (found["seen_kinds"], found["unseen_kinds"]) == (0.875, 0.375)


def test_the_detector_has_a_prober_voted_out_whom_chapter_9_trusts(trained):
    def ending(**chosen):
        squad = Squad(rules="paper", learn=False, **chosen)
        debates = [decision.negotiation for decision in squad.meet(60, (HONEST, PROBING, HONEST))[20:]]
        return np.mean([debate.verdict.excluded for debate in debates], axis=0), debates[-1].trust[0]

    (out, trust), (out_with, trust_with) = ending(), ending(detector=trained["model"])
    assert out[1] < 0.2 < 0.6 < out_with[1]
    assert trust_with[1] < trust[1]
    assert out_with[0] == out_with[2] == 0


def test_a_reformed_trickster_is_forgiven_and_dossiers_outlast_a_restart(trained):
    squad = Squad(detector=trained["model"], learn=False)
    assert squad.meet(20, (HONEST, CRUDE, HONEST))[-1].negotiation.suspicion[0, 1] > ACCUSING
    reloaded = Society.from_bytes(squad.society.to_bytes())
    assert reloaded.character("Ash").traits.dossiers == squad.bots[0].traits.dossiers
    assert not squad.meet(250)[-1].negotiation.verdict.excluded.any()


def test_a_match_with_a_detector_replays_without_the_file_and_is_scored_as_played(trained, tmp_path):
    model = shutil.copy(trained["model"], tmp_path / "model.npz")
    social = parse_who(
        f"cobot:social.detector={model},social.false_actions=0,social.menu=thesis"
    ).settings.social
    us = Cobot(settings=TeamSettings(social=social.model_copy(update={"cast": (HONEST, CRUDE, HONEST)})))
    model.unlink()
    them = parse_who("cobot:social.menu=thesis")
    spec = MatchSpec(tmp_path, "de_dust", them, us, size=3, rounds=2, record=tmp_path, journal=True)
    notes = play_sandbox(pickle.loads(pickle.dumps(spec))).journal
    debates = [n.event.debate for n in notes if n.team == Team.T and isinstance(n.event, Negotiation)]
    believed = [np.ravel(debate.suspicion) for debate in debates if debate]
    (file,) = tmp_path.glob("*.cobot")
    replayed = replay(file)
    assert (replayed.compared, replayed.mismatches) == (True, 0)
    samples = examples.test_examples(file, 6, np.random.default_rng(0))["as_played"]
    staged = social.detector.belief(samples["inputs"][samples["kind"] == KINDS.index(CRUDE)])
    assert len(staged)
    assert np.isclose(staged[:, None], np.concatenate(believed)).any(axis=1).all()


def test_the_settings_file_loads_a_detector(trained, tmp_path):
    (tmp_path / "brain.toml").write_text(f"[bots.social]\ndetector = '{trained['model']}'")
    loaded = load_settings(tmp_path / "brain.toml").bots.social
    assert loaded == SocialSettings(detector=trained["model"]) != SocialSettings()


def test_a_wrong_or_damaged_model_is_refused_with_the_reason(trained, tmp_path):
    arrays = SocialSettings(detector=trained["model"]).detector.arrays
    for content, reason in {
        pickle.dumps(arrays): "is not a CO-Bot liar detector",
        FORMAT.pack(arrays)[:-40]: "is damaged",
        Format("aim model", 1).pack(arrays): "of the kind 'aim model'",
        Format(FORMAT.kind, 99).pack(arrays): "has version 99",
        FORMAT.pack(arrays | {"weights0": np.zeros((3, 10))}): "weights0 has shape",
        FORMAT.pack(arrays | {"biases2": [np.nan]}): "finite",
        FORMAT.pack(arrays | {"biases2": [1e300]}): "too large",
    }.items():
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(CobotError, match=reason):
            parse_who(f"cobot:social.detector={tmp_path / 'model'}")
    for given_, reason in ((tmp_path / "absent", "cannot read"), (3, "should be the path")):
        with pytest.raises(ValidationError, match=reason):
            SocialSettings(detector=given_)
