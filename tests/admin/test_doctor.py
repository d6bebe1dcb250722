import json
import threading

import pytest
from typer.testing import CliRunner

from cobot.admin.doctor import loading
from cobot.admin.doctor.diagnosis import diagnose
from cobot.admin.install import CONFIG, install
from cobot.admin.settings import settings, shipped_config
from cobot.admin.targets import PLATFORMS
from cobot.cli.main import app
from cobot.service.daemon import Daemon

METAMOD = "addons/metamod/dlls/metamod.so"
PLUGINS = "addons/metamod/plugins.ini"
OURS = "linux addons/cobot/cobot.so\n"


@pytest.fixture(autouse=True)
def runs_32_bit_programs(monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "I386_LOADER", tmp_path)


@pytest.fixture
def server(make_server):
    server = make_server()
    install(server.root, server.library)
    return server


def only_problem(server):
    [problem] = diagnose(server.root, ask_brain=False)
    return problem


@pytest.mark.parametrize("metamod", [True, False])
@pytest.mark.parametrize("target", PLATFORMS)
def test_a_fresh_install_is_sound(make_server, target, metamod):
    server = make_server(target, metamod)
    install(server.root, server.library)
    assert diagnose(server.root, ask_brain=False) == []


@pytest.mark.parametrize(
    ("name", "content", "line", "said"),
    [
        (PLUGINS, "", None, "not listed"),
        (PLUGINS, "\r\n;" + OURS, 2, "commented out"),
        (PLUGINS, "// " + OURS, 1, "commented out"),
        (PLUGINS, "win32 addons/cobot/cobot.dll", 1, "write linux addons/cobot/cobot.so"),
        (PLUGINS, "addons/cobot/cobot.so", 1, "write linux addons/cobot/cobot.so"),
        (PLUGINS, OURS * 2, 2, "twice"),
        (PLUGINS, "\ufeff" + OURS, 1, "byte-order mark"),
        (PLUGINS, OURS.capitalize(), 1, "write linux"),
        (PLUGINS, 'linux "addons/cobot/cobot.so"', 1, "quotes"),
        (PLUGINS, "linux cstrike/addons/cobot/cobot.so", 1, "does not exist"),
        (PLUGINS, OURS + "linux addons/gone.so", 2, "does not exist"),
        ("liblist.gam", 'gamedll_linux "dlls/cs.so"', 1, '"addons/metamod/dlls/metamod.so"'),
        ("liblist.gam", 'gamedll "dlls/mp.dll"', None, "no gamedll_linux line"),
        ("liblist.gam", 'gamedll_linux "addons\\metamod\\dlls\\metamod.so"', 1, "write / instead"),
        (CONFIG, "\ufeff// mine\r\ncobot_qouta 4\r\n", 2, "write cobot_quota"),
        (CONFIG, "yb_difficulty 3", 1, "write cobot_difficulty"),
        (CONFIG, "cobot_quota 99", 1, "0 to 32"),
        (CONFIG, "cobot_quota nan", 1, "0 to 32"),
        (CONFIG, "cobot_quota 4; cobot_chat 0", 1, "one value"),
        (CONFIG, "cobot_add", 1, "server.cfg"),
        (CONFIG, "cobot_lockstep 1", 1, "set it to 0"),
        (CONFIG, "cobot_brain 127.0.0.1:27555", 1, "tcp://HOST:PORT"),
        (CONFIG, "cobot_brain tcp://0.0.0.0:27555", 1, "listen on"),
        (CONFIG, "cobot_brain tcp://brain.invalid:27555", 1, "cobot keygen"),
        ("server.cfg", 'hostname "a;b"; COBOT_DIFFICULTY nightmare', 1, "beginner, easy"),
        ("server.cfg", "\ncobot_brain tcp://127.0.0.1:1", 2, "quotes"),
        ("server.cfg", "cobot_join_team t\nmp_limitteams 2\nmp_autoteambalance 0", 2, "mp_limitteams 0"),
        ("liblist.gam", 'gamedll_linux "dlls/cs.so"\ngamedll_linux "' + METAMOD + '"', 1, "twice"),
        ("addons/metamod/config.ini", "# mine\ngamedll addons/cobot/cobot.so", 2, "delete this line"),
        ("addons/metamod/dlls/config.ini", "GameDLL addons/cobot/cobot.so", 1, "in place of the game"),
        ("addons/metamod/config.ini", f"gamedll {METAMOD}", 1, "in place of the game"),
        ("addons/metamod/config.ini", "gamedll dlls/cs_i386.so", 1, "does not exist"),
        ("autoexec.cfg", "localinfo mm_gamedll addons/cobot/cobot.so", 1, "in place of the game"),
        ("autoexec.cfg", "log on\ncobot_quota 4", 2, "before the bridge is loaded"),
        ("autoexec.cfg", "cobot_add_t", 1, "server.cfg"),
        ("addons/metamod/dlls/exec.cfg", "meta unload cobot", 1, "stops the bridge"),
        ("addons/metamod/exec.cfg", "cobot_quota many", 1, "0 to 32"),
        ("game_init.cfg", "cobot_lockstep 1", 1, "set it to 0"),
        ("server.cfg", "meta pause CO-Bot", 1, "stops the bridge"),
    ],
)
def test_a_mistake_is_named_with_its_file_line_and_cure(server, name, content, line, said):
    file = server.write(name, content)
    problem = only_problem(server)
    assert (problem.file, problem.line) == (file, line)
    assert said in str(problem)


