"""Follows the server's messages as the game's client does, keeping only what aiming needs."""

import math
import struct
from collections.abc import Callable
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from cobot.lab.aiming.demos import deltas
from cobot.lab.aiming.demos.frames import EventFrame, NetworkFrame, UnreadableError
from cobot.lab.aiming.demos.packets import SKIPPED, Packet, skip
from cobot.wire.messages import MAX_PLAYERS, Item, PlayerKind, Team
from cobot.world.compiled import Array
from cobot.world.rules import GUNS


class Column(IntEnum):
    """Of a player's row, after deltas.PRESENT."""

    X = 1
    Y = 2
    Z = 3
    PITCH = 4
    YAW = 5
    DUCKING = 6
    WEAPON_MODEL = 7


COLUMNS = len(Column) + 1
DEAD, SPECTATING, CARRIED, IN_HAND, CLIPS = range(5)
"""Of the recording player's own state. From CLIPS on are the rounds in each weapon, by its number."""
_POSE_FIELDS = b"origin[0]", b"origin[1]", b"origin[2]", b"angles[0]", b"angles[1]"
_KEPT = {
    b"entity_state_player_t": [b"(present)", *_POSE_FIELDS, b"usehull", b"weaponmodel"],
    b"clientdata_t": [b"deadflag", b"iuser1", b"weapons", b"m_iId"],
    b"weapon_data_t": [b"m_iClip"],
    b"entity_state_t": [],
    b"custom_entity_state_t": [],
    b"event_t": [b"iparam1", b"iparam2"],
}
"""The tables that we need, and the fields of each that we keep, in the order of their columns."""
_FIRST_GAME_MESSAGE, _LENGTH_FOLLOWS = 64, 255
_SOUND, _MODEL, _EVENT = 0, 2, 5  # kinds of resource
_GUN_EVENTS = {gun.name.lower(): gun for gun in GUNS} | {
    "mp5n": Item.MP5NAVY,
    "elite_left": Item.ELITE,
    "elite_right": Item.ELITE,
}
_WEAPON_MODELS = {f"p_{item.name.lower()}": item for item in Item} | {"p_mp5": Item.MP5NAVY}
_WEAPON_NUMBERS = {int(item): item for item in Item}
_HIT_SOUNDS = ("bhit_", "headshot")
_TEAMS = {b"TERRORIST": Team.T, b"CT": Team.CT}
_MODEL_TEAMS = {
    **dict.fromkeys((b"terror", b"leet", b"arctic", b"guerilla", b"militia"), Team.T),
    **dict.fromkeys((b"urban", b"gsg9", b"sas", b"gign", b"spetsnaz", b"vip"), Team.CT),
}


class Shot(NamedTuple):
    slot: int
    gun: Item
    arguments: tuple[float, float] = (0, 0)  # of another player's; they hold his recoil


class Hurt(NamedTuple):
    """A player cried out at a bullet. The demo does not say whose it was."""

    slot: int


class Kill(NamedTuple):
    slot: int
    victim: int


class ViewSet(NamedTuple):
    """The server turned the recording player's view, as at a spawn."""


News = Shot | Hurt | Kill | ViewSet


