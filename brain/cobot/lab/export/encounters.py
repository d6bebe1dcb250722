"""Encounters, from the notes of a brain that thinks a recording through again.

A recording holds orders, not the lists and votes behind them. Those are given only if the brain repeats
all the recorded orders, since otherwise they would be of a negotiation that never took place.
"""

import pickle
from collections.abc import Iterator, Mapping
from itertools import chain
from statistics import fmean
from typing import IO, Any

from cobot.lab.export.rows import EncounterRow, RoleRow
from cobot.mind.events import Note
from cobot.wire.messages import Orders, Player, Role, Team

_UNTOLD: dict[str, Any] = dict.fromkeys(RoleRow._field_defaults)


class Minutes:
    """Holds one recording's rows back, since its last tick may yet show that the brain was another."""

    def __init__(self, recording: str, spool: IO[bytes], *, faithful: bool) -> None:
        """Past rounds wait in `spool`, a private and empty file."""
        self.notes: list[Note] = []  # this tick's
        self.faithful = faithful
        self._recording = recording
        self._spool, self._spooled = spool, 0
        self._round = 0
        self._ordered: dict[int, Role] = {}  # by slot
        self._rows: dict[tuple[Team, int], tuple[EncounterRow, list[RoleRow]]] = {}

    def follow(
        self, number: int, players: Mapping[int, Player], ours: Orders, recorded: Orders | None
    ) -> None:
        """Takes in one tick of the round with this number."""
        if recorded:
            self.faithful = self.faithful and _gist(ours) == _gist(recorded)
            self._ordered.update((order.slot, order.role) for order in recorded.orders)
        for note in self.notes:
            if note.kind == "negotiation":
                self._begin(note, number, players)
            elif note.kind == "outcome" and (note.team, note.data["encounter"]) in self._rows:
                self._end(note)
        self.notes.clear()
        if number != self._round:
            self._round = number
            # Only the round that has just ended may still have an encounter to close.
            for key in [key for key, (row, _) in self._rows.items() if not 0 <= number - row.round <= 1]:
                pickle.dump(self._rows.pop(key), self._spool)
                self._spooled += 1

    def rows(self) -> Iterator[EncounterRow | RoleRow]:
        self._spool.seek(0)
        spooled = (pickle.load(self._spool) for _ in range(self._spooled))
        for encounter, roles in chain(spooled, self._rows.values()):
            yield encounter if self.faithful else encounter._replace(liars=None)
            yield from (role if self.faithful else role._replace(**_UNTOLD) for role in roles)

    def _begin(self, note: Note, number: int, players: Mapping[int, Player]) -> None:
        data = note.data
        key = self._recording, note.team.name, int(data["encounter"])
        slots = {player.identity: slot for slot, player in players.items() if player.team == note.team}
        roles = []
        for seat, name in enumerate(data["bots"]):
            ordered = self._ordered.get(slots.get(name, 0))
            role = ordered.name.lower() if ordered else None
            roles.append(RoleRow(*key, name, data["weapons"][seat], role, None, **_debated(data, seat)))
        row = EncounterRow(
            *key,
            round=number,
            time=round(note.time, 2),
            place=data["place"],
            bots=len(roles),
            enemies=data["enemies"],
            far=bool(data["far"]),
            liars=len(data.get("lied", ())),
        )
        self._rows[note.team, data["encounter"]] = row, roles

    def _end(self, note: Note) -> None:
        data = note.data
        encounter, roles = self._rows[note.team, data["encounter"]]
        self._rows[note.team, data["encounter"]] = (
            encounter._replace(
                seconds=round(data["seconds"], 2),
                kills=data["kills"],
                losses=data["losses"],
                outcome=data["group"],
            ),
            [role._replace(outcome=own) for role, own in zip(roles, data["own"], strict=True)],
        )


def _debated(data: dict[str, Any], seat: int) -> dict[str, Any]:
    trust = [row[seat] for judge, row in enumerate(data.get("trust", ())) if judge != seat]
    return {
        "agreed": data["roles"][seat],
        **{key: data["bots"][seat] in data.get(key, ()) for key in ("lied", "caught", "excluded")},
        "trust": round(fmean(trust), 3) if trust else None,
    }


def _gist(orders: Orders) -> list[tuple[object, ...]]:
    """Without the floats, whose last digits depend on the processor."""
    return [(it.slot, it.role, it.pace, it.buy, it.path and len(it.path.waypoints)) for it in orders.orders]
