"""Drives one dedicated server: starts it, types at its console, lets time pass, reads what it says."""

import os
import re
import select
import shutil
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cobot.support.errors import CobotError

FRAMES_PER_SECOND = 100
TIMEOUT_SECONDS = 60.0
"""A server that takes longer than this over one step of at most a game second has hung."""

FRAME_COST = np.dtype([("cpu_ns", np.int64), ("wall_ns", np.int64)])
"""As bridge_dll/clock/clock.cpp reports each frame."""

Waiter = Callable[[int, float], bool]
"""Waits at most so many seconds for a descriptor to become readable, and says whether it has."""

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_FATAL = re.compile(r"Crash: signal|Host_Error|Sys_Error|FATAL")
_OFFLINE = "-ip 127.0.0.1 -noip6 -insecure -nomaster +sv_lan 1 +public 0 +clearmasters"
_CLOCK = "./cobot_clock.so"
# The engine seeds its random numbers from the date, so the clock gives it one that depends on our seed. The
# date must fit 31 bits, and lie in the future because Metamod reloads a plugin whose file is newer than it.
_DATES = range(2_100_000_000, 2**31)


class ServerError(CobotError):
    """The server crashed, hung, or never did what was asked of it."""


def wait_idly(descriptor: int, seconds: float) -> bool:
    return bool(select.select([descriptor], [], [], seconds)[0])


class Server:
    """A running server, which writes in its program's folder: give it a copy.

    With `clock`, it runs only inside `advance`, as fast as it can, and a command takes effect on the
    very next frame, so one seed and one script give one game. Without, it runs by itself in real time.
    """

    def __init__(
        self,
        program: Path,
        map_name: str,
        *,
        clock: Path | None,
        seed: int = 0,
        waiter: Waiter = wait_idly,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        self.folder = program.parent
        self.lines: list[str] = []
        """All that the console has shown."""
        self.seconds = 0.0
        """Game time that `advance` has let pass."""
        self._waiter = waiter
        self._timeout = timeout
        self._stepped = clock is not None
        self._costs = bytearray()
        self._unfinished_line = ""
        self._resources = ExitStack()
        console = self.folder / "console.txt"
        self._clock_socket, far_end = socket.socketpair()
        self._resources.enter_context(self._clock_socket)
        preload = ""
        if clock:  # By a relative path, since LD_PRELOAD cannot hold one with a space.
            shutil.copyfile(clock, self.folder / _CLOCK)
            preload = _CLOCK
        launcher = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py"))]
        options = f"-game cstrike -port {_free_port()} {_OFFLINE} +maxplayers 32".split()
        with far_end, console.open("wb") as output:
            self.process = subprocess.Popen(
                [*launcher, preload, str(program), *options, "+map", map_name],
                cwd=self.folder,
                env={
                    **os.environ,
                    "LD_LIBRARY_PATH": f".:{os.environ.get('LD_LIBRARY_PATH', '')}",
                    "XASH3D_BASEDIR": str(self.folder),
                    "COBOT_CLOCK_FD": str(far_end.fileno()),
                    "COBOT_CLOCK_SEED": str(_DATES[seed % len(_DATES)]),
                },
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                bufsize=0,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        self._resources.enter_context(self.process)
        self._resources.callback(self.process.kill)  # Xash3D can hang on SIGTERM.
        self._console = self._resources.enter_context(console.open(encoding="utf-8", errors="replace"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def send(self, *commands: str) -> None:
        assert self.process.stdin is not None
        try:
            self.process.stdin.write("".join(f"{command}\n" for command in commands).encode())
        except BrokenPipeError:
            raise self.failure("stopped") from None

    def advance(self, seconds: float) -> list[str]:
        """Lets game time pass, and returns the console's new lines."""
        first_new = len(self.lines)
        frames = round(seconds * FRAMES_PER_SECOND)
        for done in range(0, frames, FRAMES_PER_SECOND):
            step = min(frames - done, FRAMES_PER_SECOND)
            if self._stepped:
                self._run_frames(step)
            elif self._wait(step / FRAMES_PER_SECOND):
                raise self.failure("stopped")
            self.seconds += step / FRAMES_PER_SECOND
        self._read_console()
        return self.lines[first_new:]

    def ask(self, command: str) -> str:
        """What the console shows in the moment after a command."""
        self.send(command)
        return "\n".join(self.advance(0.3))

    def wait_for(self, pattern: str, seconds: float = 60.0) -> re.Match[str]:
        """Lets time pass until a new line matches."""
        deadline = self.seconds + seconds
        while self.seconds < deadline:
            for line in self.advance(0.1):
                if found := re.search(pattern, line):
                    return found
        raise self.failure(f"did not say {pattern!r} in {seconds:g} s")

    def frame_costs(self) -> NDArray[np.void]:
        """A FRAME_COST for each frame so far; none in real time."""
        return np.frombuffer(bytes(self._costs), FRAME_COST)

    def cpu_seconds(self) -> float:
        """Of all the server's threads, since it started."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def failure(self, what: str) -> ServerError:
        """An error that quotes the console's fatal messages, or else its last lines."""
        self._read_console()
        said = [line for line in self.lines[-200:] if line.strip()]
        last_lines = " | ".join([line for line in said if _FATAL.search(line)][:2] or said[-3:])
        return ServerError(f"the server {what}; it last said {last_lines!r}")

    def _run_frames(self, count: int) -> None:
        wanted = len(self._costs) + count * FRAME_COST.itemsize
        try:
            self._clock_socket.sendall(struct.pack("I", count))
            while len(self._costs) < wanted:
                if not self._wait(self._timeout):
                    raise self.failure(f"hung for {self._timeout:g} s")
                if not (report := self._clock_socket.recv(wanted - len(self._costs))):
                    raise self.failure("stopped")
                self._costs += report
        except ConnectionError:
            raise self.failure("stopped") from None

    def _wait(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if self._waiter(self._clock_socket.fileno(), left):
                return True
        return wait_idly(self._clock_socket.fileno(), 0)

    def _read_console(self) -> None:
        *lines, self._unfinished_line = (self._unfinished_line + self._console.read()).split("\n")
        self.lines += [_COLOURS.sub("", line) for line in lines]


def _free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