class Client:
    def __init__(self) -> None:
        self.own_slot = 0
        self.names: dict[int, str] = {}
        self.kinds: dict[int, PlayerKind] = {}
        self._teams: dict[int, Team] = {}
        self._weapon_models: dict[int, Item] = {}  # by Column.WEAPON_MODEL
        self.time = 0.0  # the server's, at its last packet
        self.players = np.zeros((1, COLUMNS))  # by slot; a new array for each packet that changes them
        self._own = np.zeros(CLIPS + 64)
        self._baselines = self.players
        self._has_templates = False
        self._tables: dict[bytes, Array] = {}
        self._game_messages: dict[int, tuple[bytes, int]] = {}  # the name and size of each
        self._guns: dict[int, Item] = {}  # by the number of its event
        self._hit_sounds: set[int] = set()
        # Changes are given against an earlier packet, named by the low byte of its number.
        self._sequence = 0
        self._earlier_players: dict[int, Array] = {}
        self._earlier_own: dict[int, Array] = {}
        self._news: list[News] = []
        self._readers: dict[int, Callable[[Packet], None]] = {
            3: self._events,
            6: self._sound,
            7: self._time,
            10: self._set_view,
            11: self._server_info,
            13: self._player_info,
            14: self._table,
            15: self._own_state,
            21: self._reliable_event,
            22: self._read_baselines,
            39: self._declare_game_message,
            40: lambda packet: self._entities(packet, whole=True),
            41: lambda packet: self._entities(packet, whole=False),
            43: self._resources,
            50: self._hltv,
        }

    @property
    def playing(self) -> bool:
        """Whether the recording player is alive. His health does not tell: a spectator has some."""
        return bool(self._own[CARRIED] and not self._own[DEAD] and not self._own[SPECTATING])

    def may_be_enemies(self, one: int, other: int) -> bool:
        team = self._teams.get(one, Team.NONE)
        return one != other and (team == Team.NONE or team != self._teams.get(other))

    def in_hand(self, slot: int) -> Item:
        if slot == self.own_slot:
            return _WEAPON_NUMBERS.get(int(self._own[IN_HAND]), Item.NONE)
        return self._weapon_models.get(int(self.players[slot, Column.WEAPON_MODEL]), Item.NONE)

    def arsenal(self, slot: int) -> tuple[int, int]:
        """As Duel.weapons and Duel.loaded."""
        if slot == self.own_slot:
            carried, clips = int(self._own[CARRIED]) & 0xFFFFFFFF, self._own[CLIPS:].tolist()
            return carried, carried & sum(1 << gun for gun in GUNS if clips[gun] > 0)
        held = self.in_hand(slot)
        pistol = held if held in GUNS and not GUNS[held].primary else Item.USP
        guns = 1 << pistol | (1 << held if held in GUNS else 0)
        return guns | 1 << Item.KNIFE, guns

    def read(self, frame: NetworkFrame | EventFrame) -> list[News]:
        if isinstance(frame, EventFrame):
            own_shot = frame.entity == self.own_slot and frame.event in self._guns
            return [Shot(self.own_slot, self._guns[frame.event])] if own_shot else []
        self._sequence, self._news = frame.sequence & 255, []
        packet, end = Packet(frame.messages), 8 * len(frame.messages) - 8
        while packet.at <= end:
            number = packet.take(1)[0]
            if number in self._readers:
                self._readers[number](packet)
            elif number in SKIPPED:
                skip(packet, SKIPPED[number])
            elif number in self._game_messages:
                name, size = self._game_messages[number]
                self._game_message(name, packet.take(packet.bits(8) if size == _LENGTH_FOLLOWS else size))
            else:
                raise UnreadableError(f"is damaged: it has an unknown message, {number}")
        return self._news

    def _table_of(self, name: bytes) -> Array:
        if name not in self._tables:
            raise UnreadableError(f"is damaged: it lacks the table {name.decode()}")
        return self._tables[name]

    def _hltv(self, _: Packet) -> None:
        raise UnreadableError("was recorded by HLTV, and we read only a player's own demos")

    def _time(self, packet: Packet) -> None:
        (self.time,) = struct.unpack("<f", packet.take(4))
        if not math.isfinite(self.time):
            raise UnreadableError("is damaged: the server's time is not a number")

    def _set_view(self, packet: Packet) -> None:
        packet.take(6)
        self._news.append(ViewSet())

    def _server_info(self, packet: Packet) -> None:
        slots, own_index = packet.take(31)[28:30]
        if not own_index < slots <= MAX_PLAYERS:
            raise UnreadableError(f"is damaged: its player is number {own_index + 1} of {slots}")
        skip(packet, (Packet.string,) * 4)  # the game, the server's name, the map and the map cycle
        if packet.bits(8):
            packet.take(21)
        self.own_slot = own_index + 1
        self.players, self._baselines = np.zeros((2, slots + 1, COLUMNS))
        for of_the_last_map in self._earlier_players, self._guns, self._weapon_models, self._hit_sounds:
            of_the_last_map.clear()

    def _player_info(self, packet: Packet) -> None:
        slot, words = packet.take(5)[0] + 1, packet.string().split(b"\\")
        packet.take(16)
        info = dict(zip(words[1::2], words[2::2], strict=False))
        self.names[slot] = info.get(b"name", b"")[:32].decode(errors="replace")
        self.kinds[slot] = PlayerKind.OTHER_BOT if info.get(b"*bot") == b"1" else PlayerKind.HUMAN
        if (model := info.get(b"model")) in _MODEL_TEAMS:  # A demo begun mid-round is not told the teams.
            self._teams[slot] = _MODEL_TEAMS[model]

    def _declare_game_message(self, packet: Packet) -> None:
        (number, size), name = packet.take(2), packet.take(16).partition(b"\0")[0]
        if number >= _FIRST_GAME_MESSAGE:
            self._game_messages[number] = name, size

    def _game_message(self, name: bytes, body: bytes) -> None:
        if name == b"DeathMsg" and len(body) >= 2:
            self._news.append(Kill(body[0], body[1]))
        elif name == b"TeamInfo" and body:
            self._teams[body[0]] = _TEAMS.get(body[1:].partition(b"\0")[0], Team.NONE)

    def _table(self, packet: Packet) -> None:
        name, count = packet.string(), packet.bits(16)
        if count > deltas.MAX_FIELDS:
            raise UnreadableError(f"is damaged: a table has {count} fields")
        table = np.array([_field(packet, _KEPT.get(name, [])) for _ in range(count)], float).reshape(-1, 4)
        if name in _KEPT:
            self._tables[name] = table

    def _resources(self, packet: Packet) -> None:
        for _ in range(packet.bits(12)):
            kind, path, number = packet.bits(4), packet.string(), packet.bits(12)
            packet.bits(24)  # its size
            packet.bits(128 if packet.bits(3) & 4 else 0)  # a player's own file has a hash
            packet.bits_if_flagged(256)
            name = PurePosixPath(path.decode("latin-1")).stem
            if kind == _EVENT and name in _GUN_EVENTS:
                self._guns[number] = _GUN_EVENTS[name]
            elif kind == _MODEL and name in _WEAPON_MODELS:
                self._weapon_models[number] = _WEAPON_MODELS[name]
            elif kind == _SOUND and name.startswith(_HIT_SOUNDS):
                self._hit_sounds.add(number)
        if packet.bits(1):  # the files that the server will check
            while packet.bits(1):
                packet.bits(5 if packet.bits(1) else 10)

    def _read_baselines(self, packet: Packet) -> None:
        """The state that each entity starts from when it enters a packet."""
        while (number := packet.bits(11)) != 2047:
            slot = number if number < len(self._baselines) else 0
            usual = b"entity_state_player_t" if slot else b"entity_state_t"
            packet.delta(
                self._table_of(usual if packet.bits(2) & 1 else b"custom_entity_state_t"),
                self._baselines[slot],
            )
        packet.bits(5)
        templates = packet.bits(6)  # shared baselines, which players never use
        for _ in range(templates):
            packet.delta(self._table_of(b"entity_state_t"), self._baselines[0])
        self._has_templates = templates > 0

    def _entities(self, packet: Packet, whole: bool) -> None:
        packet.take(2)
        before = None if whole else self._earlier_players.get(packet.take(1)[0])
        players = np.zeros_like(self.players) if before is None else before.copy()
        tables = (
            self._table_of(b"entity_state_player_t"),
            self._table_of(b"custom_entity_state_t"),
            self._table_of(b"entity_state_t"),
        )
        packet.move_to(
            deltas.read_entities(
                packet.data, packet.at, whole, self._has_templates, tables, self._baselines, players
            )
        )
        if whole or before is not None:  # Otherwise it changes a packet from before the recording began.
            self.players = self._earlier_players[self._sequence] = players

    def _own_state(self, packet: Packet) -> None:
        before = self._earlier_own.get(packet.bits(8)) if packet.bits(1) else None
        own = np.zeros_like(self._own) if before is None else before.copy()
        packet.delta(self._table_of(b"clientdata_t"), own)
        while (weapon := packet.bits_if_flagged(6)) is not None:
            packet.delta(self._table_of(b"weapon_data_t"), own[CLIPS + weapon :])
        self._own = self._earlier_own[self._sequence] = own

    def _events(self, packet: Packet) -> None:
        for _ in range(packet.bits(5)):
            event, place = packet.bits(10), packet.bits_if_flagged(11)
            if place is not None:
                arguments = np.zeros(2)
                if packet.bits(1):
                    packet.delta(self._table_of(b"event_t"), arguments)
                slots = (
                    np.flatnonzero(self.players[1:, deltas.PRESENT]) + 1
                )  # Players come first in the list.
                if event in self._guns and place < len(slots) and slots[place] != self.own_slot:
                    slot, gun = int(slots[place]), self._guns[event]
                    # Many servers have weapon models of their own, which only a shot identifies.
                    self._weapon_models.setdefault(int(self.players[slot, Column.WEAPON_MODEL]), gun)
                    self._news.append(Shot(slot, gun, (float(arguments[0]), float(arguments[1]))))
            packet.bits_if_flagged(16)  # a delay

    def _reliable_event(self, packet: Packet) -> None:
        packet.bits(10)
        packet.delta(self._table_of(b"event_t"), np.zeros(2))
        packet.bits_if_flagged(16)

    def _sound(self, packet: Packet) -> None:
        flags = packet.bits(9)
        packet.bits(8 * (flags & 3).bit_count() + 3)  # volume and reach, if given, and the channel
        entity, sound = packet.bits(11), packet.bits(16 if flags & 4 else 8)
        for _ in range(packet.bits(3).bit_count()):  # each coordinate that is not 0
            whole, fraction = packet.bits(1), packet.bits(1)
            packet.bits((whole | fraction) + 12 * whole + 3 * fraction)
        packet.bits(8 if flags & 8 else 0)  # pitch
        if sound in self._hit_sounds:
            self._news.append(Hurt(entity))


def _field(packet: Packet, kept: list[bytes]) -> tuple[int, int, float, int]:
    """One row of a table, which is itself sent as a delta."""
    mask = packet.bits(8 * packet.bits(3))
    kind = packet.bits(32 * (mask & 1))
    name = packet.string() if mask & 2 else b""
    _, _, width, multiplier, _ = (
        packet.bits(bits * (mask >> place & 1)) for place, bits in enumerate((16, 8, 8, 32, 32), 2)
    )
    if width > 32:
        raise UnreadableError(f"is damaged: a field has {width} bits")
    width = 8 if kind & deltas.SHORT_TIME else width
    return kind, width, multiplier / 4000 or 1.0, kept.index(name) if name in kept else deltas.UNUSED
