"""The brain as a service: many servers on one socket, each with a mind of its own."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol, Self

from cobot.mind.brain import Brain
from cobot.mind.events import BotFault, Journal, Negotiation, Note
from cobot.mind.settings import TeamSettings
from cobot.mind.team import TeamMind
from cobot.service.archive import Archive
from cobot.service.atlases import Atlases
from cobot.service.lobby import Lobby
from cobot.service.logs import log
from cobot.service.saver import Saver
from cobot.service.settings import MB, Limits
from cobot.service.store import Store
from cobot.service.timings import Timings
from cobot.social.society import Society
from cobot.support.errors import CobotError
from cobot.wire import messages as wire
from cobot.wire.codec import BadMessage, VersionMismatch, decode_from_bridge, encode
from cobot.wire.keys import Keyring
from cobot.wire.merging import merge
from cobot.wire.messages import Hello, Orders, Team, Tick
from cobot.wire.recording import Header, Kind
from cobot.wire.transport import ANY_LOOPBACK_PORT, Listener
from cobot.world.atlas import Atlas
from cobot.world.rules import ends_round

BATCH = 256  # messages read before the newest ticks are answered
LOBBY_SECONDS = 0.05  # how often a bake is looked in on
REASON_CHARACTERS = 500  # fits the schema's Text in any script


class Thinker(Protocol):
    @property
    def minds(self) -> Sequence[TeamMind]:
        """What a spectator may read between ticks."""

    def think(self, tick: Tick) -> Orders: ...


MakeBrain = Callable[[Atlas, Mapping[Team, TeamSettings], Society, int, Journal], Thinker]


class Spectator(Protocol):
    """Follows one session, as the radar does. The mind gets its `journal` in place of the daemon's."""

    @property
    def journal(self) -> Journal: ...

    def follow(self, tick: Tick, orders: Orders, minds: Sequence[TeamMind]) -> None: ...

    def end(self) -> None: ...


Watch = Callable[[Hello, Atlas, Society, Journal], Spectator]


@dataclass(slots=True)
class _Session:
    """One server on one map."""

    hello: Hello
    brain: Thinker
    spectator: Spectator | None
    heard: float
    due: float = 0.0  # no tick is thought about before this
    tick: Tick | None = None  # the newest, with those it overtook merged in
    spent: float = 0.0  # seconds of work on that tick so far