def test_what_the_bridge_accepts_is_no_problem(server):
    every_default = shipped_config().replace("// cobot_", "cobot_")
    assert all(f"\n{name} " in every_default for name in settings())
    unquoted = "Cobot_Brain tcp://127.0.0.1:5 // here\ncobot_difficulty 4\ncobot_restricted_weapons awp m3\n"
    server.write(CONFIG, "\ufeff" + (every_default + unquoted).replace("\n", "\r\n"))
    server.write("server.cfg", "cobot_add_t; sv_gravity 800 // cobot_quota many\nexec server.cfg\n")
    assert diagnose(server.root, ask_brain=False) == []


def test_a_setting_in_autoexec_is_not_taken_to_hold(server):
    server.write("autoexec.cfg", "cobot_lockstep 1")
    assert "before the bridge is loaded" in only_problem(server).what
    server.write("server.cfg", "exec autoexec.cfg")
    assert "lock-step" in only_problem(server).what


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"autoexec.cfg": "servercfgfile mine.cfg"}, "mine.cfg"),
        ({"server.cfg": "mapchangecfgfile mine.cfg"}, "mine.cfg"),
        ({"addons/metamod/config.ini": "exec_cfg mine.cfg"}, "mine.cfg"),
        ({PLUGINS: OURS + "linux addons/amxmodx/amxmodx_mm.so"}, "addons/amxmodx/configs/amxx.cfg"),
    ],
)
def test_a_file_that_another_one_brings_in_is_read(server, files, run):
    server.binary("addons/amxmodx/amxmodx_mm.so")
    file = server.write(run, "cobot_quota many")
    assert diagnose(server.root, ask_brain=False) == []
    for name, content in files.items():
        server.write(name, content)
    assert only_problem(server).file == file


