"""Every name and `python -m` command that 0.2.0's manual shows still works, with no forwarding module."""

import pkgutil
import runpy
import sys

import pytest

PUBLIC = [
    "Atlas", "Beliefs", "Body", "CobotError", "Command", "Item", "Pace", "Recording", "Role", "Role.STORM",
    "Role.SUPPRESS", "State", "Team", "Team.T", "TeamBrain", "parallel_env", "read_tables",
]  # fmt: skip
IN_MODULES = [
    "cobot.lab.detection.examples:recast",
    "cobot.lab.matches.contestants:parse_who",
    "cobot.lab.matches.match:MatchSpec",
    "cobot.lab.matches.match:play_match",
    "cobot.lab.matches.report:report",
    "cobot.lab.matches.series:play_series",
    "cobot.lab.sandbox.match:play_sandbox",
    "cobot.wire.messages:EventKind",
    "cobot.wire.recording:Recording",
]

pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")


def run_module(monkeypatch, module, *arguments):
    monkeypatch.setattr(sys, "argv", [module, *map(str, arguments)])
    runpy.run_module(module, run_name="__main__")


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_there(name):
    assert pkgutil.resolve_name(f"cobot:{name}") is not None


@pytest.mark.parametrize("name", IN_MODULES)
def test_a_name_is_defined_in_the_module_that_the_manual_gives(name):
    assert pkgutil.resolve_name(name).__module__ == name.partition(":")[0]


@pytest.mark.parametrize(
    ("module", "arguments"), [("cobot.lab.playback.bundle", ["name"]), ("cobot.lab.sandbox.rates", [])]
)
def test_a_command_that_rewrites_the_package_gets_as_far_as_its_input(
    monkeypatch, tmp_path, module, arguments
):
    with pytest.raises(SystemExit, match=r"missing\.cobot: No such file"):
        run_module(monkeypatch, module, tmp_path / "missing.cobot", *arguments)


def test_the_settings_reference_is_written(monkeypatch, tmp_path):
    (tmp_path / "brain.md").touch()
    run_module(monkeypatch, "cobot.service.reference", tmp_path / "brain.md")
    assert "| `bind` |" in (tmp_path / "brain.md").read_text(encoding="utf-8")
