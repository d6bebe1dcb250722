"""Runs the radar's web server beside a daemon, on a thread of its own."""

import math
import os
import secrets
import socket
import sys
import threading
import time
import webbrowser
from typing import Self

from cobot.mind.events import Journal
from cobot.service.radar.feeds import Feed, LiveFeed, RecordedFeed
from cobot.social.society import Society
from cobot.support.errors import CobotError, missing_extra
from cobot.wire.messages import Hello
from cobot.world.atlas import Atlas

LOOPBACK = "127.0.0.1"
STUCK_SECONDS = 2.0  # without a heartbeat


class Radar:
    """Pass `new_feed` to a daemon as its `make_spectator`.

    A `live` radar shows only the present, and drops a game when it ends. Otherwise every frame is kept.
    """

    def __init__(self, *, live: bool, port: int = 0) -> None:
        try:
            import uvicorn

            from cobot.service.radar.web_app import HEADERS, application
        except ImportError:
            raise missing_extra("the radar needs starlette and uvicorn", "radar") from None
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise CobotError(
                f"the radar cannot listen on port {port}: {os.strerror(error.errno or 0)}"
            ) from None
        self.url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        self._live = live
        self._stuck_after = math.inf
        # The web server's thread reads this dict, so it is replaced whole and never changed in place.
        self._feeds: dict[str, Feed] = {}
        config = uvicorn.Config(
            application(self._current_feeds, lambda: time.monotonic() > self._stuck_after),
            headers=HEADERS,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            log_level="critical",
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def new_feed(self, hello: Hello, atlas: Atlas, society: Society, journal: Journal) -> Feed:
        feed = (LiveFeed if self._live else RecordedFeed)(hello, atlas, society, journal)
        # A random key, so that a page left open over a restart does not take a new game for its old one.
        self._feeds = self._current_feeds() | {secrets.token_hex(4): feed}
        return feed

    def heartbeat(self) -> None:
        """Call it between the daemon's polls. If the calls stop, the page says that the brain is stuck."""
        self._stuck_after = time.monotonic() + STUCK_SECONDS

    def open_browser(self) -> None:
        """Does nothing without a desktop, since a text browser would take over the terminal."""
        if sys.platform in ("win32", "darwin") or os.environ.keys() & {
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "BROWSER",
        }:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        for feed in self._feeds.values():
            if isinstance(feed, RecordedFeed):
                feed.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _current_feeds(self) -> dict[str, Feed]:
        return {key: feed for key, feed in self._feeds.items() if not (self._live and feed.ended)}
