"""Compiles the bridge with CMake, and caches what comes out by the hash of what went in."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from cobot.admin import toolchain
from cobot.admin.targets import NATIVE, Platform, platform_named
from cobot.support.errors import CobotError
from cobot.support.home import home

BUILDS_KEPT = 8  # per target; a running match may still use an older one than the newest
CLOCK = "cobot_clock.so"
PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Built:
    library: Path
    clock: Path  # the virtual clock that matches preload; there is none for Windows


def source_folder() -> Path:
    """The bridge's sources: inside an installed package, or at the top of a checkout."""
    packaged = PACKAGE / "bridge_dll"
    folder = packaged if packaged.is_dir() else PACKAGE.parents[1] / "bridge_dll"
    if not folder.is_dir():
        raise CobotError(f"the bridge's sources are missing from {PACKAGE}: install CO-Bot again")
    return folder


def ready_library(platform: Platform) -> Path:
    """The binary that a release wheel carries for a platform, or else one built now."""
    carried = PACKAGE / "binaries" / platform.library
    if carried.is_file():
        return carried
    return build_bridge(NATIVE if platform.is_host and platform.bits == 64 else platform.name).library


def build_bridge(target: str = NATIVE, hlsdk: Path | None = None) -> Built:
    """Builds the bridge unless these sources were built before. Processes may call this at once."""
    platform = platform_named(target)
    if hlsdk and not (hlsdk / "engine" / "eiface.h").is_file():
        raise CobotError(f"{hlsdk} is not the Half-Life SDK: it has no engine/eiface.h")
    sdk = str(hlsdk.resolve()) if hlsdk else ""
    cache = _cache(target + ("-hlsdk" if hlsdk else ""))
    sources = _read(source_folder())
    result = cache / "built" / _digest({**sources, "HLSDK_DIR": sdk.encode()})
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "lock"):
        if not result.is_dir():
            _mirror(sources, cache / "source")
            _compile(target, platform, sdk, cache).rename(result)
        result.touch()
        for stale in _newest_first(cache)[BUILDS_KEPT:]:
            shutil.rmtree(stale)
    return Built(result / platform.library, result / CLOCK)


def _cache(name: str) -> Path:
    return home().resolve() / "bridge" / name


def _newest_first(cache: Path) -> list[Path]:
    return sorted(cache.glob("built/*"), key=lambda build: build.stat().st_mtime_ns, reverse=True)


def _compile(target: str, platform: Platform, sdk: str, cache: Path) -> Path:
    """Returns a folder that holds the finished files."""
    source, work, finished = cache / "source", cache / "work", cache / "finished"
    for folder in (finished, cache / "built"):
        folder.mkdir(exist_ok=True)
    outputs = {"cobot.dll" if platform.windows else "cobot.so": platform.library}
    if not platform.windows:
        outputs[CLOCK] = CLOCK
    if target == NATIVE:
        options = toolchain.native_options()
    else:
        recipe = source / "toolchain"
        libraries = cache / f"libzmq-{_digest(_read(recipe))}"
        options = toolchain.cross_options(platform, recipe, libraries)
        shutil.copytree(libraries / "licences", finished / "licences", dirs_exist_ok=True)
    toolchain.cmake(source, work, [*options, f"-DHLSDK_DIR={sdk}"], [Path(name).stem for name in outputs])
    for name, public_name in outputs.items():
        shutil.copy(next(work.rglob(name)), finished / public_name)
    return finished


def _read(folder: Path) -> dict[str, bytes]:
    """A source tree's files by relative path, without the build folders that a developer made in it."""
    builds = {found.parent for found in folder.rglob("CMakeCache.txt")}
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and builds.isdisjoint(path.parents)
    }


def _digest(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()[:16]


def _mirror(files: Mapping[str, bytes], folder: Path) -> None:
    """Writes only what differs, so that a rebuild follows content, not the dates an installer gave."""
    present = _read(folder)
    for name in present.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        if present.get(name) != content:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
