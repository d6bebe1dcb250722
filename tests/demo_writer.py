"""Writes small GoldSrc demos of made-up games, with none of the reader's code."""

import math
import struct
from dataclasses import dataclass

import numpy as np

from cobot.wire.messages import Item

BYTE, FLOAT, INTEGER, ANGLE, STRING, SIGNED = 1, 4, 8, 16, 128, 1 << 31
ORIGIN = [(f"origin[{axis}]", FLOAT | SIGNED, 18, 32) for axis in range(3)]
TABLES = {
    "entity_state_player_t": [
        ("frame", FLOAT, 8, 1),
        ("angles[0]", ANGLE, 16, 1),
        ("angles[1]", ANGLE, 16, 1),
        *ORIGIN,
        ("weaponmodel", INTEGER, 10, 1),
        ("solid", INTEGER, 3, 1),
        ("usehull", INTEGER, 1, 1),
    ],
    "entity_state_t": [*ORIGIN, ("skin", INTEGER, 9, 1)],
    "custom_entity_state_t": [("scale", FLOAT, 7, 1)],
    "clientdata_t": [
        ("physinfo", STRING, 1, 1),
        ("weapons", INTEGER, 32, 1),
        ("m_iId", INTEGER, 5, 1),
        ("deadflag", INTEGER, 3, 1),
        ("iuser1", INTEGER, 3, 1),
    ],
    "weapon_data_t": [("m_iClip", INTEGER | SIGNED, 10, 1)],
    "event_t": [("iparam1", INTEGER | SIGNED, 18, 1), ("iparam2", INTEGER | SIGNED, 18, 1)],
}
AK_EVENT, AK_MODEL, HIT_SOUND, DEATH_MESSAGE = 7, 40, 30, 83
RESOURCES = [
    (5, "events/ak47.sc", AK_EVENT),
    (2, "models/p_ak47.mdl", AK_MODEL),
    (0, "player/bhit_flesh-1.wav", HIT_SOUND),
]
CARRIED = 1 << Item.AK47 | 1 << Item.GLOCK18 | 1 << Item.KNIFE
FRAME_SECONDS, INTERPOLATION = 0.02, 0.1
NAMES = {1: "Alice", 2: "Bob", 3: "Carol"}


