"""Works out what a dedicated server's folder holds: engine, processor, Metamod, and how they are set up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from cobot.admin import lines
from cobot.admin.lines import Line, Statement
from cobot.admin.targets import ADDON, LINUX_AMD64, LINUX_ARM64, LINUX_I386, WIN32, Platform
from cobot.support.errors import CobotError

PROGRAMS = ("hlds_linux", "hlds.exe", "xash", "xash3d", "xash.exe", "xash3d.exe", "hl_linux", "hl.exe")
XASH = "Xash3D"
AUTOEXEC = "autoexec.cfg"
_STATEMENT = re.compile(r'//.*|(?:"[^"]*"?|(?!//)[^;"])+')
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
class Installation:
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
        return self._metamod_file("plugins.ini", self.metamod_option("plugins_file"))

    @property
    def metamod_exec_cfg(self) -> str:
        """The config file that Metamod runs once it has loaded its plugins."""
        return str(self._metamod_file("exec.cfg", self.metamod_option("exec_cfg")))

    def metamod_option(self, name: str) -> Statement | None:
        """Where an option is set: by `localinfo`, which takes precedence, or in Metamod's config.ini."""
        if given := self._localinfo(f"mm_{name.replace('_', '')}"):
            return given
        if name == "plugins_file" and not self._metamod_mentions(name):
            return None  # Metamod-R and its forks have no such option.
        file = self._metamod_file("config.ini", self._localinfo("mm_configfile"))
        return lines.last([Statement(file, line) for line in lines.read(file)], name)

    def libraries(self) -> list[Statement]:
        """Every line that has a library loaded: by the engine, or by Metamod as its game or as a plugin."""
        found = [Statement(self.liblist, line)] if (line := self.game_line()) else []
        if self.metamod:
            found += filter(None, [self.metamod_option("gamedll")])
            file = self.plugins_ini
            found += [
                Statement(file, line)
                for line in lines.read(file)
                if line.key == self.platform.plugins_ini_key
            ]
        return found

    def statements(self, name: str) -> list[Statement]:
        """What `exec NAME` runs at the console, including the files that it runs in turn."""
        seen: set[Path] = set()

        def run(name: str) -> Iterator[Statement]:
            file = any_case(self.game, name)
            if not file.is_relative_to(self.game) or ".." in str(file.relative_to(self.game)):
                return
            if file in seen or not file.is_file():
                return
            seen.add(file)
            for whole in lines.read(file):
                for text in _STATEMENT.findall(whole.text):
                    line = replace(whole, text=text)
                    if line.key == "exec":
                        yield from run(line.path)
                    elif line.words:
                        yield Statement(file, line)

        return list(run(name))

    def _localinfo(self, key: str) -> Statement | None:
        """Only autoexec.cfg runs early enough to set one for Metamod, and Xash3D does not run it."""
        settings = [
            Statement(file, replace(line, text=line.text.split(maxsplit=1)[-1]))
            for file, line in self.statements(AUTOEXEC)
            if line.key == "localinfo" and self.engine != XASH
        ]
        return lines.last(settings, key)

    def _metamod_mentions(self, word: str) -> bool:
        library = self.metamod
        return library is not None and library.is_file() and word.encode() in library.read_bytes()

    def _metamod_file(self, name: str, chosen: Statement | None) -> Path:
        """Metamod-R looks beside its library and then one folder up; the original, in addons/metamod."""
        candidates = [self.path(chosen.line.path)] if chosen else []
        if library := self.metamod:
            candidates += [self.path(f"{each}/{name}") for each in library.parents[:2] if each != self.game]
        return next(filter(Path.is_file, candidates), self.path(f"addons/metamod/{name}"))
