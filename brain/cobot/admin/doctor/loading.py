"""Follows the chain from the engine through Metamod to the bridge, and finds what stops it loading."""

import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

from cobot.admin import lines
from cobot.admin.doctor.problem import Problem
from cobot.admin.installation import Installation, any_case, is_bridge, platform_of
from cobot.admin.lines import Line
from cobot.admin.targets import LINUX_AMD64, LINUX_I386

INSTALL = "run cobot install on this server"
VALIDATE = "run SteamCMD's app_update 90 validate, then cobot install"
I386_LOADER = Path("/lib/ld-linux.so.2")


def problems(server: Installation) -> Iterator[Problem]:
    yield from _program(server)
    liblist, line = server.liblist, server.game_line()
    if not line:
        yield Problem(liblist, None, f"no {server.platform.liblist_key} line names the game", INSTALL)
        return
    for other in lines.read(liblist):
        if other.key == line.key and other != line:
            what = f"{line.key} is given twice, and HLDS loads both libraries while Xash3D loads the last"
            yield Problem(liblist, other.number, what, "delete this line")
    if "\\" in line.value and not server.platform.windows:
        yield Problem(liblist, line.number, "Linux does not read \\ as part of a path", "write / instead")
    yield from _library(server, liblist, line, server.opened_for(line.path))
    if server.metamod:
        yield from _metamod_game(server)
        yield from _plugins(server)
    elif not is_bridge(line):
        yield _unloaded(server, line)
    game = server.opened_for(server.stock_game)
    if is_bridge(line) and not game.is_file():
        yield Problem(game, None, "the game's own library is missing, and the bridge loads it", VALIDATE)


def _program(server: Installation) -> Iterator[Problem]:
    if server.platform.windows:
        return
    if os.name == "posix" and not os.access(server.program, os.X_OK):
        yield Problem(server.program, None, "the server's program is not executable", "chmod +x it")
    if server.platform == LINUX_I386 and LINUX_AMD64.is_host and not I386_LOADER.exists():
        cure = "sudo apt-get install lib32gcc-s1"
        yield Problem(server.program, None, "this system cannot run 32-bit programs", cure)


def _unloaded(server: Installation, line: Line) -> Problem:
    what, cure = f"the engine loads {line.value!r}, not the bridge", INSTALL
    found = sorted(server.path("addons/metamod").rglob("metamod*"))
    for library in found:
        if library.is_file() and platform_of(library) == server.platform:
            what = f"the engine loads {line.value!r}, not Metamod (a Steam update resets this line)"
            name = library.relative_to(server.game).as_posix()
            if server.platform.bits == 64:
                name = name.replace(server.platform.suffix, ".so")
            cure = f'write {server.platform.liblist_key} "{name}", then {INSTALL}'
    return Problem(server.liblist, line.number, what, cure)


def _metamod_game(server: Installation) -> Iterator[Problem]:
    """Metamod's `gamedll` option names a library to load as the game."""
    if not (option := server.metamod_option("gamedll")):
        return
    file, line = option
    if is_bridge(line) or server.path(line.path) == server.metamod:
        what = f"Metamod would load {line.value!r} in place of the game"
        yield Problem(file, line.number, what, "delete this line: plugins.ini is what loads the bridge")
    else:
        yield from _library(server, file, line, server.path(line.path))


def _plugins(server: Installation) -> Iterator[Problem]:
    file, word = server.plugins_ini, server.platform.plugins_ini_key
    if not file.is_file():
        yield misnamed(server, file) or Problem(file, None, "Metamod's list of plugins is missing", INSTALL)
        return
    listed = lines.read(file)
    active = [line for line in listed if line.key == word]
    for line in active:
        if line.text.startswith(lines.BOM):
            cure = "save the file as ANSI, or start it with an empty line"
            yield Problem(file, line.number, "a byte-order mark hides this line from Metamod", cure)
        elif line.words[0] != word:
            yield Problem(file, line.number, f"Metamod-R skips {line.words[0]!r}", f"write {word}")
        if f'"{line.value}' in line.text:
            cure = "use a path without spaces or quotes"
            yield Problem(file, line.number, "Metamod does not understand quotes", cure)
        yield from _library(server, file, line, server.path(line.path))
    ours = [line for line in active if is_bridge(line)]
    for line in ours[1:]:
        yield Problem(file, line.number, "the bridge is listed twice", "delete this line")
    if not ours:
        yield _unlisted(server, file, listed)


def _unlisted(server: Installation, file: Path, listed: list[Line]) -> Problem:
    cure = f"write {server.platform.plugins_ini_key} {server.platform.installed_path}"
    for line in listed:
        if "cobot" in line.text.lower():
            if not line.words or line.key.startswith((";", "#")):
                return Problem(file, line.number, "the bridge's line is commented out", cure)
            return Problem(file, line.number, "this line does not load the bridge on this server", cure)
    return Problem(file, None, "the bridge is not listed", INSTALL)


def misnamed(server: Installation, wanted: Path) -> Problem | None:
    """A missing file that is there in another letter case, or with the ending that Notepad adds."""
    for name in (str(wanted), f"{wanted}.txt"):
        if not wanted.exists() and (found := any_case(server.game, name)).is_file():
            return Problem(found, None, "the server does not look for this name", f"rename it to {wanted}")
    return None


def _library(server: Installation, file: Path, line: Line, library: Path) -> Iterator[Problem]:
    cure = INSTALL if is_bridge(line) else "correct the line, or put the right file there"
    if not library.is_file():
        yield misnamed(server, library) or Problem(file, line.number, f"{library} does not exist", cure)
    elif (built_for := platform_of(library)) != server.platform:
        kind = f"is built for {built_for.name}" if built_for else "is damaged or for another system"
        yield Problem(
            file, line.number, f"{library.name} {kind}; this server is {server.platform.name}", cure
        )
    elif not server.platform.windows:
        content = library.read_bytes()
        runtime = server.program.with_name("libstdc++.so.6")
        if runtime.is_file() and _newest("GLIBCXX", content) > _newest("GLIBCXX", runtime.read_bytes()):
            what = f"{library.name} needs a newer C++ runtime than the server's own {runtime.name}"
            yield Problem(file, line.number, what, f"rename {runtime}, so that the system's is used")
        name, version = platform.libc_ver()
        if name == "glibc" and _newest("GLIBC", content) > _newest("GLIBC", f"GLIBC_{version}\0".encode()):
            what = f"{library.name} needs a newer glibc than this system's {version}"
            yield Problem(file, line.number, what, "use a build made for older systems")


def _newest(family: str, binary: bytes) -> tuple[int, ...]:
    """The highest symbol version of a family that a library names."""
    versions = re.findall(family.encode() + rb"_(\d+(?:\.\d+)+)\0", binary)
    return max((tuple(map(int, version.split(b"."))) for version in versions), default=())
