"""The environment's two backends: the sandbox and a real server. Each takes orders and gives a tick."""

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

MAX_PAUSE_SECONDS = 3600
"""The longest that the bridge waits for orders."""


class Backend(Protocol):
    @property
    def ready(self) -> bool:
        """Whether all players have joined, so that the next round can be an episode."""

    def advance(self, orders: Orders) -> Tick:
        """Sends the orders for the last tick, if there was one, and returns the next tick."""

    def close(self) -> None: ...


class SandboxBackend:
    ready = True

    def __init__(self, spec: MatchSpec, atlas: Atlas) -> None:
        self._game = sandbox_for(spec, atlas)

    def advance(self, orders: Orders) -> Tick:
        self._game.obey(orders)
        self._game.step()
        return sense(self._game)

    def close(self) -> None:
        """There is nothing to release."""


class ServerBackend:
    """The server runs from a thread of its own, and stands still in lock-step between calls."""

    def __init__(self, spec: MatchSpec, built: Built) -> None:
        self._thread = _ServerThread(spec, built)
        self._orders_due = False
        self._finalizer = weakref.finalize(self, self._thread.stop)
        self._thread.start()

    @property
    def ready(self) -> bool:
        return self._thread.ready

    def advance(self, orders: Orders) -> Tick:
        if self._orders_due:
            self._thread.answers.put(orders)
        tick, self._orders_due = self._thread.ticks.get(), True
        if isinstance(tick, Exception):
            raise tick
        return tick

    def close(self) -> None:
        self._finalizer()


class _ServerThread(threading.Thread):
    """Runs the server and acts as its brain: it queues each tick for `advance`, and waits for the orders."""

    minds = ()

    def __init__(self, spec: MatchSpec, built: Built) -> None:
        super().__init__(name="cobot server", daemon=True)
        self._spec, self._built = spec, built
        self.ticks: SimpleQueue[Tick | Exception] = SimpleQueue()
        self.answers: SimpleQueue[Orders | None] = SimpleQueue()
        self.ready = False

    def think(self, tick: Tick) -> Orders:
        self.ticks.put(tick)
        if (orders := self.answers.get()) is None:
            raise SystemExit  # This ends only the current thread.
        return orders

    def stop(self) -> None:
        self.answers.put(None)
        if threading.current_thread() is not self:
            self.join()

    def run(self) -> None:
        try:
            with (
                suppress(SystemExit),
                running_server(self._spec, self._built, self._daemon, MAX_PAUSE_SECONDS) as (server, _),
            ):
                self._play(server)
        except Exception as error:
            self.ticks.put(error)

    def _daemon(self, address: str) -> Daemon:
        limits = Limits(idle_seconds=MAX_PAUSE_SECONDS)
        return Daemon(address, brains=BrainSetup(make_brain=lambda *_: self), limits=limits, fail_fast=True)

    def _play(self, server: Server) -> None:
        game.start_game(server, self._spec.sides, self._spec.cvars)
        server.advance(0.3)  # into the freeze time, where the exact number of ticks has no effect on play
        self.ready = True
        while True:
            play_a_second(server)
