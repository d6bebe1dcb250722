import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from cobot.admin.install import CONFIG, RECEIPT, install, uninstall
from cobot.admin.installation import Installation
from cobot.admin.targets import PLATFORMS
from cobot.cli.main import app
from cobot.support.errors import CobotError

PLUGINS = "addons/metamod/plugins.ini"
OURS = b"linux addons/cobot/cobot.so"
BOM = b"\xef\xbb\xbf"


@pytest.mark.parametrize("metamod", [True, False])
@pytest.mark.parametrize("target", PLATFORMS)
def test_one_line_changes_a_repeat_changes_nothing_and_uninstall_restores_all(make_server, target, metamod):
    server = make_server(target, metamod)
    before = server.snapshot()
    done = install(server.root, server.library)
    after = server.snapshot()
    assert done.standalone != metamod
    assert [path for path in before if before[path] != after[path]] == [done.loaded_from]
    new_lines = set(after[done.loaded_from][1].splitlines()) - set(before[done.loaded_from][1].splitlines())
    named = new_lines.pop().decode().split()[1].strip('"')
    assert not new_lines
    assert done.library == (server.game / named if metamod else done.server.opened_for(named))
    install(server.game, server.library)
    assert server.snapshot() == after
    assert uninstall(server.root) == []
    assert server.snapshot() == before


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (b"linux a.so\r\n", b"linux a.so\r\n" + OURS + b"\r\n"),
        (b"linux a.so", b"linux a.so\n" + OURS + b"\n"),
        (BOM, BOM + b"\n" + OURS + b"\n"),
        (BOM + OURS + b"\r\n", BOM + b"\r\n" + OURS + b"\r\n"),
        (b"Linux Addons\\CoBot\\cobot_i386.so\n", OURS + b"\n"),
        (b"; \xcf\xf0\xe8\x85\n;" + OURS + b"\n", b"; \xcf\xf0\xe8\x85\n;" + OURS + b"\n" + OURS + b"\n"),
        (OURS + b" my bots\n", OURS + b" my bots\n"),
    ],
)
def test_plugin_lists_as_people_save_them(make_server, saved, expected):
    server = make_server()
    server.write(PLUGINS, saved)
    install(server.root, server.library)
    assert server.read(PLUGINS) == expected


PIECES = [b"\r\n", b"\n", b"\r", BOM, b" ", b'"', b"//", b";", b"\xff", b"linux ", b"gamedll ", b"a.so"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES)).map(b"".join), st.booleans())
def test_whatever_the_files_hold_uninstall_restores_it(make_server, noise, metamod):
    server = make_server(metamod=metamod)
    server.write(PLUGINS, noise)
    server.write("liblist.gam", noise + b"\n" + server.read("liblist.gam"))
    before = server.snapshot()
    install(server.root, server.library)
    assert b"addons/cobot/cobot.so" in server.read(PLUGINS if metamod else "liblist.gam")
    uninstall(server.root)
    assert server.snapshot() == before


def test_windows_names_may_be_in_any_case(make_server):
    server = make_server("win32")
    (server.game / PLUGINS).rename(server.game / "addons/metamod/Plugins.INI")
    (server.game / "addons").rename(server.game / "AddOns")
    (server.game / "liblist.gam").rename(server.game / "LibList.gam")
    install(server.root, server.library)
    assert server.read("AddOns/metamod/Plugins.INI").endswith(b"win32 addons/cobot/cobot.dll\n")
    assert (server.game / "AddOns/cobot/cobot.dll").is_file()


def test_an_upgrade_leaves_edited_files_byte_for_byte(make_server):
    """Field fault 13."""
    server = make_server()
    install(server.root, server.library)
    edited = {
        CONFIG: BOM + b"cobot_quota 4\r\n",
        "addons/cobot/names.txt": "Ж\n".encode(),
        PLUGINS: OURS + b" bots\r\nlinux addons/new/new.so\r\n",
        "server.cfg": b"cobot_chat 0",
    }
    for name, content in edited.items():
        server.write(name, content)
    server.library.write_bytes(server.library.read_bytes() + b"newer")
    assert install(server.root, server.library).library.read_bytes().endswith(b"newer")
    assert {name: server.read(name) for name in edited} == edited
    assert [file.name for file in uninstall(server.root)] == ["cobot.cfg", "names.txt"]
    assert server.read(PLUGINS) == b"linux addons/new/new.so\r\n"


def test_an_upgrade_refreshes_a_config_that_nobody_edited(make_server, monkeypatch):
    server = make_server()
    install(server.root, server.library)
    monkeypatch.setattr("cobot.admin.install.shipped_config", lambda: "// newer\n")
    install(server.root, server.library)
    assert server.read(CONFIG) == b"// newer\n"


