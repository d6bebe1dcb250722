"""Makes a throwaway copy of a user's server folder, set up for matches and for nothing else."""

import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from cobot.admin import lines
from cobot.support.errors import CobotError

ASSET_FOLDERS = frozenset({"events", "gfx", "media", "models", "overviews", "resource", "sound", "sprites"})
ASSET_SUFFIXES = frozenset({".bsp", ".wad", ".pak", ".pk3"})
"""A server only reads assets, so a link will do. Programs are copied: they write beside their real path."""
PER_MAP_SUFFIXES = frozenset({".bsp", ".nav", ".graph", ".pwf", ".vis", ".pmx", ".prc"})
LEFT_OUT = frozenset({"logs", "console.txt", "autoexec.cfg", "server.cfg", "config.cfg"})

YAPB = Path("cstrike/addons/yapb")
YAPB_CVARS = {
    "yb_quota": "0",
    "yb_quota_mode": "normal",
    "yb_autovacate": "0",
    "yb_join_after_player": "0",
    "yb_join_delay": "0",
    "yb_rotate_bots": "0",
    "yb_difficulty_auto": "0",
    "yb_threadpool_workers": "0",  # Its threads would make a match unrepeatable, and hide its cost.
    "yb_graph_url": "",
    "yb_graph_url_upload": "",
    "yb_graph_auto_collect_db": "0",
}


def copy_server(source: Path, copy: Path, maps: Collection[str]) -> None:
    """Copies what these maps need. Nothing that a server writes in the copy reaches the source."""
    _copy_folder(source.resolve(), copy, {name.lower() for name in maps})
    (copy / "cstrike" / "server.cfg").write_text("sv_lan 1\npublic 0\nclearmasters\n")


def _copy_folder(source: Path, copy: Path, maps: Collection[str]) -> None:
    copy.mkdir(parents=True)
    for entry in source.iterdir():
        target, suffix = copy / entry.name, entry.suffix.lower()
        if entry.name in LEFT_OUT or (suffix in PER_MAP_SUFFIXES and entry.stem.lower() not in maps):
            continue
        if suffix in ASSET_SUFFIXES or entry.name in ASSET_FOLDERS:
            target.symlink_to(entry)
        elif entry.is_dir() and not source.is_relative_to(entry.resolve()):
            _copy_folder(entry, target, maps)
        elif entry.is_file():
            shutil.copyfile(entry, target)
            target.chmod(entry.stat().st_mode | 0o600)


def set_cvars(config: Path, cvars: Mapping[str, str]) -> None:
    """Replaces these cvars' lines in a .cfg file, and keeps the rest."""
    _replace_lines(config, cvars, [f'{name} "{value}"' for name, value in cvars.items()])


def enable_zbot(copy: Path) -> None:
    set_cvars(copy / "cstrike" / "game_init.cfg", {"bot_enable": "1"})


def configure_yapb(copy: Path) -> None:
    """Has YaPB join only when told to, and never use the network. How it plays is left as it is."""
    set_cvars(copy / YAPB / "conf" / "yapb.cfg", YAPB_CVARS)
    custom = copy / YAPB / "conf" / "custom.cfg"
    _replace_lines(custom, ["CheckConnectivityHost"], ["CheckConnectivityHost = 127.0.0.1"])


def yapb_plugin_line(plugin_list: Path) -> str:
    """The line with which the user's Metamod loads YaPB."""
    for line in lines.read(plugin_list):
        if line.key.startswith("lin") and "yapb" in line.value.lower():
            return line.text.removeprefix(lines.BOM).strip()
    raise CobotError("this server has no YaPB: install Metamod, and list YaPB in its plugins.ini")


def _replace_lines(path: Path, names: Collection[str], new_lines: list[str]) -> None:
    replaced = {name.lower() for name in names}
    kept = [line for line in lines.read(path) if line.key.partition("=")[0] not in replaced]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(lines.with_line(kept, "\n".join(new_lines)).removeprefix(lines.BOM), lines.ENCODING)
