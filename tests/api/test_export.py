import csv
import json
from collections import Counter

import pandas as pd
import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

import cobot
from cobot import CobotError, Team
from cobot.cli.main import app
from cobot.lab.matches.report import report
from cobot.lab.playback.replay import replay
from cobot.mind.events import EncounterBegan, Negotiation, NegotiationEnded, TalkEvent
from cobot.service.bundled import DEFAULT
from cobot.support.home import home
from cobot.wire import messages as wire
from cobot.wire.codec import encode
from cobot.wire.recording import Kind, Recorder

RISKY = [
    "=1+1",
    "+cmd|x",
    "@SUM(A1)",
    "-2",
    " =1",
    "007",
    "1e5",
    "NA",
    "null",
    "TRUE",
    "Mar 3",
    "'s",
    "#N/A",
]
PLAIN = ['a,"b"\nc', "Åse 狼", "[CLAN] Bob", "Nancy", "Mark"]


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)])


def recording_of(names, folder):
    """In it, the player with each name kills the next."""
    file = folder / "duel.cobot"
    players = [wire.Player(slot, slot, name, team=Team(1 + slot % 2)) for slot, name in enumerate(names, 1)]
    kills = [wire.Event(wire.EventKind.KILL, 1.0, it.slot, it.slot % len(names) + 1, 99) for it in players]
    with Recorder(
        file, replace(cobot.Recording(DEFAULT).header, hello=wire.Hello(), contestants={})
    ) as recorder:
        recorder.write(Kind.TICK, encode(wire.Tick(players=players, events=kills)))
    return file


@pytest.fixture
def duel(tmp_path):
    return recording_of(RISKY + PLAIN, tmp_path)


@pytest.mark.parametrize("menu", ["plays", "thesis"])
def test_the_tables_agree_with_the_match(play, tmp_path, menu, lying_pays):
    options = f"social.tricksters=1,social.alliances=false,social.menu={menu}"
    result = play(options, f"cobot:social.menu={menu}", rounds=3, record=tmp_path / "games")
    figures = json.loads(export(tmp_path / "games", "--out", tmp_path, "--json").stdout)
    rounds, kills, encounters, roles, negotiations = map(pd.read_csv, figures["files"])
    debates, ends, begun = (
        [note.event for note in result.journal if isinstance(note.event, kind)]
        for kind in (Negotiation, NegotiationEnded, EncounterBegan)
    )
    assert list(zip(rounds.winner, rounds.outcome, strict=True)) == [
        (t.name, how) for t, how in result.rounds
    ]
    assert kills.killer.value_counts().to_dict() == {it.name: it.kills for it in result.players if it.kills}
    assert figures["encounters"] == len(encounters) == len(begun)
    assert len(roles.merge(encounters, on=["recording", "team", "encounter"])) == encounters.bots.sum()
    lies = [name for each in debates for name in each.lied]
    assert list(negotiations.bot[negotiations.lied]) == lies != []
    assert list(negotiations.role.fillna("none")) == [
        role.name.lower() for each in debates for role in each.roles
    ]
    assert Counter(negotiations.bot[negotiations.died.eq(True)]) == Counter(n for it in ends for n in it.died)
    assert set(negotiations.personality[negotiations.lied]) <= {"crude", "probing"}
    assert encounters.liars.sum() == roles.lied.sum() > 0
    assert menu == "plays" or list(roles.bot[roles.lied]) == lies


def test_every_row_says_who_played_it_and_every_missing_role_says_why(play, tmp_path):
    result = play("roles=random", "cobot:level=hard", side=Team.CT, rounds=3, record=tmp_path)
    tables, who = cobot.read_tables(tmp_path), {"T": "cobot:level=hard", "CT": "cobot:roles=random"}
    for row in [*tables["rounds"], *report([result])["results"]]:
        assert (row["t_contestant"], row["ct_contestant"], row["seed"]) == (who["T"], who["CT"], 3)
    for row in tables["kills"]:
        assert all(row[f"{part}_contestant"] == who[row[f"{part}_team"]] for part in ("killer", "victim"))
    for table in ("encounters", "roles", "negotiations"):
        assert {(row["team"], row["contestant"]) for row in tables[table]} == set(who.items())
    for row in tables["roles"]:
        assert row["no_role"] == (None if row["role"] else "urgent" if row["agreed"] else "not_given")
    for row in (row for row in tables["negotiations"] if row["favourite"] == row["chosen"]):
        assert (row["favourite_play"], row["favourite_role"]) == (row["play"], row["role"])


def test_a_recording_from_outside_a_match_gives_the_kind_of_player(duel):
    assert {row["killer_contestant"] for row in cobot.read_tables(duel)["kills"]} == {"human"}


