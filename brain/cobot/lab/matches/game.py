"""Sets a game up on a copy of a server: who is loaded, under which rules, and who takes which side."""

import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from cobot.admin.build import Built, build_bridge
from cobot.admin.install import CONFIG, install, uninstall
from cobot.admin.installation import Installation
from cobot.admin.lines import ENCODING
from cobot.admin.targets import NATIVE
from cobot.lab.host import folder
from cobot.lab.host.server import Server
from cobot.lab.matches.contestants import Contestant, Yapb, Zbot
from cobot.lab.matches.scoreboard import Scoreboard
from cobot.support.errors import CobotError
from cobot.wire.messages import Team

RULES = {
    "sys_ticrate": "100",
    "sv_hibernate_when_empty": "0",
    "sv_maxspeed": "320",
    "mp_startmoney": "800",
    "mp_freezetime": "3",
    "mp_roundtime": "2.5",
    "mp_c4timer": "35",
    "mp_buytime": "0.25",
    "mp_round_restart_delay": "3",
    "mp_roundover": "1",  # Or a round on a map with no objective could last for ever.
    "mp_timelimit": "0",
    "mp_maxrounds": "0",
    "mp_winlimit": "0",
    "mp_autoteambalance": "0",
    "mp_limitteams": "0",
    "mp_autokick": "0",
    "mp_friendlyfire": "0",
    "mp_logecho": "1",
    "mp_logfile": "0",
    "bot_quota": "0",
    "bot_quota_mode": "normal",
    "bot_join_after_player": "0",
    "bot_auto_vacate": "0",
    "bot_defer_to_human": "0",
}
BRIDGE_CVARS = {"cobot_quota": "0", "cobot_autovacate": "0", "cobot_join_delay": "0"}
JOIN_SECONDS = 30.0
LEARNING_SECONDS = 1800.0
"""Game time for YaPB to work out the tables of a map that is new to it."""


def check_playable(server: Path, map_name: str, contestants: Collection[Contestant]) -> Path:
    """Returns the map's file, or says what the folder lacks."""
    installation = Installation.at(server)
    bsp = installation.game / "maps" / f"{map_name}.bsp"
    if not re.fullmatch(r"[\w$][\w$.-]*", map_name) or not bsp.is_file():
        raise CobotError(f"there is no map {map_name!r} in {bsp.parent}")
    if _plays(Zbot, contestants) and not bsp.with_suffix(".nav").is_file():
        raise CobotError(f"ZBot needs its mesh of the map, {bsp.with_suffix('.nav')}")
    if _plays(Yapb, contestants):
        folder.yapb_plugin_line(installation.plugins_ini)
        graph = installation.program.parent / folder.YAPB / "data" / "graph" / f"{map_name.lower()}.graph"
        if not graph.is_file():
            raise CobotError(f"YaPB needs its graph of the map, {graph}")
    return bsp


def build_for(server: Path, hlsdk: Path | None = None) -> Built:
    """The bridge and the clock, for this server's processor."""
    platform = Installation.at(server).platform
    if platform.windows:
        raise CobotError(f"matches need a Linux server, and {server} is one for Windows")
    return build_bridge(NATIVE if platform.is_host else platform.name, hlsdk)


def cvar_commands(cvars: Mapping[str, str]) -> list[str]:
    for name, value in cvars.items():
        if not re.fullmatch(r"\w+", name) or not re.fullmatch(r'[^";\x00-\x1f]{1,200}', value):
            raise CobotError(f"{name + '=' + value!r} is not a cvar such as mp_c4timer=45")
    return [f'{name} "{value}"' for name, value in cvars.items()]


@contextmanager
def server_copy(server: Path, maps: Collection[str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch:
        copy = Path(scratch, "server")
        folder.copy_server(Installation.at(server).program.parent, copy, maps)
        yield copy


def brain_address(copy: Path) -> str:
    """A Unix socket, since the server runs in a network namespace of its own."""
    return f"ipc://{copy.parent}/brain"


def install_plugins(
    copy: Path,
    contestants: Collection[Contestant],
    bridge: Path | None,
    *,
    standalone: bool = False,
    cvars: Mapping[str, str] | None = None,
) -> Path:
    """Makes a copy load these contestants and no other plugin. Returns the program to run."""
    installation = Installation.at(copy)
    if not installation.plugins_ini.resolve().is_relative_to(copy.resolve()):
        raise CobotError(f"Metamod's plugin list is outside the server's folder: {installation.plugins_ini}")
    uninstall(copy)
    for config in ("server.cfg", "game.cfg"):  # The limit on uneven teams is read as the map starts.
        folder.set_cvars(installation.path(config), RULES)
    plugins = ""
    if _plays(Yapb, contestants):
        plugins = folder.yapb_plugin_line(installation.plugins_ini) + "\n"
        folder.configure_yapb(copy)
    if _plays(Zbot, contestants):
        folder.enable_zbot(copy)
    if installation.metamod:
        installation.plugins_ini.write_text(plugins, ENCODING)
    if bridge:
        install(copy, library=bridge, standalone=standalone)
        settings = cvar_commands({**BRIDGE_CVARS, **(cvars or {})})
        installation.path(CONFIG).write_text("\n".join([*settings, ""]), "utf-8")
    return installation.program


def wait_for_map(server: Server, map_name: str, contestants: Collection[Contestant]) -> None:
    """Lets the map start, and YaPB work out its tables for it, before anyone plays."""
    server.advance(2)
    if _plays(Yapb, contestants):
        tables = server.folder / folder.YAPB / "data" / "train" / f"{map_name.lower()}.vis"
        while not tables.exists():
            if server.seconds > LEARNING_SECONDS:
                raise server.failure("did not get YaPB ready")
            server.advance(1)


def start_game(
    server: Server, sides: Mapping[Team, tuple[Contestant, int]], cvars: Mapping[str, str] | None = None
) -> Scoreboard:
    """Seats so many players on each side and restarts the game, so that all begin with the same money."""
    server.send(*cvar_commands(cvars or {}), "log on")
    board = Scoreboard(free_for_all=not re.fullmatch(r"[0.]*", (cvars or {}).get("mp_freeforall", "0")))
    present: Counter[type] = Counter()
    for team, (contestant, count) in sorted(sides.items()):
        server.send(*contestant.join(team, count, present[type(contestant)]))
        present[type(contestant)] += count
        deadline = server.seconds + JOIN_SECONDS
        while board.head_count(team) < count:
            if server.seconds > deadline:
                raise server.failure(f"seated {board.head_count(team)} of {count} players as {team.name}")
            board.read(server.advance(0.1))
    board.read(server.advance(0.5))
    _check_known((cvars or {}).keys() - RULES.keys(), server.lines)
    server.send("sv_restart 1")
    board.read(server.advance(1))
    return board


def _check_known(cvars: Collection[str], console: list[str]) -> None:
    """The engine only mentions a misspelt cvar, and the match would be played without it."""
    for name in re.findall(r'Unknown command:? "?(\w+)', "\n".join(console)):
        if name in cvars:
            raise CobotError(f"this server has no cvar {name!r}")


def _plays(kind: type, contestants: Collection[Contestant]) -> bool:
    return any(isinstance(contestant, kind) for contestant in contestants)
