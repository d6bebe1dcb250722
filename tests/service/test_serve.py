"""`cobot serve` as a process."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.service.monitoring import health
from cobot.service.reference import with_reference
from cobot.support.errors import CobotError
from service.watching import get


def test_keygen_fills_the_folder_that_the_settings_name(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path))
    (tmp_path / "brain.toml").write_text('keys = "elsewhere"')
    assert not CliRunner().invoke(app, ["keygen", "--out", tmp_path / "keys.cfg"]).exit_code
    assert [folder.name for folder in tmp_path.iterdir() if folder.is_dir()] == ["elsewhere"]


def test_a_brain_with_keys_serves_those_who_have_them_and_stops_cleanly(tmp_path):
    config, key_file = tmp_path / "brain.toml", tmp_path / "keys.cfg"
    config.write_text(
        'bind = "tcp://127.0.0.1:*"\nkeys = "k"\nkeys_on_loopback = true\nstore = "s.db"\n'
        "radar = true\nradar_port = 0"
    )
    assert not CliRunner().invoke(app, ["keygen", "--keys", tmp_path / "k", "--out", key_file]).exit_code
    command = [Path(sys.executable).with_name("cobot"), "serve", "--config", config, "--metrics", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as brain:
        try:
            radar, metrics, address = itertools.islice(
                (found[2] for line in brain.stderr if (found := re.search("(url|address)='(.*)'", line))), 3
            )
            assert b"cobot_servers 0.0" in get(metrics)
            assert get(radar + "games") == b"[]"
            health.check(address, 30, key_file)
            with pytest.raises(CobotError, match="wants keys"):
                health.check(address, 0.3)
            checked = CliRunner().invoke(app, ["serve", "--check", "--config", config, "--bind", address])
            assert "is serving" in checked.stdout
        finally:
            brain.terminate()
        assert "stopped" in brain.stderr.read()
    assert brain.returncode == 0
    assert (tmp_path / "s.db").exists()


def test_the_settings_reference_is_current():
    page = (Path(__file__).resolve().parents[2] / "docs/brain.md").read_text(encoding="utf-8")
    assert page == with_reference(page), "run: python -m cobot.service.reference docs/brain.md"
