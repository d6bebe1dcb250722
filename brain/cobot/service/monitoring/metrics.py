"""The daemon's figures, for Prometheus. None of them names a player, a team or a place."""

import contextlib
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from cobot.service.daemon import Daemon
from cobot.service.monitoring.timings import BUCKET_SECONDS
from cobot.support.errors import CobotError

COUNTERS = {
    "ticks_merged": "Ticks overtaken by a newer one before they were answered",
    "rounds": "Rounds ended",
    "negotiations": "Times that two or more bots chose a play or their roles",
    "lies": "False lists sent in those",
    "lies_caught": "False lists that a mate saw through",
    "lies_gainful": "False lists that won the liar something he prefers",
    "faults": "Exceptions in a bot, a mind or the radar",
    "refusals": "Times that a server was refused",
    "messages_dropped": "Messages that were malformed",
}


class _DaemonCollector(Collector):
    """Reads the daemon's own tallies when asked, so that a tick does nothing for Prometheus."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def collect(self) -> Iterator[Metric]:
        daemon = self._daemon
        yield GaugeMetricFamily("cobot_servers", "Servers playing or waiting for an atlas", daemon.servers)
        buckets = zip([*map(str, BUCKET_SECONDS), "+Inf"], accumulate(daemon.timings.buckets), strict=True)
        yield HistogramMetricFamily(
            "cobot_tick_seconds", "Time to decode and answer a tick", list(buckets), daemon.timings.seconds
        )
        for name, meaning in COUNTERS.items():
            yield CounterMetricFamily(f"cobot_{name}", meaning, daemon.counts[name])


@contextlib.contextmanager
def serving_metrics(daemon: Daemon, host: str, port: int) -> Iterator[str]:
    """Serves the metrics from another thread, and gives their address."""
    registry = CollectorRegistry()
    registry.register(_DaemonCollector(daemon))
    ProcessCollector(registry=registry)
    try:
        server, _ = start_http_server(port, host, registry)
    except (OSError, UnicodeError) as error:
        raise CobotError(f"cannot serve metrics on {host!r}, port {port}: {error}") from None
    with server:
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{server.server_port}/metrics"
        finally:
            server.shutdown()
