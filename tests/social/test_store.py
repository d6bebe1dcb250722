import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.drills import Drill
from cobot.cli.admin.store import app
from cobot.service.storage.store import Store
from cobot.social.diagrams.tables import CaseCounts, RoleTables
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society
from cobot.support.errors import CobotError

# Forks a writer a hundred times, and kills each in the middle of its rounds.
KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from cobot.service.storage.store import Store

def play(path, report):
    store = Store(path)
    society = store.load()
    while True:
        bot = society.character("Ash")
        bot.traits.encounters += 1
        society.unsaved.add("Ash")
        for cell in range(200):
            society.pool.add(cell, 3)
        store.save(society)
        os.write(report, bot.traits.encounters.to_bytes(4))

path, rng = Path(sys.argv[1]), random.Random(0)
for _ in range(100):
    heard, report = os.pipe()
    if not (writer := os.fork()):
        play(path, report)
    os.close(report)
    with open(heard, "rb") as pipe:
        finished = pipe.read(4)
        time.sleep(rng.uniform(0, 0.004))
        os.kill(writer, signal.SIGKILL)
        os.waitpid(writer, 0)
        finished = int.from_bytes((finished + pipe.read())[-4:])
    store = Store(path)
    society = store.load()
    store.close()
    counts = society.pool.counts[:200, 3]
    print(finished, society.character("Ash").traits.encounters, int(counts.min()), int(counts.max()))
