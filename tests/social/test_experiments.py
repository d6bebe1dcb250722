import json

import pytest
from typer.testing import CliRunner

from cobot.cli.lab import experiment
from cobot.cli.training import train
from cobot.lab.experiments import runner
from cobot.lab.experiments.role_training import cases_in
from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchSpec
from cobot.lab.sandbox.match import play_sandbox
from cobot.mind.events import EncounterEnded
from cobot.social.diagrams.cells import role_names
from cobot.social.diagrams.tables import RoleTables
from cobot.support.errors import CobotError
from cobot.wire.recording import Recording


def invoke(app, *arguments):
    return json.loads(
        CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False).stdout
    )


def test_a_crude_trickster_is_obeyed_by_naive_mates_and_voted_out_by_wary_ones(tmp_path):
    result = invoke(experiment.app, "crude", "trust", "probing-lax", "--rounds", 2, "--out", tmp_path)
    naive, wary = (result["setups"][name]["trickster"] for name in ("crude", "trust"))
    assert (naive["choice_taken"], naive["voted_out"]) == (1, 0)
    assert wary["first_voted_out"] == 1
    assert wary["trust_in_trickster"][-1] < 0.5 < wary["trust_in_mate"][-1]
    assert {"thesis-9.2.png", "thesis-10.1.png"} <= {file.name for file in tmp_path.iterdir()}


def test_the_set_ups_can_be_played_over_the_plays(tmp_path):
    arguments = "--menu", "plays", "--rounds", 1, "--jobs", 1, "--out", tmp_path
    setups = invoke(experiment.app, "learning", "probing-strict", *arguments)["setups"]
    assert all(found["title"].endswith("over plays") and found["rounds"] == 1 for found in setups.values())
    assert setups["probing-strict"]["trickster"]["decisions"] >= 1
    with pytest.raises(CobotError, match="choose thesis or plays"):
        invoke(experiment.app, "honest", "--menu", "other")


def test_set_ups_played_side_by_side_give_the_results_of_one_after_another(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MATCH_ROUNDS", 1)
    one, two = (
        invoke(experiment.app, "learning", "trust", "--rounds", 2, "--jobs", jobs, "--out", tmp_path)[
            "setups"
        ]
        for jobs in (1, 2)
    )
    assert one == two


def test_a_later_run_into_the_same_folder_keeps_each_earlier_result(tmp_path):
    results = [
        invoke(experiment.app, "honest", "--rounds", 1, "--seed", seed, "--out", tmp_path)["setups"]["honest"]
        for seed in (1, 2, 3, 3)
    ]
    kept = {file.name: json.loads(file.read_text()) for file in tmp_path.glob("*.json")}
    assert kept == {"honest.1.json": results[0], "honest.2.json": results[1], "honest.json": results[3]}


def test_an_unknown_experiment_lists_the_known_ones():
    with pytest.raises(CobotError, match="choose learning, cooperative"):
        invoke(experiment.app, "nonsense")


def test_training_finds_the_encounters_that_were_played(tmp_path):
    random = parse_who("cobot:roles=random,social.menu=thesis")
    spec = MatchSpec(tmp_path, "de_dust", random, random, size=3, rounds=2, record=tmp_path, journal=True)
    ended = [note.event for note in play_sandbox(spec).journal if isinstance(note.event, EncounterEnded)]
    played = [[role.name.lower() for role in event.played] for event in ended]
    (file,) = tmp_path.glob("*.cobot")
    found = [role_names(case.played, len(case.own)) for case in cases_in(Recording(file))]
    # Those in which a bot had something more urgent to do than its role are left out.
    in_order = iter(played)
    assert all(roles in in_order for roles in found)
    assert len(found) > len(played) / 2
    result = invoke(train.app, "train", "roles", tmp_path)
    assert result["encounters"] == len(found)
    assert RoleTables.from_bytes((tmp_path / "roles.tables").read_bytes()).worth.any()


def test_training_needs_recordings(tmp_path):
    with pytest.raises(CobotError, match=r"no \.cobot recording at"):
        invoke(train.app, "train", "roles", tmp_path)
