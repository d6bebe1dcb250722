"""Puts the bridge into a server and takes it out again, keeping a receipt of what was there before."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Literal

import msgspec

from cobot.admin import lines
from cobot.admin.build import ready_library
from cobot.admin.installation import Installation, is_bridge, platform_of
from cobot.admin.settings import shipped_config
from cobot.admin.targets import ADDON, PLATFORMS
from cobot.support.errors import CobotError

CONFIG = f"{ADDON}/cobot.cfg"
RECEIPT = f"{ADDON}/installed.json"


class Edit(msgspec.Struct):
    before: str | None  # None: there was no such file
    after: str


class Receipt(msgspec.Struct):
    """What `install` changed, so that `uninstall` can undo it."""

    version: Literal[1] = 1
    edits: dict[str, Edit] = {}  # by path under the game's folder
    config: str = ""  # as we wrote it
    folders: list[str] = []  # that we made, outermost first


@dataclass(frozen=True)
class Installed:
    server: Installation
    library: Path
    loaded_from: Path  # plugins.ini or liblist.gam
    standalone: bool


def install(folder: Path, library: Path | None = None, standalone: bool = False) -> Installed:
    """Installs or upgrades: under Metamod if the engine loads it, unless `standalone` takes its place."""
    server = Installation.at(folder)
    receipt = _receipt(server)
    file, text = _as_plugin(server) if server.metamod and not standalone else _as_game(server, standalone)
    standalone = standalone or not server.metamod
    library = library or ready_library(server.platform)
    if platform_of(library) != server.platform:
        raise CobotError(f"{library} is not a library for this server, which is {server.platform.name}")
    if not file.is_relative_to(server.game) or not _is_inside(name := _name(server, file)):
        raise CobotError(f"{file} is outside {server.game}: edit it by hand, as docs/install.md shows")

    before = _text(file)
    if text != before:
        _check_unlinked(file)

    for needed in (server.path(ADDON), file.parent):
        _make_folder(server, needed, receipt)
    target = server.path(server.platform.installed_path)
    lines.replace_file(target, library.read_bytes())
    config = server.path(CONFIG)
    if not config.exists() or config.read_bytes() == receipt.config.encode():
        receipt.config = shipped_config()
        lines.replace_file(config, receipt.config.encode())
    if text != before:
        receipt.edits[name] = Edit(before, text)
    # The receipt goes first, so that an edit is never left without a way back.
    lines.replace_file(server.path(RECEIPT), msgspec.json.encode(receipt))
    if text != before:
        _rewrite(file, text)
    return Installed(server, target, file, standalone)


def uninstall(folder: Path) -> list[Path]:
    """Restores the server's files. Returns the admin's own files in our folder, which are left there."""
    server = Installation.at(folder)
    receipt = _receipt(server)
    for name, edit in receipt.edits.items():
        file = server.game / name
        if _text(file) != edit.after:
            continue
        if edit.before is None:
            file.unlink()
        else:
            _rewrite(file, edit.before)
    _remove_our_lines(server, receipt)

    config = server.path(CONFIG)
    if config.is_file() and config.read_bytes() in (receipt.config.encode(), shipped_config().encode()):
        config.unlink()
    for name in (*(platform.installed_path for platform in PLATFORMS.values()), RECEIPT):
        server.path(name).unlink(missing_ok=True)
    for name in (ADDON, *reversed(receipt.folders)):
        with suppress(OSError):  # it holds something that is not ours
            server.path(name).rmdir()
    return sorted(server.path(ADDON).glob("*"))


def _as_plugin(server: Installation) -> tuple[Path, str]:
    file, platform = server.plugins_ini, server.platform
    present = lines.read(file)
    ours = next((line for line in present if line.key == platform.plugins_ini_key and is_bridge(line)), None)
    if (
        ours
        and ours.text.lstrip(" \t").startswith(platform.plugins_ini_key)
        and ours.path == platform.installed_path
    ):
        return file, lines.join(present)
    return file, lines.with_line(present, f"{platform.plugins_ini_key} {platform.installed_path}", ours)


def _as_game(server: Installation, displace: bool) -> tuple[Path, str]:
    file, platform = server.liblist, server.platform
    present = lines.read(file)
    line = server.game_line(present)
    if line and line.value == platform.liblist_value:
        return file, lines.join(present)
    if line and not (displace or is_bridge(line) or line.path.lower().startswith(("dlls/mp.", "dlls/cs"))):
        raise CobotError(
            f"{file}:{line.number} loads {line.value!r}, which the bridge would displace: "
            "install Metamod to run both, or pass --standalone"
        )
    return file, lines.with_line(present, f'{platform.liblist_key} "{platform.liblist_value}"', line)


def _remove_our_lines(server: Installation, receipt: Receipt) -> None:
    """For files edited since the install, and for a bridge that was unpacked by hand."""
    plugins = lines.read(server.plugins_ini)
    others = [line for line in plugins if not (line.key in ("linux", "win32") and is_bridge(line))]
    if others != plugins:
        _rewrite(server.plugins_ini, lines.join(others))
    if (line := server.game_line()) and is_bridge(line):
        earlier = [server.game_line(lines.split(edit.before or "")) for edit in receipt.edits.values()]
        stock = f'{server.platform.liblist_key} "{server.stock_game}"'
        old = next((each.text.rstrip("\r\n") for each in earlier if each and not is_bridge(each)), stock)
        text = lines.with_line(lines.read(server.liblist), old.removeprefix(lines.BOM), line)
        _rewrite(server.liblist, text)


def _check_unlinked(file: Path) -> None:
    """Refuses a link: replacing it would cut it, and writing through it could change other servers."""
    if file.is_symlink():
        raise CobotError(f"{file} is a link to {file.resolve()}: edit it by hand, as docs/install.md shows")


def _rewrite(file: Path, text: str) -> None:
    _check_unlinked(file)
    lines.replace_file(file, text.encode(lines.ENCODING))


def _receipt(server: Installation) -> Receipt:
    file = server.path(RECEIPT)
    if not file.exists():
        return Receipt()
    try:
        receipt = msgspec.json.decode(file.read_bytes(), type=Receipt)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CobotError(f"{file} is damaged or from a later release ({error}): delete it") from None
    if not all(map(_is_inside, [*receipt.edits, *receipt.folders])):
        raise CobotError(f"{file} names a path outside the server: delete it")
    return receipt


def _is_inside(name: str) -> bool:
    return all(
        not path.anchor and ".." not in path.parts for path in (PurePosixPath(name), PureWindowsPath(name))
    )


def _make_folder(server: Installation, folder: Path, receipt: Receipt) -> None:
    if not folder.is_dir():
        _make_folder(server, folder.parent, receipt)
        folder.mkdir()
        lines.give_owner(folder, folder.parent)
        receipt.folders.append(_name(server, folder))


def _name(server: Installation, path: Path) -> str:
    return path.relative_to(server.game).as_posix()


def _text(file: Path) -> str | None:
    return lines.join(lines.read(file)) if file.exists() else None