class Bits:
    def __init__(self):
        self.value = self.count = 0

    def put(self, *values_and_widths):
        for value, width in zip(values_and_widths[::2], values_and_widths[1::2], strict=True):
            self.value |= (int(value) & (1 << width) - 1) << self.count
            self.count += width
        return self

    def text(self, text):
        return self.put(int.from_bytes(text.encode(), "little"), 8 * len(text.encode()) + 8)

    def delta(self, table, values):
        mask = sum(1 << index for index, (name, *_) in enumerate(TABLES[table]) if name in values)
        self.put(size := (mask.bit_length() + 7) // 8, 3, mask, 8 * size)
        for name, kind, width, multiplier in TABLES[table]:
            if (value := values.get(name)) is None:
                continue
            if kind & STRING:
                self.text(value)
            elif kind & ANGLE:
                self.put(round(value / 360 * (1 << width)), width)
            elif kind & SIGNED:
                self.put(value < 0, 1, round(abs(value) * multiplier), width - 1)
            else:
                self.put(round(value * multiplier), width)
        return self

    def message(self, number):
        return bytes([number]) + self.value.to_bytes((self.count + 7) // 8, "little")


@dataclass
class Player:
    x: float
    y: float
    yaw: float = 0.0
    pitch: float = 0.0
    ducking: bool = False

    @property
    def fields(self):
        where = {"origin[0]": self.x, "origin[1]": self.y, "origin[2]": 36}
        view = {"angles[0]": -self.pitch / 3, "angles[1]": self.yaw}
        return {**where, **view, "weaponmodel": AK_MODEL, "usehull": self.ducking}


def _sign_on(models, bots):
    yield (
        b"\x0b" + bytes(28) + b"\x08\x00\x01cstrike\0A server\0maps/a.bsp\0\0\0"
    )  # 8 slots; ours is the first
    for name, fields in TABLES.items():
        bits = Bits().text(name).put(len(fields), 16)
        for field, kind, width, multiplier in fields:
            bits.put(1, 3, 0b1110011, 8, kind, 32).text(field).put(width, 8, multiplier * 4000, 32, 4000, 32)
        yield bits.message(14)
    yield bytes([39, DEATH_MESSAGE, 255]) + b"DeathMsg".ljust(16, b"\0")
    for slot, name in NAMES.items():
        info = f"\\name\\{name}\\model\\{models[slot - 1]}\\*sid\\7656119800000000{slot}"
        yield bytes([13, slot - 1]) + bytes(4) + (info + "\\*bot\\1" * (slot in bots)).encode() + bytes(17)
    bits = Bits().put(len(RESOURCES), 12)
    for kind, path, number in RESOURCES:
        bits.put(kind, 4).text(path).put(number, 12, 1000, 24, 0, 4)
    yield bits.put(0, 1).message(43)
    bits = Bits().put(1, 11, 1, 2).delta("entity_state_player_t", {"solid": 3})
    yield bits.put(60, 11, 1, 2).delta("entity_state_t", {"skin": 5}).put(0xFFFF, 16, 0, 6).message(22)


class Demo:
    """The player in slot 1 records. By default he is a terrorist, and the other two are not."""

    def __init__(self, models=("leet", "gign", "sas"), bots=()):
        self.frames, self.number, self._sent = [], 0, {}
        self._network_frame(0, Player(0, 0), b"".join(_sign_on(models, bots)))

    @property
    def time(self):
        return self.number * FRAME_SECONDS

    def frame(self, players, shots=(), hurt=(), kill=None, more=b"", spectating=False, recoil=(0, 0)):
        """`players` are by slot, and `more` are messages to put first."""
        self.number += 1
        own = Bits().put(0, 1)
        own.delta(
            "clientdata_t",
            {"physinfo": "\\bj\\1", "weapons": CARRIED, "m_iId": Item.AK47, "iuser1": spectating},
        )
        own.put(1, 1, Item.AK47, 6).delta("weapon_data_t", {"m_iClip": 30}).put(0, 1)
        messages = [more, struct.pack("<Bf", 7, 100 + self.time), own.message(15), self._entities(players)]
        for slot in shots:
            if slot == 1:
                self._add(6, struct.pack("<iifii64x", 0, AK_EVENT, 0, 0, 1))
            else:
                bits = Bits().put(1, 5, AK_EVENT, 10, 1, 1, sorted(players).index(slot), 11, 1, 1)
                messages.append(bits.delta("event_t", {"iparam1": recoil[0] * 100}).put(0, 1).message(3))
        messages += [
            Bits().put(0, 9, 2, 3, slot, 11, HIT_SOUND, 8, 1, 3, 1, 2, 0, 1, 99, 12, 0, 0).message(6)
            for slot in hurt
        ]
        messages += [bytes([DEATH_MESSAGE, 8, *kill, 0]) + b"ak47\0"] if kill else []
        self._add(4, bytes(32))
        self._network_frame(1, players[1], b"".join(messages), recoil)
        self._add(9, struct.pack("<i", 3) + b"abc")

    def _entities(self, players):
        """Every 50th list is whole. The others hold only what changed."""
        whole = self.number % 50 == 1
        before, now = {} if whole else self._sent, {slot: player.fields for slot, player in players.items()}
        bits = Bits().put(len(now) + 2, 16, self.number - 1, 0 if whole else 8)
        for slot in sorted(before | now):
            changes = {
                name: it for name, it in now.get(slot, {}).items() if before.get(slot, {}).get(name) != it
            }
            if slot not in now:
                bits.put(1, 1, 1, 1, slot, 11)
            elif changes:
                bits.put(0, 1, 1, 1, slot, 11, 0, 1 + whole).delta("entity_state_player_t", changes)
        bits.put(0, 1, 1, 1, 60, 11, 0, 1 + whole).delta("entity_state_t", {"origin[1]": -7})  # a door
        bits.put(0, 1, 0, 1, 5, 6, 1, 1 + whole).delta("custom_entity_state_t", {"scale": 9})  # a beam
        self._sent = now
        return bits.put(0, 16).message(40 if whole else 41)

    def _network_frame(self, kind, own, messages, recoil=(0, 0)):
        state = bytearray(436)
        for offset, layout, values in (
            (4, "<3f", (own.x, own.y, 53)),
            (68, "<f", (100 + self.time,)),
            (132, "<2f", (own.pitch, own.yaw)),
            (164, "<2f", recoil),
            (236, "<h", (round(INTERPOLATION * 1000),)),
        ):
            struct.pack_into(layout, state, offset, *values)
        self._add(kind, state + struct.pack("<i24xi", self.number, len(messages)) + messages)

    def _add(self, kind, body):
        self.frames.append(struct.pack("<Bfi", kind, self.time, self.number) + body)

    def data(self, protocol=48, game=b"cstrike"):
        body = b"".join(self.frames) + struct.pack("<Bfi", 5, self.time, self.number)
        header = struct.pack("<8sii260s260sIi", b"HLDEMO", 5, protocol, b"a", game, 0, 544 + len(body))
        return header + body + struct.pack("<i", 2) + bytes(184)

    def save(self, path):
        path.write_bytes(self.data())
        return path


def duels(seed, fights=25, shooter=1, **options):
    """In each fight the shooter turns to the other in two strokes, and the second of two shots kills."""
    rng, demo, victim = np.random.default_rng(seed), Demo(**options), 3 - shooter
    for _ in range(fights):
        distance, turn = rng.uniform(300, 900), rng.choice([-1, 1]) * rng.uniform(25, 45)
        pitch = -math.degrees(math.atan2(4, distance))
        for frame in range(50):
            off = np.interp(frame, [10, 18, 22, 26], [turn, turn / 10, turn / 10, 0])
            players = {shooter: Player(0, 0, off, pitch), victim: Player(distance, 0, 90)}
            shots, kills = [shooter] * (frame in (32, 40)), frame == 41
            demo.frame(players, shots, [victim] * kills, (shooter, victim) if kills else None)
    return demo
