"""Under default settings, no learning is lost and no player's data leaks."""

import json
import os
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pytest
import zstandard
from msgspec.structs import replace
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.lab.playback.fake_bridge import FakeBridge
from cobot.lab.playback.replay import recorded_society, replay
from cobot.service.monitoring import health
from cobot.service.storage.store import Store
from cobot.social.trust.records import TrustRecord
from cobot.support.errors import CobotError
from cobot.wire.messages import Event, EventKind, Hello, Orders, PlayerKind, Tick
from cobot.wire.recording import Recording
from daemons import daemon_with

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "tests/released/0.2.0"
GAME = Recording(RELEASED / "game.cobot")  # Its one human, Moss, has the id PRESENT.
PRESENT, ABSENT = "STEAM_0:1:7", "STEAM_0:1:8"
SERVICE_USER = 61234
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's signals and permissions")


class Idle:
    def __init__(self, *_):
        pass

    def think(self, tick):
        return Orders()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path))
    return tmp_path / "store.sqlite"


@contextmanager
def brain(path):
    with (
        closing(Store(path)) as store,
        daemon_with(store=store, atlas=GAME.header.atlas, make_brain=Idle) as daemon,
    ):
        yield daemon


def end_round(daemon, newcomer):
    daemon.society.character(newcomer)
    with FakeBridge(daemon, Hello()) as server:
        server.ask(Tick(seq=1, events=[Event(EventKind.ROUND_END)]))


def names_in(path):
    """In a copy of that one file."""
    copy = path.with_name(f"copy-{time.monotonic_ns()}")
    copy.write_bytes(path.read_bytes() if path.exists() else b"")
    with closing(Store(copy)) as store:
        return {bot.name for bot in store.characters()}


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def cobot(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def complaint(daemon):
    """What a health check says, or None."""
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(health.check, daemon.address, 10)
        while not checking.done():
            daemon.poll(0.01)
    return checking.exception()


def test_the_named_file_is_the_whole_store_after_each_round(path):
    with brain(path) as daemon:
        end_round(daemon, "Ash")
        eventually(lambda: names_in(path) == {"Ash"})


@posix
def test_kills_lose_no_round_that_was_logged_as_saved():
    command = [sys.executable, ROOT / "benchmarks/kills.py", "5"]
    figures = json.loads(subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}))
    assert (figures["lost"], figures["torn"]) == (0, 0) and figures["rounds"] >= 5


def test_a_backup_is_whole_while_the_brain_runs_and_overwrites_nothing(path):
    backup = path.with_name("backup")
    with brain(path) as daemon:
        end_round(daemon, "Ash")
        eventually(lambda: names_in(path))
        assert json.loads(cobot("store", "backup", backup, "--json"))["characters"] == 1
    with closing(Store(backup)) as copy:
        assert (copy.load().salt, names_in(backup)) == (daemon.society.salt, {"Ash"})
    with pytest.raises(CobotError, match="exists already"):
        cobot("store", "backup", path)


def test_a_backup_that_is_put_back_is_not_overridden_by_leftovers(path, tmp_path):
    with brain(path) as daemon:
        end_round(daemon, "Bolt")
    home = shutil.copytree(RELEASED / "killed", tmp_path / "killed")
    shutil.copy(path, home)
    with brain(home / path.name) as daemon:
        assert set(daemon.society.characters) == {"Bolt"}
    assert [file.name for file in home.glob("[!.]*")] == [path.name]


def test_a_brain_moves_an_older_releases_wal_file_into_the_store(path, tmp_path):
    home = shutil.copytree(RELEASED / "killed", tmp_path / "killed")
    with brain(home / path.name):
        assert [file.name for file in home.glob("[!.]*")] == [path.name]
        assert names_in(home / path.name) == {"Ash"}


def test_a_second_brain_is_refused_until_the_first_stops(path):
    with brain(path), pytest.raises(CobotError, match="another brain"), brain(path):
        pass
    with brain(path) as daemon:
        end_round(daemon, "Ash")
    assert names_in(path) == {"Ash"}


