"""Works out what a dedicated server's folder holds: engine, processor, Metamod, and how they are set up."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from cobot.admin import lines
from cobot.admin.lines import Line
from cobot.admin.targets import ADDON, LINUX_AMD64, LINUX_ARM64, LINUX_I386, WIN32, Platform
from cobot.support.errors import CobotError

PROGRAMS = ("hlds_linux", "hlds.exe", "xash", "xash3d", "xash.exe", "xash3d.exe", "hl_linux", "hl.exe")
XASH = "Xash3D"
_ELF_MACHINES = {b"\x03\0": LINUX_I386, b"\x3e\0": LINUX_AMD64, b"\xb7\0": LINUX_ARM64}
_ENGINE_MARKS = {b"sv_rehlds_": "ReHLDS", b"sv_use_steam_networking": "HLDS (25th anniversary)"}


def platform_of(binary: Path) -> Platform | None:
    """What a program or library was built for, if the bridge is built for that too."""
    with binary.open("rb") as file:
        head = file.read(4096)
    if head.startswith(b"\x7fELF"):
        return _ELF_MACHINES.get(head[18:20])
    signature_at = int.from_bytes(head[60:64], "little")
    return WIN32 if head.startswith(b"MZ") and head.startswith(b"PE\0\0\x4c\x01", signature_at) else None


def any_case(folder: Path, relative: str) -> Path:
    """The path as it is spelled on disk, as far as it exists."""
    for part in PurePosixPath(relative).parts:
        if folder.is_dir() and not (folder / part).exists():
            part = next((name.name for name in folder.iterdir() if name.name.lower() == part.lower()), part)
        folder /= part
    return folder


def is_bridge(line: Line) -> bool:
    return f"{ADDON}/" in line.path.lower()


@dataclass(frozen=True)
class Server:
    program: Path
    platform: Platform
    game: Path

    @classmethod
    def at(cls, folder: Path) -> Self:
        """From the folder with the engine's program in it, or from its cstrike folder."""
        if not folder.is_dir():
            raise CobotError(f"{folder} is not a folder")
        root = folder.absolute()
        if root.name.lower() == "cstrike" and not any_case(root, "cstrike").is_dir():
            root = root.parent
        game = any_case(root, "cstrike")
        if not game.is_dir():
            raise CobotError(f"{root} has no cstrike folder: name the folder of a Counter-Strike 1.6 server")
        programs = [path for name in PROGRAMS if (path := any_case(root, name)).is_file()]
        if not programs:
            raise CobotError(f"{root} has no server program: none of {', '.join(PROGRAMS)}")
        for program in programs:
            if platform := platform_of(program):
                return cls(program, platform, game)
        raise CobotError(f"{programs[0]} is not a program for 32-bit Windows, or x86 or arm64 Linux")

    @property
    def engine(self) -> str:
        if self.program.name.lower().startswith("xash"):
            return XASH
        library = any_case(self.program.parent, "swds.dll" if self.platform.windows else "engine_i486.so")
        content = library.read_bytes() if library.is_file() else b""
        return next((name for mark, name in _ENGINE_MARKS.items() if mark in content), "HLDS")

    def path(self, relative: str) -> Path:
        """Under the game's folder, minding letter case only where the server's system does."""
        return any_case(self.game, relative) if self.platform.windows else self.game / relative

    @property
    def liblist(self) -> Path:
        """The file that names the game's library. Xash3D prefers its own, unless that is the older."""
        liblist, own = any_case(self.game, "liblist.gam"), any_case(self.game, "gameinfo.txt")
        if own.is_file() and self.engine == XASH:
            return max(filter(Path.is_file, (own, liblist)), key=lambda file: int(file.stat().st_mtime))
        if not liblist.is_file():
            raise CobotError(f"{liblist} is missing: run SteamCMD's app_update 90 validate")
        return liblist

    def game_line(self, liblist: list[Line] | None = None) -> Line | None:
        """The line that names what the engine loads."""
        candidates = lines.read(self.liblist) if liblist is None else liblist
        return next((line for line in reversed(candidates) if line.key == self.platform.liblist_key), None)

    def opened_for(self, named: str) -> Path:
        """The file that the engine opens for a name in liblist.gam."""
        if self.engine == XASH and not self.platform.windows:
            ending = self.platform.suffix if self.platform.bits == 64 else ".so"
            named = re.sub(r"(_i\d86)?\.so$", ending, named)
        return self.path(named)

    @property
    def stock_game(self) -> str:
        return "dlls/mp.dll" if self.platform.windows else "dlls/cs.so"

    @property
    def metamod(self) -> Path | None:
        """Metamod's library, if that is what the engine loads."""
        line = self.game_line()
        return self.opened_for(line.path) if line and "metamod" in line.path.lower() else None

    @property
    def plugins_ini(self) -> Path:
        """Metamod-R looks beside itself and then one folder up; the original has a setting."""
        usual = self.path("addons/metamod/plugins.ini")
        for line in lines.read(self.path("addons/metamod/config.ini")):
            if line.key == "plugins_file" and self.path(line.path).is_file():
                return self.path(line.path)
        if library := self.metamod:
            for folder in library.parents[:2]:
                if folder != self.game and (file := self.path(f"{folder}/plugins.ini")).is_file():
                    return file
        return usual
