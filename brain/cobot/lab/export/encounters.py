"""The `encounters` and `roles` tables, from the journal of a brain that replays a recording.

A recording holds orders, not the lists and votes behind them. The negotiation's columns are filled only if
the replay reproduces every recorded order. Otherwise they would describe a negotiation that never took place.
"""

import pickle
from collections.abc import Iterator, Mapping
from itertools import chain
from statistics import fmean
from typing import IO, Any

from cobot.lab.export.rows import EncounterRow, RoleRow
from cobot.mind.events import EncounterEnded, Negotiation, Note
from cobot.wire.messages import Orders, Player, Role, Team

_NO_NEGOTIATION_COLUMNS: dict[str, Any] = dict.fromkeys(RoleRow._field_defaults)


class EncounterRows:
    """Keeps a recording's rows until its end, since even the last tick may fail to be reproduced."""

    def __init__(self, recording: str, spool: IO[bytes], *, reproduced: bool) -> None:
        """`spool` is an empty temporary file. Past rounds' rows go there, so that memory does not grow."""
        self.notes: list[Note] = []  # the journal's notes since the last call of `follow`
        self.reproduced = reproduced
        self._recording = recording
        self._spool, self._spooled = spool, 0
        self._round = 0
        self._ordered_roles: dict[int, Role] = {}  # by slot
        self._rows: dict[tuple[Team, int], tuple[EncounterRow, list[RoleRow]]] = {}

    def follow(
        self, round_number: int, players: Mapping[int, Player], replayed: Orders, recorded: Orders | None
    ) -> None:
        """Takes in one tick, with the orders that the replay gave and those in the recording."""
        if recorded:
            self.reproduced = self.reproduced and _comparable(replayed) == _comparable(recorded)
            self._ordered_roles.update((order.slot, order.role) for order in recorded.orders)
        for note in self.notes:
            match note.event:
                case Negotiation():
                    self._begin(note, note.event, round_number, players)
                case EncounterEnded(encounter) if (note.team, encounter) in self._rows:
                    self._end(note.team, note.event)
        self.notes.clear()
        if round_number != self._round:
            self._round = round_number
            # Only the round that has just ended may still have an encounter to close.
            for key in [
                key for key, (row, _) in self._rows.items() if not 0 <= round_number - row.round <= 1
            ]:
                pickle.dump(self._rows.pop(key), self._spool)
                self._spooled += 1

    def rows(self) -> Iterator[EncounterRow | RoleRow]:
        self._spool.seek(0)
        spooled = (pickle.load(self._spool) for _ in range(self._spooled))
        for encounter, roles in chain(spooled, self._rows.values()):
            yield encounter if self.reproduced else encounter._replace(liars=None)
            yield from (
                role if self.reproduced else role._replace(**_NO_NEGOTIATION_COLUMNS) for role in roles
            )

    def _begin(
        self, note: Note, event: Negotiation, round_number: int, players: Mapping[int, Player]
    ) -> None:
        key = self._recording, note.team.name, event.encounter
        slots = {player.identity: slot for slot, player in players.items() if player.team == note.team}
        roles = []
        for seat, name in enumerate(event.bots):
            ordered = self._ordered_roles.get(slots.get(name, 0))
            role = ordered.name.lower() if ordered else None
            reach = event.weapons[seat].name.lower()
            roles.append(RoleRow(*key, name, reach, role, None, **_negotiation_columns(event, seat)))
        row = EncounterRow(
            *key,
            round=round_number,
            time=round(note.time, 2),
            place=event.place,
            bots=len(roles),
            enemies=event.enemies,
            far=event.far,
            liars=len(event.lied),
        )
        self._rows[note.team, event.encounter] = row, roles

    def _end(self, team: Team, event: EncounterEnded) -> None:
        encounter, roles = self._rows[team, event.encounter]
        self._rows[team, event.encounter] = (
            encounter._replace(
                seconds=round(event.seconds, 2),
                kills=event.kills,
                losses=event.losses,
                outcome=None if event.group is None else event.group.name.lower(),
            ),
            [role._replace(outcome=own.name.lower()) for role, own in zip(roles, event.own, strict=True)],
        )


def _negotiation_columns(event: Negotiation, seat: int) -> dict[str, Any]:
    name, debate = event.bots[seat], event.debate
    trust = [row[seat] for judge, row in enumerate(debate.trust) if judge != seat] if debate else []
    return {
        "agreed": event.roles[seat].name.lower(),
        "lied": name in event.lied,
        "caught": debate is not None and name in debate.caught,
        "excluded": name in event.excluded,
        "trust": round(fmean(trust), 3) if trust else None,
    }


def _comparable(orders: Orders) -> list[tuple[object, ...]]:
    """The orders without their floats, whose last digits depend on the processor."""
    return [(it.slot, it.role, it.pace, it.buy, it.path and len(it.path.waypoints)) for it in orders.orders]