YAPB, YAPB_CONFIG = "addons/yapb/bin/yapb.so", "addons/yapb/conf/yapb.cfg"
PODBOT, PODBOT_CONFIG = "addons/podbot/podbot_mm_i386.so", "addons/podbot/podbot.cfg"
WITH_YAPB = {PLUGINS: f"{OURS}linux {YAPB}"}
WITH_PODBOT = {PLUGINS: f"{OURS}linux {PODBOT}"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (WITH_YAPB, (PLUGINS, 2)),
        (WITH_YAPB | {YAPB_CONFIG: '// Default: "9"\nyb_quota "9"'}, (YAPB_CONFIG, 2)),
        (WITH_YAPB | {YAPB_CONFIG: "yb_quota 9", "server.cfg": "yb_quota 0"}, (YAPB_CONFIG, 1)),
        (WITH_YAPB | {YAPB_CONFIG: "yb_quota 0", "game.cfg": "yb_quota 4"}, ("game.cfg", 1)),
        (WITH_YAPB | {YAPB_CONFIG: "yb_quota 0"}, None),
        (WITH_YAPB | {CONFIG: "cobot_quota 0"}, None),
        ({PLUGINS: f"{OURS};linux {YAPB}", YAPB_CONFIG: "yb_quota 9"}, None),
        ({"addons/metamod/config.ini": f"gamedll {YAPB}", YAPB_CONFIG: "yb_quota 9"}, (YAPB_CONFIG, 1)),
        (WITH_PODBOT | {PODBOT_CONFIG: "pb_minbots 0\npb_maxbots 16"}, (PODBOT_CONFIG, 2)),
        (WITH_PODBOT | {PODBOT_CONFIG: "# pb_maxbots 16"}, None),
        ({"game_init.cfg": 'bot_enable "1"', "server.cfg": "bot_quota 6"}, ("server.cfg", 1)),
        ({"game_init.cfg": 'bot_enable "0"', "server.cfg": "bot_quota 6"}, None),
    ],
)
def test_another_bot_with_a_quota_of_its_own_is_named(server, files, expected):
    server.binary(YAPB)
    server.binary(PODBOT)
    for name, content in files.items():
        server.write(name, content)
    found = [(problem.file, problem.line) for problem in diagnose(server.root, ask_brain=False)]
    assert found == ([(server.game / expected[0], expected[1])] if expected else [])


def test_install_says_that_another_bot_has_a_quota(server):
    server.binary(YAPB)
    server.write(PLUGINS, f"linux {YAPB}")
    result = CliRunner().invoke(app, ["install", str(server.root), "--library", str(server.library)])
    assert f"yb_quota 0 in {server.game / YAPB_CONFIG}" in result.stdout


def test_files_run_by_exec_are_read(server):
    server.write("server.cfg", "exec Bots.cfg\n")
    file = server.write("bots.cfg", "cobot_quota many\n")
    assert only_problem(server).file == file


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [(PLUGINS, "plugins.ini.txt"), (PLUGINS, "Plugins.ini"), (CONFIG, "cobot.cfg.txt")],
)
def test_a_misnamed_file_is_found(server, name, saved_as):
    file = server.game / name
    file = file.rename(file.with_name(saved_as))
    problem = only_problem(server)
    assert (problem.file, problem.cure) == (file, f"rename it to {server.game / name}")


def test_a_library_for_another_system_or_runtime_is_found(server):
    server.binary("addons/cobot/cobot.so", "linux-amd64")
    assert "built for linux-amd64" in only_problem(server).what
    server.binary("addons/cobot/cobot.so", more=b"GLIBCXX_3.4.21\0")
    server.binary("../libstdc++.so.6", more=b"GLIBCXX_3.4.9\0")
    assert "newer C++ runtime" in only_problem(server).what


def test_control_characters_in_a_file_do_not_reach_the_terminal(server):
    server.write(PLUGINS, OURS + "linux \x1b[2J.so")
    assert "\x1b" not in str(only_problem(server))


def test_the_brain_is_asked_at_the_configured_address(server):
    def doctor():
        result = CliRunner().invoke(app, ["doctor", str(server.root), "--json"])
        return result.exit_code, json.loads(result.stdout)["problems"]

    done = threading.Event()
    with Daemon() as daemon:

        def serve():
            while not done.is_set():
                daemon.poll(0.02)

        file = server.write("server.cfg", f'cobot_brain "{daemon.address}"')
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            assert doctor() == (0, [])
        finally:
            done.set()
            thread.join()
        status, [problem] = doctor()
    assert (status, problem["file"], problem["line"]) == (1, str(file), 1)
    assert "cobot serve" in problem["cure"]
