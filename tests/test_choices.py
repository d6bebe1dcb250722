"""A choice means the same in any letter case and with stray spaces, and a name given twice is refused."""

import json
from enum import Enum
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from pydantic import BaseModel
from typer.testing import CliRunner

import cobot
from cobot.cli.main import app
from cobot.lab.matches.contestants import parse_who
from cobot.service.settings import Settings, load_settings
from cobot.social.negotiation.scenario import Scenario
from cobot.wire.messages import Team
from cobot.world.importers.notes import read_notes
from mind.scene import Scene, bot

SCENARIO = Path(__file__).parents[1] / "examples" / "negotiation.json"


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def choices_of(annotation):
    if get_origin(annotation) is Literal:
        return [each for each in get_args(annotation) if isinstance(each, str)]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [each.value for each in annotation]
    return [choice for inner in get_args(annotation) for choice in choices_of(inner)]


def every_choice(model):
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from every_choice(type(field.default))
        for choice in choices_of(field.annotation):
            yield model, name, choice, get_origin(field.annotation) is tuple


@pytest.mark.parametrize("root", [Settings, Scenario])
def test_every_choice_of_every_setting(root):
    found = list(every_choice(root))
    assert found
    for model, name, choice, is_list in found:
        needed = {"bots": [{}], "encounters": []} if model is Scenario else {}
        clean, untidy = (
            model.model_validate({**needed, name: [text] if is_list else text})
            for text in (choice, f" {choice.title()}\N{NO-BREAK SPACE}")
        )
        assert untidy == clean


def test_a_settings_file(tmp_path):
    file = tmp_path / "brain.toml"
    file.write_text('[bots]\nsocial.rules = "Paper"\ntactics.style.weapons = {AK47 = 3, " awp" = 1}')
    bots = load_settings(file).bots
    assert (bots.social.rules, bots.tactics.style.weapons) == ("paper", {"ak47": 3, "awp": 1})
    file.write_text("bots.tactics.style.weapons = {AK47 = 3, ak47 = 1}")
    with pytest.raises(cobot.CobotError, match="ak47 is given twice"):
        load_settings(file)


@pytest.mark.parametrize(
    ("untidy", "clean"),
    [
        ("YaPB:4", "yapb:4"),
        (" zbot: 2 ", "zbot:2"),
        ("None", "none"),
        ("CoBot: Solo, Level = Hard, ", "cobot:solo,level=hard"),
        ("cobot:Social.Cast=Crude + PROBING,Roles=Storm", "cobot:social.cast=crude+probing,roles=storm"),
        ("cobot:teamwork = False ,social.explore= 0", "cobot:solo,social.explore=0"),
    ],
)
def test_a_contestant(untidy, clean):
    assert parse_who(untidy) == parse_who(clean)


def test_names_of_bots_and_classes_keep_their_case():
    who = parse_who("cobot:Brain= My.py:Rush,Tactics.Styles.McCoy.Aggression=1")
    assert (who.brain, who.settings.tactics.styles["McCoy"].aggression) == ("My.py:Rush", 1)


@pytest.mark.parametrize("options", ["level=hard,Level=easy", "roles=storm,social.roles=random"])
def test_a_contestants_option_given_twice_is_refused(options):
    with pytest.raises(cobot.CobotError, match="is given twice"):
        parse_who(f"cobot:{options}")


def test_map_notes():
    notes = '[[spot]]\nat = [0, 0, 0]\nuse = "{}"\n[[link]]\nfrom = [0, 0, 0]\nto = [9, 9, 9]\nmove = "{}"'
    untidy, clean = (notes.format(*words).encode() for words in [("Sniping", "JUMP "), ("sniping", "jump")])
    assert read_notes(untidy) == read_notes(clean)
    with pytest.raises(cobot.CobotError, match=r"spot\[0\]\.use"):
        read_notes(notes.format("camping", "jump").encode())


def test_the_command_line():
    options = ["--sandbox", "--size", 1, "--rounds", 1, "--matches", 1, "--jobs", 1, "--json"]
    result = run("match", "--side", "CT ", "--map", "DE_Dust", *options)
    [played] = json.loads(result.stdout)["maps"].values()
    assert list(played["sides"]) == ["ct"]
    with pytest.raises(cobot.CobotError, match="no target 'win64'"):
        run("bridge", "build", "--target", " Win64")
    with pytest.raises(cobot.CobotError, match="no experiment 'wrong'"):
        run("experiment", "Honest ", "wrong")
    with pytest.raises(cobot.CobotError, match="'wrong' cannot be tuned"):
        run("tune", "--preset", "General", "--only", "Stealth, wrong")


def test_the_environments_side():
    assert cobot.parallel_env(size=1, against="None", side="CT ").possible_agents == ["ct_0"]


@pytest.mark.parametrize(("untidy", "clean"), [("a ", "A"), ("Stay", "stay")])
def test_a_team_brains_destination(untidy, clean):
    scenes = [Scene(Team.T, [bot(1, 200, 1000)], command=cobot.Command(name)) for name in (untidy, clean)]
    assert scenes[0].tick() == scenes[1].tick() != []


def test_a_scenario(tmp_path):
    scenario, file = json.loads(SCENARIO.read_text()), tmp_path / "scenario.json"
    results = set()
    for rules in ("paper", "Paper "):
        file.write_text(json.dumps(scenario | {"rules": rules}))
        results.add(run("negotiate", file, "--json").stdout)
    assert len(results) == 1


@pytest.mark.parametrize(
    ("command", "text", "name"),
    [
        ("negotiate", '{"rules": "paper", "bots": [{}], "encounters": [], "rules": "default"}', "rules"),
        ("negotiate", '{"bots": [{"h": 0.1, "\\u0068": 0.2}], "encounters": []}', "h"),
        ("store merge", '{"format": 1, "source": "0123456789abcdef", "cases": [], "cases": []}', "cases"),
    ],
)
def test_a_key_given_twice_in_json_is_refused(tmp_path, command, text, name):
    file = tmp_path / "mine.json"
    file.write_text(text)
    with pytest.raises(cobot.CobotError, match=rf"mine\.json: '{name}' is given twice"):
        run(*command.split(), file)
