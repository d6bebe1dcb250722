"""A fake bridge. It sends ticks in lock-step, over a real socket, to a daemon in the same thread."""

import time
from typing import Self, TypeVar

from cobot.service.daemon import Daemon
from cobot.support.errors import CobotError
from cobot.wire.messages import Hello, Orders, Tick, Welcome
from cobot.wire.transport import BridgeSocket

TIMEOUT_SECONDS = 60.0
Answer = TypeVar("Answer", Welcome, Orders)


class FakeBridge:
    """The daemon must hold the map's atlas already."""

    def __init__(self, daemon: Daemon, hello: Hello) -> None:
        self._daemon = daemon
        self._hello = Hello(hello.epoch, hello.map, hello.map_crc, hello.map_bytes, hello.seed, lockstep=True)
        self._link = BridgeSocket(daemon.address)

    def __enter__(self) -> Self:
        try:
            self._link.send(self._hello)
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not self._daemon.servers and time.monotonic() < deadline:
                self._daemon.poll(1)
            self._expect(Welcome)
        except BaseException:
            self._link.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._link.close()

    def ask(self, tick: Tick) -> Orders:
        self._link.send(tick)
        self._daemon.poll(TIMEOUT_SECONDS)
        return self._expect(Orders)

    def _expect(self, kind: type[Answer]) -> Answer:
        answer = self._link.receive(TIMEOUT_SECONDS)
        if not isinstance(answer, kind):
            raise CobotError(f"the brain answered {answer} in place of {kind.__name__}")
        return answer