@posix
def test_a_refused_brain_leaves_the_first_ones_socket_alone(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with daemon_with("ipc://brain", store=Store(path)) as first:
        with pytest.raises(CobotError, match="another brain"):
            daemon_with("ipc://brain", store=Store(path))
        assert complaint(first) is None


def test_a_merge_while_the_brain_runs_is_kept_with_its_rounds(path):
    with brain(path) as daemon:
        cobot("store", "merge", RELEASED / "export.json")
        end_round(daemon, "Ash")
    assert len(json.loads(cobot("store", "show", "--json"))["sources"]) == 1
    assert names_in(path) == {"Ash"}


def test_a_deleted_store_is_written_again_whole(path):
    path = path.with_name("deleted") / path.name
    with brain(path) as daemon:
        end_round(daemon, "Ash")
    with brain(path) as daemon:
        shutil.rmtree(path.parent)
        end_round(daemon, "Bolt")
        eventually(path.exists)
        with pytest.raises(CobotError, match="another brain"), brain(path):
            pass
    assert names_in(path) == {"Ash", "Bolt"}


def test_a_store_that_another_program_has_locked_is_still_saved_at_the_end(path):
    with brain(path) as daemon:
        other = sqlite3.connect(path, isolation_level=None)
        other.execute("BEGIN EXCLUSIVE")
        daemon.society.character("Ash")
    other.close()
    assert names_in(path) == {"Ash"}


@pytest.mark.parametrize("intruder", ["another store", "an older copy", "no store"])
def test_a_brain_that_cannot_save_fails_its_check_and_leaves_its_learning_elsewhere(path, intruder):
    Store(path).close()
    content = {
        "another store": (RELEASED / "store.sqlite").read_bytes(),
        "an older copy": path.read_bytes(),
        "no store": b"buy milk\n" * 100,
    }[intruder]
    with pytest.raises(CobotError, match=r"written to .*store-rescued"), brain(path) as daemon:
        assert complaint(daemon) is None
        path.unlink()
        path.write_bytes(content)
        end_round(daemon, "Zed")
        eventually(lambda: "not saving" in str(complaint(daemon)))
    (rescued,) = path.parent.glob("store-rescued-*.sqlite")
    assert (names_in(rescued), path.read_bytes()) == ({"Zed"}, content)


def test_the_store_needs_nothing_that_sqlite_3_34_lacks(path, monkeypatch):
    class Old(sqlite3.Connection):
        serialize = deserialize = None

        def executemany(self, statement, rows):
            if re.search(r"ON CONFLICT\s+DO UPDATE|RETURNING", statement):
                raise sqlite3.OperationalError("syntax error")
            return super().executemany(statement, rows)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Old))
    with closing(Store(path)) as store:
        society = store.load()
        for _ in range(2):
            society.pool.add(1, 1)
            store.save(society)
        assert store.own_cases()[1] == [(1, 1, 2.0)]


def record_game(path, kind):
    """Moss plays as a human or as a bot. Gives the recording, the society and the console's text."""
    with closing(Store(path)) as store:
        society = store.load()
        for player, trust_record in ((PRESENT, TrustRecord(1.0, 8.0)), (ABSENT, TrustRecord(9.0, 10.0))):
            society.character("Cedar").traits.trust_records[society.human_key(player)] = trust_record
        store.save(society)
        options = {"atlas": GAME.header.atlas, "record": path.with_name("games")}
        with daemon_with(store=store, **options) as daemon, FakeBridge(daemon, GAME.header.hello) as server:
            told = []
            for tick in GAME.ticks():
                if tick.players and kind != PlayerKind.HUMAN:
                    tick.players[0] = replace(tick.players[0], kind=kind, identity="BOT")
                told += [notice.text for notice in server.ask(tick).notices]
    return next(path.parent.glob("games/*.cobot")), society, "".join(told)


@pytest.mark.parametrize(("kind", "known"), [(PlayerKind.OTHER_BOT, []), (PlayerKind.HUMAN, [(1, 8, 1)])])
def test_a_recording_holds_no_salt_and_only_the_trust_in_those_who_played(path, kind, known):
    file, society, told = record_game(path, kind)
    recording = Recording(file)
    start = recorded_society(recording.header)
    assert start.salt == b"" and start.characters["Cedar"].traits.trust_records == {}
    with zstandard.open(file) as stream:
        content = stream.read()
    secrets = [society.salt, *(society.human_key(player).encode() for player in (PRESENT, ABSENT))]
    assert not any(secret in content for secret in secrets)
    assert [record for human in recording.trust_records() for record in human.by_bot.values()] == known
    assert ("Moss 12%" in told) == bool(known)
    replayed = replay(file)
    assert (replayed.compared, replayed.mismatches) == (True, 0)


@posix
def test_only_their_owner_can_read_the_store_its_backup_recordings_and_logs(path):
    shutil.copy(RELEASED / "store.sqlite", path)
    logs = [path.with_name("brain.log"), path.with_name("brain.log.1")]
    script = (
        "from cobot.service.monitoring.logs import *; from cobot.service.settings import load_settings;"
        "start_logging(load_settings()); [log.info('x' * 200) for _ in range(9)]"
    )
    path.with_name("brain.toml").write_text('log_file = "brain.log"\nlimits.log_mb = 0.002')
    logs[0].touch()
    for file in (path, logs[0]):
        file.chmod(0o644)
    subprocess.run([sys.executable, "-c", script], check=True, umask=0)
    files = [path, record_game(path, PlayerKind.HUMAN)[0], *logs]
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 4
    cobot("store", "backup", path.with_name("backup"))
    assert stat.S_IMODE(path.with_name("backup").stat().st_mode) == 0o600


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="needs root")
@pytest.mark.parametrize("made_earlier", [False, True])
def test_what_root_writes_in_a_services_home_belongs_to_the_service(path, tmp_path_factory, made_earlier):
    elsewhere = tmp_path_factory.mktemp("root")
    if made_earlier:
        cobot("keygen", "first", "--out", elsewhere / "first.cfg")
    os.chown(path.parent, SERVICE_USER, SERVICE_USER)
    cobot("keygen", "--out", elsewhere / "keys.cfg")
    cobot("store", "merge", RELEASED / "export.json")
    assert {file.stat().st_uid for file in path.parent.rglob("*")} == {SERVICE_USER}
    assert (elsewhere / "keys.cfg").stat().st_uid == 0
