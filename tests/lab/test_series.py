import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from cobot.lab.matches.contestants import Nobody
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.series import schedule
from cobot.lab.parallel.workers import WorkerPool, WorkError, exit_on_sigterm
from cobot.wire.messages import Team
from lab import stand_ins

TEMPLATE = MatchSpec(Path("server"), "fine", Nobody())


def run(tmp_path, endings, progress=lambda rounds: None, timeout=120, jobs=1):
    work = [(ending, tmp_path / f"{number}.txt") for number, ending in enumerate(endings)]
    with WorkerPool(jobs, timeout) as pool:
        return pool.run_all(stand_ins.work, work, progress)


def assert_nothing_is_left(tmp_path):
    traces = [path.read_text().split(" ", 1) for path in tmp_path.glob("*.txt")]
    assert traces
    for pid, scratch in traces:
        assert not Path("/proc", pid).exists()
        assert not Path(scratch).exists()


def test_sides_take_turns_and_a_maps_seeds_do_not_depend_on_the_other_maps():
    both = schedule(TEMPLATE, ["one", "two"], [Team.T, Team.CT], 4)
    assert [spec.side for spec in both] == [Team.T, Team.CT] * 4
    assert len({spec.seed for spec in both}) == 8
    assert both[4:] == schedule(TEMPLATE, ["two"], [Team.T, Team.CT], 4)
    others = schedule(replace(TEMPLATE, seed=1), ["one", "two"], [Team.T, Team.CT], 4)
    assert not {spec.seed for spec in both} & {spec.seed for spec in others}


def test_results_come_in_order_with_progress(tmp_path):
    told = []
    assert run(tmp_path, list("abcde"), told.append, jobs=2) == list("abcde")
    assert told == [3, 6, 9, 12, 15]
    assert_nothing_is_left(tmp_path)


@pytest.mark.parametrize(("ending", "reason"), [("fails", "the server stopped"), ("dies", "process died")])
def test_a_failed_match_fails_the_series(tmp_path, ending, reason):
    with pytest.raises(WorkError, match=reason) as failure:
        run(tmp_path, ["fine", ending, "fine"])
    assert failure.value.index == 1
    assert_nothing_is_left(tmp_path)


def test_a_silent_worker_has_hung(tmp_path):
    with pytest.raises(WorkError, match="hung"):
        run(tmp_path, ["hangs"], timeout=0.1)


@pytest.mark.parametrize(
    ("number", "unwinds"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_an_interrupted_series_cleans_up(tmp_path, number, unwinds):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        with pytest.raises(unwinds), exit_on_sigterm():
            run(tmp_path, ["hangs"], lambda rounds: os.kill(os.getpid(), number))
    finally:
        signal.signal(signal.SIGINT, before)
    assert_nothing_is_left(tmp_path)
