"""Runs the daemon as a process of its own: warmed up, with its store, until a signal ends it."""

import contextlib
import gc
import itertools
import signal
import threading

from cobot.mind.brain import Brain
from cobot.mind.events import Note, readable_fields, tag_of
from cobot.mind.settings import TeamSettings
from cobot.service.bundled import bundled
from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup, Hooks, Storage
from cobot.service.maps.atlas_cache import learned_folder
from cobot.service.monitoring.logs import log, start_logging
from cobot.service.monitoring.metrics import serving_metrics
from cobot.service.monitoring.timings import summarise
from cobot.service.radar.server import Radar
from cobot.service.settings import Settings
from cobot.service.storage.store import Store
from cobot.social.society import Society
from cobot.wire.messages import Team
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas

WARM_UP_TICKS = 1500  # of each bundled recording: a round with a fight in it
YOUNG_OBJECTS = 20_000  # allocated between garbage collections; Python's 700 would interrupt most ticks


def warm_up(settings: TeamSettings) -> None:
    """Has a throwaway brain play, so that whatever compiles or loads on first use does so now."""
    for recording in map(Recording, bundled()):
        atlas = Atlas.from_bytes(recording.header.atlas)
        brain = Brain(atlas, {Team.T: settings, Team.CT: settings}, Society.shipped(), 0, lambda note: None)
        for tick in itertools.islice(recording.ticks(), WARM_UP_TICKS):
            brain.think(tick)


def tune_garbage_collector() -> None:
    """Exempts all that is loaded by now from garbage collection and makes it rarer, to keep ticks short."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def _log_note(note: Note) -> None:
    log.debug(
        tag_of(note.event), time=round(note.time, 2), team=note.team.name, data=readable_fields(note.event)
    )


def serve(settings: Settings, *, browse: bool = False) -> None:
    """`browse` opens the radar, if it is on, in this machine's browser."""
    start_logging(settings)
    with contextlib.ExitStack() as stack:
        radar = stack.enter_context(Radar(live=True, port=settings.radar_port)) if settings.radar else None
        if radar:
            log.info("radar", url=radar.url)
        store = stack.enter_context(contextlib.closing(Store(settings.store)))
        daemon = Daemon(
            settings.bind,
            keyring=settings.keyring(),
            limits=settings.limits,
            brains=BrainSetup({Team.T: settings.bots, Team.CT: settings.bots}, settings.seed),
            storage=Storage(store, settings.record, learned_folder()),
            hooks=Hooks(
                journal=_log_note if settings.log_level == "debug" else lambda note: None,
                make_spectator=radar.new_feed if radar else None,
            ),
        )
        stack.enter_context(daemon)
        if settings.metrics_port is not None:
            url = stack.enter_context(serving_metrics(daemon, settings.metrics_host, settings.metrics_port))
            log.info("metrics", url=url)
        if radar and browse:
            radar.open_browser()
        log.info("warming up")
        daemon.keep_baker_warm()
        warm_up(settings.bots)
        tune_garbage_collector()
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        log.info("ready", address=daemon.address)
        while not stop.is_set():
            daemon.poll(0.2)
            if radar:
                radar.heartbeat()
    log.info("stopped", ticks=daemon.timings.count, tick_ms=summarise(daemon.timings.values()))
