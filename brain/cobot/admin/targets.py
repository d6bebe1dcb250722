"""The systems that the bridge is built for."""

import platform
import sys
from dataclasses import dataclass

from cobot.support.errors import CobotError

ADDON = "addons/cobot"
NATIVE = "native"  # this machine, with its own compiler and libzmq


@dataclass(frozen=True)
class Platform:
    name: str
    bits: int
    zig: str  # the cross compiler's name for it, with the oldest glibc that is supported
    suffix: str  # how the engines end a library's name there

    @property
    def library(self) -> str:
        return f"cobot{self.suffix}"

    @property
    def windows(self) -> bool:
        return self.suffix.endswith(".dll")

    @property
    def plugins_ini_key(self) -> str:
        """What starts this platform's lines in Metamod's plugins.ini."""
        return "win32" if self.windows else "linux"

    @property
    def liblist_key(self) -> str:
        return "gamedll" if self.windows else "gamedll_linux"

    @property
    def liblist_value(self) -> str:
        """How liblist.gam names the bridge. It has no `_i386`, which most engines would cut off."""
        return f"{ADDON}/cobot.{'dll' if self.windows else 'so'}"

    @property
    def installed_path(self) -> str:
        """Where the library goes, under the game's folder."""
        return self.liblist_value if self.bits == 32 else f"{ADDON}/{self.library}"

    @property
    def is_host(self) -> bool:
        return sys.platform == "linux" and self.zig.startswith(f"{platform.machine()}-linux")


LINUX_I386 = Platform("linux-i386", 32, "x86-linux-gnu.2.17", "_i386.so")
WIN32 = Platform("win32", 32, "x86-windows-gnu", "_win32.dll")
LINUX_AMD64 = Platform("linux-amd64", 64, "x86_64-linux-gnu.2.17", "_amd64.so")
LINUX_ARM64 = Platform("linux-arm64", 64, "aarch64-linux-gnu.2.17", "_arm64.so")
PLATFORMS = {each.name: each for each in (LINUX_I386, WIN32, LINUX_AMD64, LINUX_ARM64)}


def platform_named(target: str) -> Platform:
    if target in PLATFORMS:
        return PLATFORMS[target]
    choices = ", ".join(PLATFORMS)
    if target != NATIVE:
        raise CobotError(f"there is no target {target!r}: choose {NATIVE}, {choices}")
    for each in PLATFORMS.values():
        if each.is_host:
            return each
    raise CobotError(f"a native build needs 64-bit Linux: choose a target from {choices}")
