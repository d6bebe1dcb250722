import contextlib
import sys

import pytest

from cobot.service.bundled import DEFAULT
from cobot.service.maps import bake_process
from cobot.wire.recording import Recording
from service.bench import Bench


@pytest.fixture(scope="module")
def atlas():
    return Recording(DEFAULT).header.atlas


@pytest.fixture
def start(atlas, tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path / "home"))
    with contextlib.ExitStack() as stack:
        yield lambda **options: Bench(stack, **{"atlas": atlas} | options)


@pytest.fixture
def copying_baker(monkeypatch):
    """Lets a stored atlas stand in for its map."""
    script = "import shutil, sys; input(); shutil.copy(*sys.argv[1:3])"
    monkeypatch.setattr(bake_process, "BAKER", (sys.executable, "-S", "-c", script))