def test_a_running_server_keeps_the_library_it_has_open(make_server):
    server = make_server()
    library = install(server.root, server.library).library
    os.link(library, held := server.root / "held")
    server.library.write_bytes(server.library.read_bytes() + b"newer")
    install(server.root, server.library)
    assert not held.read_bytes().endswith(b"newer")


def test_standalone_displaces_metamod_and_gives_it_back_after_other_edits(make_server):
    server = make_server()
    original = server.read("liblist.gam")
    install(server.root, server.library, standalone=True)
    assert Installation.at(server.root).metamod is None
    server.write("liblist.gam", server.read("liblist.gam") + b'secure "0"\n')
    uninstall(server.root)
    assert server.read("liblist.gam") == original + b'secure "0"\n'


def test_a_bridge_unpacked_by_hand_is_removed(make_server):
    server = make_server(metamod=False)
    before = server.snapshot()
    install(server.root, server.library)
    (server.game / RECEIPT).unlink()
    uninstall(server.root)
    (server.game / "addons").rmdir()
    assert server.snapshot() == before


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"addons/metamod/dlls/plugins.ini": ""}, "addons/metamod/dlls/plugins.ini"),
        ({"addons/metamod/config.ini": "plugins_file my.ini\r\n", "my.ini": ""}, "my.ini"),
        ({"autoexec.cfg": "localinfo mm_pluginsfile my.ini", "my.ini": ""}, "my.ini"),
    ],
)
def test_the_list_that_metamod_reads_is_the_one_edited(make_server, files, expected):
    server = make_server()
    server.binary("addons/metamod/dlls/metamod.so", more=b"plugins_file\0")
    for name, content in files.items():
        server.write(name, content)
    assert install(server.root, server.library).loaded_from == server.game / expected


def test_a_setting_that_this_metamod_lacks_does_not_move_the_list(make_server):
    server = make_server()
    server.write("addons/metamod/config.ini", "plugins_file my.ini")
    server.write("my.ini", "")
    assert install(server.root, server.library).loaded_from == server.game / "addons/metamod/plugins.ini"


@pytest.mark.parametrize(("age", "expected"), [(60, "gameinfo.txt"), (-60, "liblist.gam")])
def test_xash_reads_the_newer_of_its_two_lists(make_server, age, expected):
    server = make_server("linux-amd64", metamod=False)
    own = server.write("gameinfo.txt", server.read("liblist.gam"))
    os.utime(own, (0, own.stat().st_mtime + age))
    assert install(server.root, server.library).loaded_from.name == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("liblist.gam", 'gamedll_linux "addons/bot/bot.so"\n', "liblist.gam:1 loads .* --standalone"),
        (PLUGINS, "linux a.so".encode("utf-16"), "UTF-16"),
        (RECEIPT, '{"version": 2}', "later release"),
        (RECEIPT, '{"edits": {"../x": {"before": "", "after": ""}}}', "outside the server"),
        ("../hlds_linux", "#!/bin/sh", "not a program"),
        ("../../bridge", b"MZ", "not a library for this server"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(make_server, name, content, message):
    server = make_server()
    server.write(name, content)
    before = server.snapshot()
    with pytest.raises(CobotError, match=message):
        install(server.root, server.library)
    assert server.snapshot() == before


def test_a_folder_that_is_no_server_is_refused(tmp_path):
    with pytest.raises(CobotError, match="no cstrike folder"):
        install(tmp_path)
    (tmp_path / "cstrike").mkdir()
    with pytest.raises(CobotError, match="no server program"):
        install(tmp_path)


def test_the_command_reports_the_engine(make_server):
    server = make_server()
    server.binary("../engine_i486.so", more=b"sv_rehlds_movecmdrate")
    result = CliRunner().invoke(
        app, ["install", str(server.root), "--library", str(server.library), "--json"]
    )
    report = json.loads(result.stdout)
    assert (report["engine"], report["standalone"]) == ("ReHLDS", False)


def test_a_plugin_list_that_is_a_link_stays_one(make_server, tmp_path):
    server = make_server("linux-i386", True)
    plugins = server.game / PLUGINS
    shared = plugins.rename(tmp_path / "shared.ini")
    plugins.symlink_to(shared)
    before = server.snapshot()
    with pytest.raises(CobotError, match=r"a link to .*shared\.ini: edit it by hand"):
        install(server.root, server.library)
    assert server.snapshot() == before
    shared.write_bytes(OURS + b"\n")
    assert install(server.root, server.library).library.is_file()
    with pytest.raises(CobotError, match="edit it by hand"):
        uninstall(server.root)
    assert plugins.is_symlink()