"""


def cobot_store(*arguments):
    return CliRunner().invoke(app, ["store", *map(str, arguments)], catch_exceptions=False).stdout


def store_with(path, chance_of_winning, cases=60, seed=0):
    rng = np.random.default_rng(seed)
    with closing(Store(path)) as store:
        store.use_tables(RoleTables.blank())
        society = store.load()
        for cell in range(30):
            wins = rng.binomial(cases, chance_of_winning)
            society.pool.add(cell, 3, wins)
            society.pool.add(cell, 0, cases - wins)
        society.character("Ash").traits.trust_records[society.human_key("STEAM_0:1:7")] = (1.0, 2.0, 1.0)
        store.save(society)
    return path


def test_characters_last_across_a_restart_and_in_a_snapshot(tmp_path):
    drill = Drill(SocialSettings())
    list(drill.run(20, [Personality.PROBING]))
    drill.society.character("'; DROP TABLE cases; --").cases.add(7, 2, 0.25)
    drill.society.pool.add(5, 1, 1 / 3)
    with closing(Store(tmp_path / "store")) as store:
        store.save(drill.society)
        store.save(drill.society)
    with closing(Store(tmp_path / "store")) as store:
        restarted = store.load()
    for society in (restarted, Society.from_bytes(drill.society.to_bytes())):
        assert {name: (bot.traits, bot.cases.rows()) for name, bot in society.characters.items()} == {
            name: (bot.traits, bot.cases.rows()) for name, bot in drill.society.characters.items()
        }
        assert society.pool.rows() == [(5, 1, 1 / 3)]


def test_damaged_cases_are_refused():
    whole = CaseCounts([(7, 2, 0.25), (9, 0, 3.0)]).to_bytes()
    for damaged in (b"", whole[:-8], whole[:-1], whole + bytes(8), whole[:-8] + b"\xff" * 8):
        with pytest.raises(ValueError):
            CaseCounts.from_bytes(damaged)


@pytest.mark.parametrize(("share", "personalities"), [(0, {"honest"}), (1, {"crude", "probing"})])
def test_a_character_is_shown_as_the_brain_would_play_it(tmp_path, monkeypatch, share, personalities):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path))
    (tmp_path / "brain.toml").write_text(f"bots.social.tricksters = {share}")
    with closing(Store(tmp_path / "store.sqlite")) as store:
        society = store.load()
        for number in range(20):
            society.character(f"Bot {number}")
        store.save(society)
    shown = json.loads(cobot_store("show", "--json"))["characters"]
    assert {bot["personality"] for bot in shown} == personalities


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs kill -9")
def test_a_hundred_kills_lose_no_finished_round(tmp_path):
    single = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(
        [sys.executable, "-c", KILLER, tmp_path / "store"], text=True, env=single
    )
    kills = [[int(word) for word in line.split()] for line in output.splitlines()]
    assert len(kills) == 100
    for finished, stored, fewest, most in kills:
        assert 0 < finished <= stored == fewest == most


def test_a_failed_write_is_made_good_by_the_next(tmp_path):
    def tamper(statement):
        with closing(sqlite3.connect(tmp_path / "store")) as other:
            other.execute(statement)

    with closing(Store(tmp_path / "store")) as store:
        society = store.load()
        society.pool.add(1, 1)
        tamper("CREATE TRIGGER full BEFORE INSERT ON cases BEGIN SELECT RAISE(ABORT, 'disk full'); END")
        with pytest.raises(CobotError, match="disk full"):
            store.save(society)
        tamper("DROP TRIGGER full")
        society.pool.add(1, 1)
        store.save(society)
        assert store.load().pool.rows() == [(1, 1, 2.0)]


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "format 99"), ("PRAGMA application_id = 5", "another")],
)
def test_a_database_that_is_not_ours_is_refused(tmp_path, statement, message):
    with closing(sqlite3.connect(store_with(tmp_path / "store", 0.5))) as database:
        database.execute(statement)
    with pytest.raises(CobotError, match=message):
        Store(tmp_path / "store")


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes").write_text("buy milk\n" * 100)
    with pytest.raises(CobotError, match="not a database"):
        Store(tmp_path / "notes")
    with pytest.raises(CobotError, match="damaged"):
        cobot_store("use", tmp_path / "notes", "--store", tmp_path / "store")
    assert (tmp_path / "notes").read_text() == "buy milk\n" * 100


def test_each_store_salts_a_players_id_differently(tmp_path):
    keys = set()
    for name in "ab":
        with closing(Store(store_with(tmp_path / name, 0.5))) as store:
            keys |= store.load().character("Ash").traits.trust_records.keys()
        assert b"STEAM" not in (tmp_path / name).read_bytes()
    assert len(keys) == 2


def test_merging_discounts_the_source_that_disagrees_however_much_it_claims(tmp_path):
    sources = {"a": (0.7, 60), "b": (0.7, 5), "c": (0.7, 60), "liar": (0.05, 10**6)}
    ids = {}
    for seed, (name, source) in enumerate(sources.items(), 1):
        theirs = store_with(tmp_path / name, *source, seed)
        ids[name] = json.loads(cobot_store("export", f"{theirs}.json", "--store", theirs, "--json"))["source"]
    assert "human" not in (tmp_path / "a.json").read_text()
    ours, files = store_with(tmp_path / "ours", 0.7, cases=10), sorted(tmp_path.glob("*.json"))
    for _ in range(2):
        weights = json.loads(cobot_store("merge", *files, "--store", ours, "--json"))["sources"]
    assert min(weights[ids[name]] for name in "abc") > 0.9
    assert weights[ids["liar"]] < 0.02
    with closing(Store(ours)) as store:
        counts = store.load().pool.counts[:30].sum(axis=0)
    assert counts.sum() == pytest.approx(30 * 135, rel=0.05)
    assert counts[3] / counts.sum() == pytest.approx(0.7, abs=0.03)


def test_a_bad_export_merges_nothing(tmp_path):
    ours, good, bad = store_with(tmp_path / "ours", 0.5), tmp_path / "good.json", tmp_path / "bad.json"
    cobot_store("export", good, "--store", store_with(tmp_path / "theirs", 0.5))
    bad.write_text(json.dumps({"format": 1, "source": "0" * 16, "cases": [[3, 1, -5]]}))
    with pytest.raises(CobotError, match=r"cases\[0\]\[2\]"):
        cobot_store("merge", good, bad, "--store", ours)
    with pytest.raises(CobotError, match="exists already"):
        cobot_store("export", good, "--store", ours)
    assert json.loads(cobot_store("show", "--store", ours, "--json"))["sources"] == {}


def test_only_one_copy_of_the_store_stays_in_memory_whether_saves_work_or_fail(tmp_path, monkeypatch):
    copies, connect = [], sqlite3.connect

    def is_open(database):
        try:
            return bool(database.execute("SELECT 1"))
        except sqlite3.ProgrammingError:
            return False

    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: copies.append(connect(*a, **k)) or copies[-1])
    store = Store(tmp_path / "store.sqlite")
    store.write()
    store.write()
    (tmp_path / ".store.sqlite.draft").mkdir()
    with pytest.raises(CobotError):
        store.write()
    assert sum(map(is_open, copies)) == 1
