"""A daemon over real sockets, with a mind that only notes what it is shown."""

import time
import zlib

from cobot.wire import messages as wire
from cobot.wire.messages import Hello, Orders, Welcome
from cobot.wire.transport import BridgeSocket
from daemons import daemon_with

FATAL_SEQ = 666


class Notebook:
    def __init__(self, atlas, settings, society, seed, journal):
        self.atlas, self.seed, self.ticks = atlas, seed, []

    def think(self, tick):
        if tick.seq == FATAL_SEQ:
            raise ZeroDivisionError
        self.ticks.append(tick)
        return Orders()


class Bench:
    """A daemon, and servers that talk to it from the same thread."""

    def __init__(self, stack, **options):
        self.minds, self._stack = [], stack
        self.daemon = stack.enter_context(daemon_with(make_brain=self._make, **options))

    def _make(self, *arguments):
        self.minds.append(Notebook(*arguments))
        return self.minds[-1]

    def link(self):
        return self._stack.enter_context(BridgeSocket(self.daemon.address))

    def ask(self, link, *messages):
        for message in messages:
            link.send(message)
        deadline = time.monotonic() + 120
        while (answer := link.receive(0)) is None:
            assert time.monotonic() < deadline
            self.daemon.poll(0.002)
        return answer

    def join(self, **hello):
        link = self.link()
        assert self.ask(link, Hello(**hello)) == Welcome(hello.get("epoch", 0))
        return link

    def upload(self, link, bsp, name="de_test", crc=None):
        """Returns the last answer, and how many chunks were asked for."""
        answer, chunks = self.ask(link, Hello(1, name, crc or zlib.crc32(bsp), len(bsp))), 0
        while isinstance(answer, wire.NeedMap):
            answer = self.ask(link, wire.MapChunk(1, answer.offset, bsp[answer.offset :][:20_000]))
            chunks += 1
        return answer, chunks
