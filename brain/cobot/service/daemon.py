"""The brain as a service: many servers on one socket, each with a `Brain` of its own."""

import gc
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from cobot.mind.events import BotFault, Journal, Negotiation, Note, WayBlocked, readable_fields
from cobot.mind.settings import TeamSettings
from cobot.service.daemon_setup import BrainLike, BrainSetup, Hooks, Spectator, Storage
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.service.maps.map_cycle import CycleBaker
from cobot.service.maps.map_learning import MapLearner
from cobot.service.maps.map_queue import MapQueue
from cobot.service.monitoring.logs import log
from cobot.service.monitoring.timings import Timings
from cobot.service.settings import MB, Limits
from cobot.service.storage.recorded_settings import recorded_settings
from cobot.service.storage.recording_folder import RecordingFolder
from cobot.service.storage.saver import Saver
from cobot.social.society import Society
from cobot.support.errors import CobotError
from cobot.wire import messages as wire
from cobot.wire.codec import BadMessage, VersionMismatch, decode_from_bridge, encode
from cobot.wire.keys import Keyring
from cobot.wire.merging import merge
from cobot.wire.messages import Hello, Team, Tick
from cobot.wire.recording import Header, Kind
from cobot.wire.transport import ANY_LOOPBACK_PORT, BrainSocket
from cobot.world.atlas import Atlas
from cobot.world.rules import ends_round

BATCH = 256  # messages read before the newest ticks are answered
BAKE_POLL_SECONDS = 0.02  # how often we check whether a bake that a server waits for has finished
MOST_REBAKES = 3  # while a server plays one map; what is learned after that waits for the next time
REASON_CHARACTERS = 500  # fits the schema's Text in any script


@dataclass(slots=True)
class _Session:
    """One server on one map."""

    hello: Hello
    brain: BrainLike
    spectator: Spectator | None
    learner: MapLearner | None
    heard: float  # when its last message arrived
    due: float = 0.0  # the earliest time to answer its next tick, which limits its rate
    tick: Tick | None = None  # the newest unanswered tick, with any earlier ones merged into it
    spent: float = 0.0  # seconds of work on that tick so far


