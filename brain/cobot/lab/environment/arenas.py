"""Where an environment's match is played. Either gives a tick, and goes on when it has the orders."""

import threading
import weakref
from contextlib import suppress
from queue import SimpleQueue
from typing import Protocol

from cobot.admin.build import Built
from cobot.lab.host.server import Server
from cobot.lab.matches import game
from cobot.lab.matches.match import MatchSpec, play_a_second, running_server
from cobot.lab.sandbox.match import sandbox_for
from cobot.lab.sandbox.percepts import sense
from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup
from cobot.service.settings import Limits
from cobot.wire.messages import Orders, Tick
from cobot.world.atlas import Atlas

PAUSE_SECONDS = 3600
"""The longest that the bridge waits for orders."""


class Arena(Protocol):
    @property
    def ready(self) -> bool:
        """Whether everyone is seated, so that the next round to begin counts."""

    def advance(self, orders: Orders) -> Tick:
        """Answers the last tick, if there was one, and gives the next."""

    def close(self) -> None: ...


class SandboxArena:
    ready = True

    def __init__(self, spec: MatchSpec, atlas: Atlas) -> None:
        self._game = sandbox_for(spec, atlas)

    def advance(self, orders: Orders) -> Tick:
        self._game.obey(orders)
        self._game.step()
        return sense(self._game)

    def close(self) -> None:
        """It holds nothing but memory."""


class ServerArena:
    """The server runs from a thread of its own, and stands still in lock-step between calls."""

    def __init__(self, spec: MatchSpec, built: Built) -> None:
        self._relay = _Relay(spec, built)
        self._owed = False
        self._finalizer = weakref.finalize(self, self._relay.stop)
        self._relay.start()

    @property
    def ready(self) -> bool:
        return self._relay.seated

    def advance(self, orders: Orders) -> Tick:
        if self._owed:
            self._relay.answers.put(orders)
        tick, self._owed = self._relay.ticks.get(), True
        if isinstance(tick, Exception):
            raise tick
        return tick

    def close(self) -> None:
        self._finalizer()


class _Relay(threading.Thread):
    """The brain that the server talks to. It hands each tick over, and waits for the answer."""

    minds = ()

    def __init__(self, spec: MatchSpec, built: Built) -> None:
        super().__init__(name="cobot server", daemon=True)
        self._spec, self._built = spec, built
        self.ticks: SimpleQueue[Tick | Exception] = SimpleQueue()
        self.answers: SimpleQueue[Orders | None] = SimpleQueue()
        self.seated = False

    def think(self, tick: Tick) -> Orders:
        self.ticks.put(tick)
        if (orders := self.answers.get()) is None:
            raise SystemExit  # which ends only this thread
        return orders

    def stop(self) -> None:
        self.answers.put(None)
        if threading.current_thread() is not self:
            self.join()

    def run(self) -> None:
        try:
            with (
                suppress(SystemExit),
                running_server(self._spec, self._built, self._daemon, PAUSE_SECONDS) as (server, _),
            ):
                self._play(server)
        except Exception as error:
            self.ticks.put(error)

    def _daemon(self, address: str) -> Daemon:
        patient = Limits(idle_seconds=PAUSE_SECONDS)
        return Daemon(address, brains=BrainSetup(make_brain=lambda *_: self), limits=patient, fail_fast=True)

    def _play(self, server: Server) -> None:
        game.start_game(server, self._spec.sides, self._spec.cvars)
        server.advance(0.3)  # into the freeze time, where a tick more or less changes nothing
        self.seated = True
        while True:
            play_a_second(server)