class Daemon:
    """Does nothing by itself: the owner calls `poll` in a loop.

    Without a `store`, what the bots learn is thrown away. `seed` overrides each server's own. `observer`
    sees each tick before the mind does. With `fail_fast`, what would end one server's session is raised.
    A stored `atlas` is used for every session, in place of the cache. `watch` gives each session a
    spectator, who sees a tick after its orders have left. `brains` names, for recordings, the user's classes
    that `make_brain` employs.
    """

    def __init__(
        self,
        bind: str = ANY_LOOPBACK_PORT,
        *,
        teams: Mapping[Team, TeamSettings] | None = None,
        seed: int | None = None,
        society: Society | None = None,
        store: Store | None = None,
        atlas: bytes | None = None,
        record: Path | None = None,
        keyring: Keyring | None = None,
        limits: Limits | None = None,
        journal: Journal = lambda note: None,
        observer: Callable[[Tick], None] = lambda tick: None,
        watch: Watch | None = None,
        make_brain: MakeBrain = Brain,
        brains: Mapping[Team, str] | None = None,
        fail_fast: bool = False,
        timer: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._teams = {Team.T: TeamSettings(), Team.CT: TeamSettings(), **(teams or {})}
        self._seed, self._journal, self._observer, self._watch = seed, journal, observer, watch
        self._make_brain, self._fail_fast, self._timer = make_brain, fail_fast, timer
        self._brains = {team.name: name for team, name in (brains or {}).items()}
        self._limits = limits or Limits()
        self._only_atlas = (Atlas.from_bytes(atlas), atlas) if atlas is not None else None
        self.timings = Timings()
        self.counts = Counter[str]()  # by the names in metrics.py
        self._archive = Archive(record, self._limits.recordings_mb * MB) if record else None
        self._lobby = Lobby(Atlases(self._limits), self._send, self._open, self._refuse)
        self._sessions: dict[bytes, _Session] = {}
        self._second, self._joins = 0, 0
        self._ended = False  # a session has, and its mind is yet to be collected
        self._listener = Listener(bind, keyring)
        try:
            self._saver = Saver(store) if store else None
        except BaseException:
            self._listener.close()
            raise
        self.society = self._saver.society if self._saver else society or Society.shipped()
        self.address = self._listener.address
        self.wake_on = self._listener.wake_on

    @property
    def servers(self) -> int:
        return len(self._sessions) + len(self._lobby.waiting)

    def poll(self, timeout: float) -> int:
        """Waits up to `timeout` seconds for messages and handles them. Returns how many ticks it answered."""
        if (
            self._ended and gc.get_freeze_count()
        ):  # under `serve`, where it is quick and seldom runs by itself
            self._ended = False
            gc.collect()
        answered = self.timings.count
        now = time.monotonic()
        waits = [session.due - now for session in self._sessions.values() if session.tick]
        if self._lobby.busy:
            waits.append(LOBBY_SECONDS)
        for peer, data in self._listener.receive(max(0, min([timeout, *waits])), BATCH):
            self._receive(peer, data)
        now = time.monotonic()
        for peer, session in list(self._sessions.items()):
            if session.tick and session.due <= now:
                self._answer(peer, session)
        if int(now) != self._second:
            self._second, self._joins = int(now), 0
            for peer, session in list(self._sessions.items()):
                if now - session.heard > self._limits.idle_seconds:
                    self._end(peer, "silence")
        self._lobby.advance()
        return self.timings.count - answered

    def close(self) -> None:
        for peer in list(self._sessions):
            self._end(peer, "the brain stops")
        self._lobby.close()
        self._listener.close()
        if self._saver:
            self._saver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self, peer: bytes, data: bytes) -> None:
        began = self._timer()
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
            session.spent += self._timer() - began if isinstance(message, Tick) else 0
            self._continue(peer, session, message, data)
            return
        try:
            self._approach(peer, message)
        except OSError as error:
            self._lobby.leave(peer)
            self._refuse(peer, message.epoch, f"the brain cannot use its folder: {error.strerror}")

    def _continue(self, peer: bytes, session: _Session, message: wire.FromBridge, data: bytes) -> None:
        match message:
            case Tick():
                merged = merge(session.tick, message) if session.tick and not session.hello.lockstep else None
                if session.tick and not merged:
                    self._answer(peer, session)
                session.tick = merged or message
                if merged:
                    self.counts["ticks_merged"] += 1
            case wire.Truth() if self._archive:
                self._archive.write(peer, Kind.TRUTH, data)
            case Hello():
                self._send(peer, wire.Welcome(message.epoch))
            case wire.Goodbye():
                if session.tick:
                    self._answer(peer, session)
                self._end(peer, "goodbye")

    def _approach(self, peer: bytes, message: wire.FromBridge) -> None:
        """A message of no running session."""
        waiting = self._lobby.waiting.get(peer)
        match message:
            case Hello() if waiting and waiting[0] == message:
                self._lobby.remind(peer)
            case Hello() if self._joins < self._limits.joins_per_second:
                self._joins += 1
                self._end(peer, "map change")
                self._lobby.leave(peer)
                if self.servers >= self._limits.servers:
                    reason = f"the brain is full with {self.servers} servers (limits.servers)"
                    self._refuse(peer, message.epoch, reason)
                elif self._only_atlas:
                    self._open(peer, message, *self._only_atlas)
                elif not 0 < message.map_bytes <= wire.MAX_MAP_BYTES:
                    reason = f"the map is empty or over the limit of {wire.MAX_MAP_BYTES // MB} MB"
                    self._refuse(peer, message.epoch, reason)
                else:
                    self._lobby.enter(peer, message)
            case wire.MapChunk():
                self._lobby.receive(peer, message)
            case wire.Goodbye() if waiting and waiting[0].epoch == message.epoch:
                self._lobby.leave(peer)
            case Tick(seq=0) if self._saver and (failure := self._saver.failure):  # a health check
                self._send(peer, wire.Refusal(message.epoch, failure[:REASON_CHARACTERS]))
            case Tick():
                self._send(peer, wire.Rejoin(message.epoch))

    def _open(self, peer: bytes, hello: Hello, atlas: Atlas, stored: bytes) -> None:
        seed = hello.seed if self._seed is None else self._seed
        start = self.society.to_bytes() if self._archive else b""
        journal: Journal = partial(self._note, peer)
        spectator = self._watch(hello, atlas, self.society, journal) if self._watch else None
        journal = spectator.journal if spectator else journal
        try:
            brain = self._make_brain(atlas, self._teams, self.society, seed, journal)
        except Exception as error:
            if spectator:
                spectator.end()
            self._fault("mind failed", error, server=peer.hex(), map=hello.map)
            self._refuse(peer, hello.epoch, f"the brain cannot play this map: {error}")
            return
        self._sessions[peer] = _Session(hello, brain, spectator, time.monotonic())
        log.info("server joined", server=peer.hex(), map=hello.map, seed=seed)
        if self._archive:
            settings = {team.name: chosen.model_dump_json() for team, chosen in self._teams.items()}
            header = Header(hello, seed, settings, start, stored, brains=self._brains)
            self._archive.start(peer, header, self.society)
        self._send(peer, wire.Welcome(hello.epoch))

    def _answer(self, peer: bytes, session: _Session) -> None:
        tick, session.tick = session.tick, None
        if not tick or peer not in self._sessions:
            return
        self._observer(tick)
        if self._archive:  # before thinking, so that a recording ends with the tick that caused a fault
            self._archive.write_tick(peer, tick)
        began = self._timer()
        try:
            orders = session.brain.think(tick)
            orders.epoch, orders.seq = tick.epoch, tick.seq
            data = encode(orders)
        except Exception as error:
            self._fault("mind failed", error, server=peer.hex(), map=session.hello.map)
            # Its state can no longer be trusted. The server says Hello again and gets a fresh mind.
            self._end(peer, "fault")
            self._send(peer, wire.Rejoin(tick.epoch))
            return
        self._listener.send(peer, data)
        self.timings.add(session.spent + self._timer() - began)
        session.spent = 0.0
        if not session.hello.lockstep:
            session.due = time.monotonic() + 1 / self._limits.ticks_per_second
        if self._archive:
            self._archive.write(peer, Kind.ORDERS, data)
        if tick.events and any(ends_round(event) for event in tick.events):
            self.counts["rounds"] += 1
            if self._saver:
                self._saver.save_round()
        if session.spectator:
            try:
                session.spectator.follow(tick, orders, session.brain.minds)
            except Exception as error:  # The game goes on without its picture.
                self._fault("radar failed", error, server=peer.hex())

    def _note(self, peer: bytes, note: Note) -> None:
        """A mind contains one bot's exception by itself, and reports it as a note."""
        match note.event:
            case BotFault(slot, error):
                self._fault("bot failed", error, server=peer.hex(), slot=slot)
                return
            case Negotiation(bots=bots, lied=lied, caught_lying=caught) if len(bots) > 1:
                self.counts.update(negotiations=1, lies=len(lied), lies_caught=len(caught))
        self._journal(note)

    def _fault(self, event: str, error: Exception, **where: object) -> None:
        if self._fail_fast:
            raise error
        self.counts["faults"] += 1
        log.error(event, **where, exc_info=error)

    def _end(self, peer: bytes, reason: str) -> None:
        if not (session := self._sessions.pop(peer, None)):
            return
        log.info("server left", server=peer.hex(), map=session.hello.map, reason=reason)
        if session.spectator:
            session.spectator.end()
        if self._archive:
            self._archive.stop(peer)
        self._ended = True

    def _refuse(self, peer: bytes, epoch: int, reason: str) -> None:
        reason = reason[:REASON_CHARACTERS]
        self._send(peer, wire.Refusal(epoch, reason))
        if self._fail_fast:
            raise CobotError(reason)
        self.counts["refusals"] += 1
        log.warning("server refused", server=peer.hex(), reason=reason)

    def _send(self, peer: bytes, message: wire.FromBrain) -> None:
        self._listener.send(peer, encode(message))