class Daemon:
    """Answers game servers. It has no loop of its own: the owner calls `poll` again and again.

    An exception in one server's brain is logged and ends only that session. With `fail_fast` it is raised,
    and so is whatever else would get a message dropped or a server refused.
    """

    def __init__(
        self,
        bind: str = ANY_LOOPBACK_PORT,
        *,
        keyring: Keyring | None = None,
        limits: Limits | None = None,
        brains: BrainSetup | None = None,
        storage: Storage | None = None,
        hooks: Hooks | None = None,
        fail_fast: bool = False,
    ) -> None:
        self._brains, self._hooks, self._limits = brains or BrainSetup(), hooks or Hooks(), limits or Limits()
        self._fail_fast = fail_fast
        self._teams = {Team.T: TeamSettings(), Team.CT: TeamSettings(), **self._brains.teams}
        atlas, storage = self._brains.atlas, storage or Storage()
        self._only_atlas = (Atlas.from_bytes(atlas), atlas) if atlas is not None else None
        self.timings = Timings()
        self.counts = Counter[str]()  # by the names in metrics.py
        self._recordings = (
            RecordingFolder(storage.recordings, self._limits.recordings_mb * MB)
            if storage.recordings
            else None
        )
        self._scratch = tempfile.TemporaryDirectory(prefix="cobot-")
        self._atlases = AtlasCache(self._limits, storage.learned_maps or Path(self._scratch.name))
        self._map_queue = MapQueue(self._atlases, self._send, self._start_session, self._refuse)
        self._cycles = CycleBaker(self._atlases, self._send)
        self._rebakes = Counter[bytes]()  # by server, on its present map
        self._sessions: dict[bytes, _Session] = {}
        self._second, self._joins = 0, 0  # the clock's current second, and the servers that joined in it
        self._garbage_waiting = False  # the brain of a session that has ended
        # The store comes first: a second brain must be refused before it can take over an ipc:// address.
        self._saver = Saver(storage.store) if storage.store else None
        try:
            self._socket = BrainSocket(bind, keyring)
        except BaseException:
            if self._saver:
                self._saver.close()
            raise
        self.society = self._saver.society if self._saver else self._brains.society or Society.shipped()
        self.address = self._socket.address
        self.wake_on = self._socket.wake_on

    @property
    def servers(self) -> int:
        return len(self._sessions) + len(self._map_queue.waiting)

    def keep_baker_warm(self) -> None:
        """From now on a baker waits, loaded and compiled, for the next new map."""
        self._map_queue.keep_warm()

    def poll(self, timeout: float) -> int:
        """Waits up to `timeout` seconds for messages and handles them. Returns how many ticks it answered."""
        # `serve` freezes the garbage collector's old objects, so that it seldom runs by itself and is quick.
        if self._garbage_waiting and gc.get_freeze_count():
            self._garbage_waiting = False
            gc.collect()
        answered = self.timings.count
        now = time.monotonic()
        waits = [session.due - now for session in self._sessions.values() if session.tick]
        if self._map_queue.busy:
            waits.append(BAKE_POLL_SECONDS)
        for peer, data in self._socket.receive(max(0, min([timeout, *waits])), BATCH):
            self._receive(peer, data)
        now = time.monotonic()
        for peer, session in list(self._sessions.items()):
            if session.tick and session.due <= now:
                self._answer(peer, session)
        if int(now) != self._second:
            self._second, self._joins = int(now), 0
            for peer, session in list(self._sessions.items()):
                if now - session.heard > self._limits.idle_seconds:
                    self._end_session(peer, "silence")
        self._map_queue.advance()
        if not self._map_queue.busy:
            self._cycles.advance()
        return self.timings.count - answered

    def close(self) -> None:
        for peer in list(self._sessions):
            self._end_session(peer, "the brain stops")
        self._map_queue.close()
        self._cycles.close()
        self._atlases.close()
        self._scratch.cleanup()
        self._socket.close()
        if self._saver:
            self._saver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self, peer: bytes, data: bytes) -> None:
        began = self._hooks.timer()
        try:
            message = decode_from_bridge(data)
        except VersionMismatch as error:
            self._refuse(peer, 0, str(error))
            return
        except BadMessage as error:
            if self._fail_fast:
                raise
            self.counts["messages_dropped"] += 1
            log.warning("message dropped", server=peer.hex(), reason=str(error)[:REASON_CHARACTERS])
            return
        session = self._sessions.get(peer)
        if session and session.hello.epoch == message.epoch:
            session.heard = time.monotonic()
            session.spent += self._hooks.timer() - began if isinstance(message, Tick) else 0
            self._handle_in_session(peer, session, message, data)
            return
        try:
            self._handle_outside_session(peer, message)
        except OSError as error:
            self._map_queue.leave(peer)
            self._refuse(peer, message.epoch, f"the brain cannot use its folder: {error.strerror}")

    def _handle_in_session(
        self, peer: bytes, session: _Session, message: wire.FromBridge, data: bytes
    ) -> None:
        match message:
            case Tick():
                merged = merge(session.tick, message) if session.tick and not session.hello.lockstep else None
                if session.tick and not merged:
                    self._answer(peer, session)
                session.tick = merged or message
                if merged:
                    self.counts["ticks_merged"] += 1
            case wire.Truth() if self._recordings:
                self._recordings.write(peer, Kind.TRUTH, data)
            case Hello():
                self._send(peer, wire.Welcome(message.epoch))
            case wire.MapChunk():
                self._cycles.receive(peer, message)
            case wire.Goodbye():
                if session.tick:
                    self._answer(peer, session)
                self._end_session(peer, "goodbye")

    def _handle_outside_session(self, peer: bytes, message: wire.FromBridge) -> None:
        waiting = self._map_queue.waiting.get(peer)
        match message:
            case Hello() if waiting and waiting[0] == message:
                self._map_queue.remind(peer)
            case Hello() if self._joins < self._limits.joins_per_second:
                self._joins += 1
                self._end_session(peer, "map change")
                self._map_queue.leave(peer)
                if self.servers >= self._limits.servers:
                    reason = f"the brain is full with {self.servers} servers (limits.servers)"
                    self._refuse(peer, message.epoch, reason)
                elif self._only_atlas:
                    self._start_session(peer, message, *self._only_atlas)
                elif not 0 < message.map_bytes <= wire.MAX_MAP_BYTES:
                    reason = f"the map is empty or over the limit of {wire.MAX_MAP_BYTES // MB} MB"
                    self._refuse(peer, message.epoch, reason)
                else:
                    self._map_queue.enter(peer, message)
            case wire.MapChunk():
                self._map_queue.receive(peer, message)
            case wire.Goodbye() if waiting and waiting[0].epoch == message.epoch:
                self._map_queue.leave(peer)
            case Tick(seq=0) if self._saver and (failure := self._saver.failure):  # a health check
                self._send(peer, wire.Refusal(message.epoch, failure[:REASON_CHARACTERS]))
            case Tick():
                self._send(peer, wire.Rejoin(message.epoch))

    def _start_session(self, peer: bytes, hello: Hello, atlas: Atlas, stored: bytes) -> None:
        seed = hello.seed if self._brains.seed is None else self._brains.seed
        start = self.society.to_bytes() if self._recordings else b""
        journal: Journal = partial(self._note, peer)
        make_spectator = self._hooks.make_spectator
        spectator = make_spectator(hello, atlas, self.society, journal) if make_spectator else None
        journal = spectator.journal if spectator else journal
        try:
            brain = self._brains.make_brain(atlas, self._teams, self.society, seed, journal)
        except Exception as error:
            if spectator:
                spectator.end()
            self._fault("mind failed", error, server=peer.hex(), map=hello.map)
            self._refuse(peer, hello.epoch, f"the brain cannot play this map: {error}")
            return
        learned = None if self._only_atlas else self._atlases.learned_file(hello.map_crc, hello.map_bytes)
        learner = MapLearner(atlas, hello.map, learned) if learned else None
        self._sessions[peer] = _Session(hello, brain, spectator, learner, time.monotonic())
        self._cycles.enter(peer, hello)
        log.info("server joined", server=peer.hex(), map=hello.map, seed=seed)
        if self._recordings:
            settings = {team.name: recorded_settings(chosen) for team, chosen in self._teams.items()}
            classes = {team.name: name for team, name in self._brains.user_classes.items()}
            who = {team.name: label for team, label in self._brains.contestants.items()}
            header = Header(hello, seed, settings, start, stored, brains=classes, talk=True, contestants=who)
            self._recordings.start(peer, header, self.society)
        self._send(peer, wire.Welcome(hello.epoch))

    def _answer(self, peer: bytes, session: _Session) -> None:
        tick, session.tick = session.tick, None
        if not tick or peer not in self._sessions:
            return
        self._hooks.observer(tick)
        if self._recordings:  # before thinking, so that a recording ends with the tick that caused a fault
            self._recordings.write_tick(peer, tick)
        began = self._hooks.timer()
        try:
            orders = session.brain.think(tick)
            orders.epoch, orders.seq = tick.epoch, tick.seq
            data = encode(orders)
        except Exception as error:
            self._fault("mind failed", error, server=peer.hex(), map=session.hello.map)
            # Its state can no longer be trusted. The server says Hello again and gets a fresh mind.
            self._end_session(peer, "fault")
            self._send(peer, wire.Rejoin(tick.epoch))
            return
        self._socket.send(peer, data)
        self.timings.add(session.spent + self._hooks.timer() - began)
        session.spent = 0.0
        if not session.hello.lockstep:
            session.due = time.monotonic() + 1 / self._limits.ticks_per_second
        if self._recordings:
            self._recordings.write(peer, Kind.ORDERS, data)
        if tick.events and any(ends_round(event) for event in tick.events):
            self.counts["rounds"] += 1
            if self._saver:
                self._saver.save_round()
        if session.spectator:
            try:
                session.spectator.follow(tick, orders, session.brain.minds)
            except Exception as error:  # The game goes on without the radar.
                self._fault("radar failed", error, server=peer.hex())
        if session.learner and session.learner.observe(tick) and self._rebakes[peer] < MOST_REBAKES:
            rebakes = self._rebakes[peer] + 1
            self._end_session(peer, "the map is to be baked with what was learned")  # Its next tick rejoins.
            self._rebakes[peer] = rebakes

    def _note(self, peer: bytes, note: Note) -> None:
        """A mind contains one bot's exception by itself, and reports it as a note."""
        match note.event:
            case BotFault(slot, error):
                self._fault("bot failed", error, server=peer.hex(), slot=slot)
                return
            case WayBlocked():
                session = self._sessions[peer]
                log.info("way blocked", map=session.hello.map, **readable_fields(note.event))
            case Negotiation(lied=lied, caught_lying=caught, gained_by_lying=gained):
                self.counts.update(
                    negotiations=1, lies=len(lied), lies_caught=len(caught), lies_gainful=len(gained)
                )
        if self._recordings:
            self._recordings.write_note(peer, note)
        self._hooks.journal(note)

    def _fault(self, event: str, error: Exception, **where: object) -> None:
        if self._fail_fast:
            raise error
        self.counts["faults"] += 1
        log.error(event, **where, exc_info=error)

    def _end_session(self, peer: bytes, reason: str) -> None:
        if not (session := self._sessions.pop(peer, None)):
            return
        log.info("server left", server=peer.hex(), map=session.hello.map, reason=reason)
        self._cycles.leave(peer)
        del self._rebakes[peer]
        if session.learner:
            session.learner.save()
        if session.spectator:
            session.spectator.end()
        if self._recordings:
            self._recordings.stop(peer)
        self._garbage_waiting = True

    def _refuse(self, peer: bytes, epoch: int, reason: str) -> None:
        reason = reason[:REASON_CHARACTERS]
        self._send(peer, wire.Refusal(epoch, reason))
        if self._fail_fast:
            raise CobotError(reason)
        self.counts["refusals"] += 1
        log.warning("server refused", server=peer.hex(), reason=reason)

    def _send(self, peer: bytes, message: wire.FromBrain) -> None:
        self._socket.send(peer, encode(message))