def test_the_talk_of_a_users_brain_is_exported_and_replayed_without_that_brain(play, brain, tmp_path):
    name = brain("def trust(self, before, kept_faith): return 0.9876")
    journal = play(f"brain={name}", side=Team.CT, size=4, record=tmp_path / "games").journal
    tables, told = cobot.read_tables(tmp_path / "games"), []
    for table in ("roles", "negotiations"):
        assert {row["team"] for row in tables[table] if row["trust"] == 0.988} == {"CT"}
    assert cobot.read_tables(tmp_path / "games", t_brain=name) == tables
    assert export(tmp_path / "games", "--out", tmp_path, "--t-brain", name, "--ct-brain", name).exit_code == 0
    replay(*(tmp_path / "games").iterdir(), journal=told.append)
    assert [it for it in told if isinstance(it.event, TalkEvent)] == [
        it for it in journal if isinstance(it.event, TalkEvent)
    ]


def test_a_recording_without_talk_gives_the_same_encounters_and_says_what_it_lacks(play, tmp_path):
    play("social.menu=thesis", "cobot:solo", rounds=2, record=tmp_path / "games")
    (file,) = (tmp_path / "games").iterdir()
    recording, whole = cobot.Recording(file), cobot.read_tables(file)
    with Recorder(tmp_path / "earlier.cobot", replace(recording.header, talk=False)) as recorder:
        for kind, data in recording.raw():
            if kind <= Kind.TRUTH:
                recorder.write(kind, data)
    (tmp_path / "earlier.cobot").replace(file)
    untold = {"encounters": ["liars"], "roles": ["agreed", "lied", "caught", "excluded", "trust"]}
    assert whole["roles"] and whole["negotiations"]
    assert cobot.read_tables(file) == {
        table: [row | dict.fromkeys(untold.get(table, ())) for row in rows if table != "negotiations"]
        for table, rows in whole.items()
    }
    assert "hold no talk" in export(file, "--out", tmp_path).stderr


def test_a_recording_of_a_brain_is_checked_only_against_that_brain(play, brain, tmp_path):
    name = brain("def command(self, bot): return print('noise') or Command('B')")
    play(f"brain={name}", record=tmp_path / "games")
    check = ["replay", str(*(tmp_path / "games").iterdir()), "--check", "--json"]
    alone, named = (CliRunner().invoke(app, check + more) for more in ([], ["--t-brain", name]))
    assert (alone.exit_code, json.loads(alone.stdout)["missing_brains"]) == (1, ["Mine"])
    assert (named.exit_code, json.loads(named.stdout)["compared"]) == (0, True)


def test_hidden_files_are_no_recordings_and_other_things_no_arguments(duel, tmp_path):
    (tmp_path / "._duel.cobot").write_bytes(b"\0\5\26\7")
    assert cobot.read_tables(tmp_path) == cobot.read_tables(duel)
    with pytest.raises(CobotError, match="is not a path"):
        cobot.read_tables([duel])


def test_names_stay_text(duel, tmp_path):
    assert [row["killer"] for row in cobot.read_tables(duel)["kills"]] == RISKY + PLAIN
    export(duel, "--out", tmp_path)
    assert list(pd.read_csv(tmp_path / "kills.csv").killer) == [f"'{name}" for name in RISKY] + PLAIN


@pytest.mark.parametrize("separator", ";\t")
def test_no_formula_appears_where_lines_are_split_otherwise(tmp_path, separator):
    names = ["\t=1", "x;=1+1;", "y\t@SUM(A1)", 'z;"-2"', "two\n+lines"]
    export(recording_of(names, tmp_path), "--out", tmp_path)
    with (tmp_path / "kills.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert len(cells) > len(names)
    assert [cell for cell in cells if cell.lstrip('" ').startswith(tuple("=+-@"))] == []


def test_a_failed_export_leaves_the_old_tables(duel, tmp_path):
    def contents():
        return {file: file.read_bytes() for file in out.iterdir()}

    export(duel, "--out", out := tmp_path / "tables")
    before = contents()
    (tmp_path / "junk.cobot").write_text("junk")
    for arguments, complaint in [
        ([duel], "--force"),
        ([duel, tmp_path / "junk.cobot", "--force"], "junk.cobot is not a CO-Bot recording"),
        ([out, "--force"], "no .cobot recording"),
    ]:
        error = export(*arguments, "--out", out).exception
        assert isinstance(error, CobotError) and complaint in str(error)
    assert contents() == before


def test_paths_may_be_text_and_begin_at_home(duel, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("COBOT_HOME", "~/cobot")
    assert cobot.Recording("~/duel.cobot").header == cobot.Recording(duel).header
    assert cobot.read_tables("~/duel.cobot") == cobot.read_tables(duel)
    assert home() == tmp_path / "cobot"
