"""A real Dask scheduler and workers, on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from distributed import LocalCluster

from cobot.lab.matches.contestants import Cobot, Zbot
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.series import play_series, schedule
from cobot.lab.matches.worker_files import WorkerFiles, keep_returned_files, prepare_for_worker
from cobot.lab.parallel import cluster
from cobot.lab.parallel.workers import WorkError
from cobot.lab.sandbox.match import play_sandbox
from cobot.service.storage.store import Store
from cobot.social.diagrams.tables import RoleTables
from cobot.support.errors import CobotError
from cobot.wire.messages import Team
from cobot.wire.recording import Recording
from lab import stand_ins

SANDBOX = MatchSpec(Path(), "de_dust", Cobot(), size=2, rounds=1)
WORKER = "-m distributed.cli.dask_worker --host 127.0.0.1"
WORKER += " --no-dashboard --dashboard-address 127.0.0.1:0 --no-nanny --nthreads 1"


class Farm:
    def __init__(self, address, scratch):
        self.address, self.workers = address, []
        self._environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(scratch)}

    def add_worker(self):
        command = [sys.executable, *WORKER.split(), self.address]
        self.workers.append(subprocess.Popen(command, env=self._environment))

    def replace_worker(self):
        with self.workers.pop() as worker:
            worker.kill()
        self.add_worker()


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=0, host="127.0.0.1", **quiet) as scheduler:
        farm = Farm(scheduler.scheduler_address, tmp_path_factory.mktemp("w"))
        farm.add_worker()
        yield farm
        for worker in farm.workers:
            with worker:
                worker.kill()


def story(result):
    return result.rounds, result.players, result.game_seconds


def cases(path):
    with closing(Store(path)) as store:
        return store.load().play_cases.rows()


def twin_stores(folder):
    Store(folder / "here.sqlite").close()
    (folder / "away.sqlite").write_bytes((folder / "here.sqlite").read_bytes())
    return folder / "here.sqlite", folder / "away.sqlite"


def test_results_store_and_recordings_are_a_local_runs(farm, tmp_path):
    here, away = twin_stores(tmp_path)
    specs = schedule(replace(SANDBOX, store=away, record=tmp_path / "kept"), ["de_dust"], [Team.T], 2)
    told = []
    results = play_series(specs, scheduler=farm.address, sandbox=True, progress=told.append)
    local = [play_sandbox(replace(spec, store=here, record=None)) for spec in specs]
    assert list(map(story, results)) == list(map(story, local))
    assert [result.spec for result in results] == specs
    assert cases(away) == cases(here) != []
    assert {Recording(path).header.seed for path in (tmp_path / "kept").iterdir()} == {s.seed for s in specs}
    assert told[-1] == 2


def test_a_killed_workers_item_is_done_again(farm, tmp_path):
    trace = tmp_path / "0.txt"

    def kill_once(count):
        if count == 3:
            farm.replace_worker()

    with cluster.Cluster(farm.address, stand_ins.work_twice, 60) as away:
        away.submit(0, (trace,))
        assert dict(away.results(kill_once)) == {0: "again"}
    assert not Path(trace.read_text()).exists()


def test_a_failure_names_its_item_and_cause(farm, tmp_path):
    with cluster.Cluster(farm.address, stand_ins.work, 60) as away:
        away.submit(4, ("fails", tmp_path / "0.txt"))
        with pytest.raises(WorkError, match="the server stopped") as failure:
            list(away.results(lambda count: None))
    assert failure.value.index == 4


def test_a_wrong_address_is_one_line(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{deaf.getsockname()[1]}", "bogus://127.0.0.1"):
            with pytest.raises(CobotError, match=r"^cannot use the Dask cluster at .*$"):
                play_series([SANDBOX], scheduler=address)


def test_a_store_that_changed_meanwhile_is_not_overwritten(tmp_path):
    spec, sent = prepare_for_worker(replace(SANDBOX, store=tmp_path / "store.sqlite"))
    with closing(Store(spec.store)) as store:
        store.use_tables(RoleTables.blank())
    changed = prepare_for_worker(spec)[1]
    with pytest.raises(CobotError, match="another program"):
        keep_returned_files(spec, sent, WorkerFiles(sent, {}))
    assert prepare_for_worker(spec)[1] == changed


def test_real_matches_survive_a_killed_worker(server_dir, farm):
    specs = schedule(MatchSpec(server_dir, "de_dust", Zbot(1), size=2, rounds=3), ["de_dust"], [Team.T], 2)
    killed = []

    def kill_once(rounds):
        if not killed:
            killed.append(farm.replace_worker())

    results = play_series(specs, scheduler=farm.address, progress=kill_once)
    assert killed
    assert list(map(story, results)) == list(map(story, play_series(specs, jobs=1)))
