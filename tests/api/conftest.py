from pathlib import Path

import pytest

from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchSpec
from cobot.lab.sandbox.match import play_sandbox


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def brain(tmp_path):
    """Writes the body of a TeamBrain to a file, and gives its name for `brain=`."""

    def write(*lines):
        file = tmp_path / f"brain_{len(list(tmp_path.glob('*.py')))}.py"
        file.write_text("\n    ".join(["from cobot import *\nclass Mine(TeamBrain):", *lines]))
        return f"{file}:Mine"

    return write


@pytest.fixture(scope="session")
def play():
    """A short sandbox match, with our side given by CO-Bot's options."""

    def play(options, against="cobot", observer=lambda tick: None, **changes):
        chosen = {"size": 3, "rounds": 1, "seed": 3, "journal": True} | changes
        spec = MatchSpec(Path(), "de_dust", parse_who(against), parse_who(f"cobot:{options}"), **chosen)
        return play_sandbox(spec, observer=observer)

    return play


@pytest.fixture(params=["sandbox", "server"])
def where(request):
    """The options that choose the sandbox or a real server."""
    return {} if request.param == "sandbox" else {"server": request.getfixturevalue("server_dir")}
