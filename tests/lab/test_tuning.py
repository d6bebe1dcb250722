"""The genetic algorithm, mostly against made-up games whose best settings are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from cobot.cli.lab.tune import app
from cobot.lab.matches.contestants import Cobot, parse_who
from cobot.lab.matches.match import MatchResult
from cobot.lab.matches.scoreboard import Round, Score, Scoreboard
from cobot.lab.tuning import genetics, paper
from cobot.lab.tuning.payoffs import payoff
from cobot.lab.tuning.problem import TuningPlan
from cobot.lab.tuning.run import TuningRun
from cobot.mind.settings import TeamSettings
from cobot.service.settings import load_settings
from cobot.support.errors import CobotError
from cobot.wire.messages import Team

GENERAL = TuningPlan("general", False, ("one", "two"), size=5, population=16, rounds=6, seed=0)
PAPER = TuningPlan("paper", False, ("one",), size=15, population=30, rounds=3, seed=0)


def result_of(spec, chance, players=()):
    won = np.random.default_rng([spec.seed, round(1000 * chance)]).random(spec.rounds) < chance
    rounds = [Round(spec.side if ours else spec.other_side, "") for ours in won]
    return MatchResult(spec, rounds, list(players), [], 0, 0, np.zeros(1), np.zeros(1), 0, 0, 0)


def running_wins(specs):
    """Rounds go to teams that never walk and buy no grenades."""
    tactics = [spec.us.settings.tactics for spec in specs]
    chances = [0.2 + 0.3 * (each.stealth == 32) + 0.3 * (not each.grenades) for each in tactics]
    return list(map(result_of, specs, chances))


def scouts_kill(specs):
    def players(spec):
        for team, (who, size) in spec.sides.items():
            tactics = who.settings.tactics
            for name in who.names or map(str, range(size)):
                taste = tactics.styles.get(name, tactics.style).weapons
                yield Score(name, team, kills=round(30 * taste["scout"] / sum(taste.values())))

    return [result_of(spec, 0.5, players(spec)) for spec in specs]


def evolve(plan, folder, play, generations):
    run = TuningRun(plan, None, folder)
    while len(run.generations) < generations:
        run.advance(play)
    return run


@given(st.integers(0, 2**32), st.integers(2, 9))
def test_crossover_swaps_one_stretch_and_loses_no_bit(seed, count):
    parents = np.repeat(np.arange(count) % 2 == 0, 40).reshape(count, 40)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(genetics, "MUTATION", 0)
        children = genetics.breed(parents, np.random.default_rng(seed))
    assert (children.sum(axis=0) == parents.sum(axis=0)).all()
    assert np.diff(children).sum(axis=1).max() <= 2


def test_a_tenth_of_the_bits_mutate():
    children = genetics.breed(np.zeros((30, 178), bool), np.random.default_rng(0))
    assert children.mean() == pytest.approx(0.1, abs=0.015)


def test_the_best_of_parents_and_children_survive():
    assert genetics.survivors([0, 1, 2], [4, 5, 6], np.array([9, 1, 5, 99, 2, 7, 3])) == [0, 5, 2]


def test_the_papers_chromosome_is_sixteen_guns_then_aggression_then_grenades():
    bits = np.array([bit == "1" for bit in "0" * 140 + "1" * 10 + "0" * 10 + "01" + "0" * 13 + "101"])
    style = paper.style(bits)
    assert len(bits) == paper.PaperPreset.bits == 178
    assert {gun: odds for gun, odds in style["weapons"].items() if odds} == {"ak47": 100}
    assert (style["aggression"], style["grenades"]) == (0.25, ["hegrenade", "smokegrenade"])


def test_payoffs_are_the_papers():
    lost = [Round(Team.CT, "CTs_Win")]
    rounds = [Round(Team.T, "Target_Bombed"), *lost * 6, Round(Team.T, "Terrorists_Win"), *lost]
    by_hand = 2750 + 1400 + 1400 + 1900 + 2400 + 2900 + 2900 + 2500 + 1400 + 2 * 300 - 3300
    assert payoff(Score("Ash", Team.T, kills=2, team_kills=1), rounds) == by_hand / 9


def test_a_team_kill_is_counted_and_a_suicide_is_not():
    ash, bolt, board = '"Ash<1><BOT><TERRORIST>"', '"Bolt<2><BOT><TERRORIST>"', Scoreboard()
    entries = [f'{who} joined team "TERRORIST"' for who in (ash, bolt)]
    entries += [f'{ash} killed {bolt} with "m3"', f"{ash} committed suicide"]
    board.read(f"L 01/01/2000 - 00:00:00: {entry}" for entry in entries)
    assert (board.players[1].kills, board.players[1].team_kills) == (0, 1)


def test_the_general_mode_finds_what_wins_through_the_luck(tmp_path):
    run = evolve(GENERAL, tmp_path, running_wins, 8)
    tactics = load_settings(run.profile).bots.tactics
    assert (tactics.stealth, tactics.grenades) == (32, False)
    assert run.trial(running_wins, 10)["win_rate"] > 0.7


def test_the_papers_best_out_earns_its_first_generation_on_seeds_it_never_met(tmp_path):
    seeds = []

    def play(specs):
        seeds.extend(spec.seed for spec in specs)
        return scouts_kill(specs)

    verdict = evolve(PAPER, tmp_path, play, 10).trial(play, 24)
    assert verdict["payoff"] > verdict["first_generation_payoff"]
    assert verdict["payoff_lead_interval"][0] > 0
    assert len(set(seeds)) == len(seeds) == 34


@pytest.mark.parametrize(("plan", "play"), [(GENERAL, running_wins), (PAPER, scouts_kill)])
def test_a_resumed_run_ends_as_an_unbroken_one_and_its_profile_loads(tmp_path, plan, play):
    def interrupted(specs):
        raise KeyboardInterrupt

    whole = evolve(plan, tmp_path / "whole", play, 4)
    with pytest.raises(KeyboardInterrupt):
        evolve(plan, tmp_path / "broken", play, 2).advance(interrupted)
    resumed = evolve(plan, tmp_path / "broken", play, 4)
    assert [each.children for each in resumed.generations] == [each.children for each in whole.generations]

    best = TeamSettings.model_validate(whole.problem.settings(whole.best))
    assert load_settings(resumed.profile).bots == best
    assert parse_who(f"cobot:profile={resumed.profile}") == Cobot(settings=best)
    changed = parse_who(f"cobot:profile={resumed.profile},tactics.spacing=123").settings.tactics
    assert changed == best.tactics.model_copy(update={"spacing": 123})


def test_another_runs_folder_is_left_alone(tmp_path):
    evolve(GENERAL, tmp_path, running_wins, 1)
    state = tmp_path / "run.json"
    whole = state.read_text()
    with pytest.raises(CobotError, match="preset 'general', not 'paper'"):
        TuningRun(PAPER, None, tmp_path)
    for damaged in (whole[:-9], whole.replace('"children":["', '"children":["2')):
        state.write_text(damaged)
        with pytest.raises(CobotError, match="damaged"):
            TuningRun(GENERAL, None, tmp_path)
    state.unlink()
    with pytest.raises(CobotError, match="is not from a run"):
        TuningRun(GENERAL, None, tmp_path)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--only level", "'level' cannot be tuned"),
        ("--only stealth,reaction", "'reaction' cannot be tuned"),
        ("--preset paper --against cobot:solo", "plays itself"),
        ("--against zbot:1", "need --server"),
        ("--trial 3", "even number"),
    ],
)
def test_bad_options_are_refused_and_leave_nothing(tmp_path, options, reason):
    with pytest.raises(CobotError, match=reason):
        CliRunner().invoke(app, [*options.split(), "--out", str(tmp_path / "run")], catch_exceptions=False)
    assert not (tmp_path / "run").exists()


def test_the_command_writes_a_profile_and_a_plot(tmp_path):
    options = "--preset paper --size 2 --generations 2 --rounds 1 --trial 0 --json --out".split()  # noqa: SIM905
    figures = json.loads(CliRunner().invoke(app, [*options, str(tmp_path)], catch_exceptions=False).stdout)
    assert figures["seconds"] > 0
    assert len(load_settings(Path(figures["profile"])).bots.tactics.style.weapons) == 16
    assert Path(figures["plot"]).read_bytes().startswith(b"\x89PNG")
