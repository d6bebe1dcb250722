import logging

import pytest

from cobot.service.monitoring import logs
from cobot.service.settings import Limits, Settings, load_settings
from cobot.support.errors import CobotError
from cobot.support.home import home


def test_the_default_is_loopback_without_keys_and_a_store_at_home():
    settings = load_settings()
    assert settings.bind == "tcp://127.0.0.1:27555"
    assert settings.keyring() is None
    assert settings.store.parent == home()


def test_a_file_as_notepad_saves_it_is_read_and_its_paths_count_from_it(tmp_path):
    file = tmp_path / "my brain.toml"
    file.write_bytes(b'\xef\xbb\xbfrecord = "old games"\r\n[limits]\r\nservers = 3\r\n')
    settings = load_settings(file)
    assert (settings.record, settings.limits.servers) == (tmp_path / "old games", 3)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"[limits]\nservers = 0", "limits.servers: .* greater than or equal to 1"),
        (b"[limits]\nidle_seconds = nan", "limits.idle_seconds"),
        (b"[bots]\nteamwrk = false", "bots.teamwrk: no such setting .did you mean bots.teamwork"),
        (b"tricksters = 0", "did you mean bots.social.tricksters"),
        (b"[bots.tactics.style]\ngrenade = []", "did you mean bots.tactics.style.grenades"),
        (b"colour = 1", "colour: no such setting$"),
        (rb'store = "C:\Users\me"', "line 1.*single quotes"),
        (b"\nbind = tcp", "line 2"),
        ("seed = 1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, named):
    (tmp_path / "brain.toml").write_bytes(content)
    with pytest.raises(CobotError, match=f"brain.toml.*{named}"):
        load_settings(tmp_path / "brain.toml")


def test_an_unknown_users_folder_is_named(tmp_path):
    (tmp_path / "brain.toml").write_text('store = "~no-such-user/store"')
    with pytest.raises(CobotError, match="~no-such-user"):
        load_settings(tmp_path / "brain.toml")


@pytest.fixture
def logger():
    logger = logging.getLogger("cobot")
    yield logger
    logger.handlers.pop().close()
    logger.setLevel(logging.NOTSET)


def test_the_log_files_stay_within_their_limit(tmp_path, logger):
    logs.start_logging(Settings(log_file=tmp_path / "log", log_level="debug", limits=Limits(log_mb=0.01)))
    for number in range(500):
        logs.log.debug("decision", number=number)
    assert 5000 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 0.01 * 2**20


def test_a_flood_is_cut_short_and_a_peers_text_cannot_forge_a_line(capsys, logger):
    logs.start_logging(Settings())
    for _ in range(500):
        logs.log.warning("flood", map="x\n\x1b[2Jready")
    lines = capsys.readouterr().err.splitlines()
    assert 0 < len(lines) <= 2 * logs.LINES_PER_MINUTE
    assert all("flood" in line and "\x1b" not in line for line in lines)
