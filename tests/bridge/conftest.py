"""Builds the sanitized bridge once, in a folder that later runs reuse, and starts fake servers with it."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from filelock import FileLock

from bridge.fakes import Brain, Engine

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def cmake_build():
    """Builds some of native/CMakeLists.txt's targets, and returns their folder."""
    if sys.platform != "linux" or not shutil.which("cmake"):
        pytest.skip("needs Linux and CMake")
    folder = HERE.parents[1] / "build" / "sanitized"
    folder.mkdir(parents=True, exist_ok=True)

    def cmake(*arguments):
        with FileLock(folder / "lock"):
            return subprocess.run(["cmake", *arguments], capture_output=True, text=True)

    configured = cmake("-S", HERE / "native", "-B", folder)
    if configured.returncode != 0 and "CI" not in os.environ:
        pytest.skip("needs a compiler and two libraries: apt install g++ make libzmq3-dev libmsgpack-cxx-dev")
    assert configured.returncode == 0, configured.stderr

    def make(*targets):
        done = cmake("--build", folder, "--parallel", str(os.cpu_count()), "--target", *targets)
        assert done.returncode == 0, done.stdout + done.stderr
        return folder

    return make


@pytest.fixture(scope="session")
def build(cmake_build):
    return cmake_build("all")


@pytest.fixture
def stack():
    with ExitStack() as resources:
        yield resources


@pytest.fixture
def address(stack):
    """Not under tmp_path, which can be too long for a socket's name."""
    return f"ipc://{stack.enter_context(tempfile.TemporaryDirectory())}/brain"


@pytest.fixture
def start(build, stack, address, tmp_path_factory):
    """Starts a server on its first map. Keywords are cobot_* cvars; there are no bots unless asked for."""

    def started(files=None, leaks=False, metamod=False, **cvars):
        cvars = {"brain": address, "quota": 0, "join_delay": 0, "seed": 1, **cvars}
        config = "".join(f'cobot_{name} "{value}"\n' for name, value in cvars.items())
        files = {"addons/cobot/cobot.cfg": config.encode(), **(files or {})}
        engine = stack.enter_context(Engine(build, tmp_path_factory.mktemp("server"), files, leaks, metamod))
        engine.do("map one")
        return engine

    return started


@pytest.fixture
def brain(stack, address):
    return stack.enter_context(Brain(address))
