"""What all commands have in common: plain errors, clean output, and care for files that are there."""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cobot.cli.main import main
from cobot.service.storage.store import Store

FILES = Path(__file__).with_name("released") / "0.1.0"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "my files"))
    monkeypatch.delenv("COBOT_SERVER_DIR", raising=False)
    return Path.cwd()


@pytest.fixture
def cobot(folder, monkeypatch):
    """Gives the command's exit status, or its error."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["cobot", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    return run


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("train roles . --out game.cobot", "--out would overwrite game.cobot, which is no role model"),
        ("train aim . --out detector.npz", "--out would overwrite detector.npz, which is no aim model"),
        ("map build any.bsp --out store.sqlite", "--out would overwrite store.sqlite, which is no atlas"),
        ("train roles . --out paper", "paper is a folder"),
        ("store merge missing.json --store typo/new.sqlite", "missing.json: No such file or directory"),
        ("store use game.cobot", "cannot use game.cobot as tables"),
        ("experiment honest --tables detector.npz", "cannot use detector.npz as tables"),
        ("experiment honest --against yapb:3", "only cobot and none play in the sandbox"),
        ("tune --map nowhere", "the sandbox has no atlas of 'nowhere'"),
        ("export game.cobot export.json", "export.json is not a CO-Bot recording"),
        ("replay missing.cobot", "missing.cobot: No such file or directory"),
        ("serve --config missing.toml", "missing.toml: No such file or directory"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(cobot, folder, line, error):
    before = contents(folder)
    assert cobot(line).startswith(f"cobot: {error}")
    assert contents(folder) == before


def test_a_name_that_the_output_cannot_encode_is_escaped(cobot, folder, monkeypatch):
    with closing(Store(folder / "store.sqlite")) as store:
        society = store.load()
        society.character("Жук")
        store.save(society)
    with (folder / "shown").open("w", encoding="cp1252") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert cobot("store show --store store.sqlite") == 0
    assert r"\u0416\u0443\u043a" in (folder / "shown").read_text()


def test_what_a_brain_prints_stays_out_of_the_json(cobot, folder, capsys):
    (folder / "loud.py").write_text(
        "import cobot\nprint('loaded')\nclass Loud(cobot.TeamBrain):\n def command(self, bot): print('tick')"
    )
    assert cobot("match --as cobot:brain=loud.py:Loud --size 1 --matches 1 --rounds 1 --json") == 0
    assert json.loads(capsys.readouterr().out)["rounds"] == 1
    assert cobot("export game.cobot --t-brain loud.py:Loud --json") == 0
    assert json.loads(capsys.readouterr().out)["kills"] == 3
