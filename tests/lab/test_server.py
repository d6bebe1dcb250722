"""The server driver and the virtual clock, on a toy engine."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cobot.admin.build import source_folder
from cobot.lab.host.server import Server, ServerError

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("c++"), reason="needs Linux and a C++ compiler"
)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    engine, clock = folder / "engine", folder / "clock.so"
    subprocess.run(["c++", Path(__file__).with_name("toy_engine.cpp"), "-o", engine], check=True)
    source = source_folder() / "clock" / "clock.cpp"
    subprocess.run(["c++", "-std=c++17", "-O1", "-shared", "-fPIC", source, "-o", clock, "-ldl"], check=True)
    return lambda **options: Server(engine, "toy", **{"clock": clock, **options})


def test_the_engine_sees_exactly_the_time_that_was_allowed(start):
    with start() as server:
        server.advance(1)
        before = int(server.ask("e"))
        server.advance(599.7)
        assert int(server.ask("e")) - before == 600_000
        assert len(server.frame_costs()) == round(server.seconds * 100)
        assert (server.frame_costs()["cpu_ns"] >= 0).all()


def test_libraries_keep_the_real_clock(start):
    with start() as server:
        before = time.monotonic_ns()
        assert before <= int(server.ask("l")) <= time.monotonic_ns()


def test_the_seed_decides_the_date(start):
    def date(seed):
        with start(seed=seed) as server:
            return server.ask("t")

    assert date(1) == date(1) != date(2)


@pytest.mark.parametrize("options", [{}, {"clock": None}])
def test_a_crash_is_a_failure_even_with_exit_code_zero(start, options):
    with start(**options) as server, pytest.raises(ServerError, match=r"stopped.*signal 11"):
        server.send("c")
        server.advance(30)


def test_a_hang_is_a_failure_and_the_server_is_ended(start):
    with start(timeout=0.3) as server, pytest.raises(ServerError, match="hung"):
        server.send("h")
        server.advance(1)
    assert server.process.poll() is not None
