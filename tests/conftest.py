"""Fixtures for the whole suite: a scratch home, and what a test needs from outside the repository."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import made_up_plays
from cobot.social.diagrams.plays.tables import PlayTables

settings.register_profile("cobot", derandomize=True, deadline=None, database=None)
settings.load_profile("cobot")


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """Keeps tests away from the user's store, keys and caches."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COBOT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party samples and known answers, which the repository may not carry."""
    folder = Path(os.environ.get("COBOT_SAMPLES_DIR") or Path(__file__).resolve().parents[2] / "shared")
    if not (folder / "facts").is_dir():
        pytest.skip("needs the third-party sample files: set COBOT_SAMPLES_DIR")
    return folder


@pytest.fixture(scope="session")
def server_dir():
    """A dedicated server's folder."""
    if not os.environ.get("COBOT_SERVER_DIR"):
        pytest.skip("needs a real server: set COBOT_SERVER_DIR")
    return Path(os.environ["COBOT_SERVER_DIR"])


@pytest.fixture
def lying_pays(monkeypatch):
    """Replaces the shipped play tables. Each side has a play that is safe for all, and bad for the team."""
    made = made_up_plays.tables()
    for play in map(made.plays.index, ("pick", "stack")):
        made.own[play], made.group[play] = 0.9, -0.03
    monkeypatch.setattr(PlayTables, "shipped", staticmethod(lambda: made))
