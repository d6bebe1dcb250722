"""The `rounds` and `kills` tables, from the events that the game shows every player."""

from collections.abc import Iterator

from cobot.lab.export.rows import KillRow, RoundRow
from cobot.wire.messages import Event, EventKind, Item, Player, Team, Tick
from cobot.world.rules import ends_round

_WEAPONS = {int(item): item.name.lower() for item in Item if item}
_SIDES = {int(team): team.name for team in Team if team}


class RoundAndKillRows:
    def __init__(self, recording: str, map_name: str) -> None:
        self.players: dict[int, Player] = {}
        self._recording, self._map = recording, map_name
        self._start: float | None = None
        self._planted = False

    def rows(self, tick: Tick) -> Iterator[KillRow | RoundRow]:
        # Someone who has just left may still be named in this tick's events.
        self.players |= {player.slot: player for player in tick.players or ()}
        for event in tick.events:
            if event.kind == EventKind.KILL:
                yield self._kill(event, tick.game.round)
            elif ends_round(event):
                yield self._round(event, tick)
            elif event.kind == EventKind.ROUND_START:
                self._start, self._planted = None, False
            elif event.kind == EventKind.ROUND_LIVE:
                self._start = event.time
            elif event.kind == EventKind.BOMB_PLANTED:
                self._planted = True
        self._planted |= tick.game.bomb_planted

    def _kill(self, event: Event, round_number: int) -> KillRow:
        killer, victim, weapon = self._who(event.actor), self._who(event.target), _WEAPONS.get(event.value)
        time, headshot = round(event.time, 2), event.text == "headshot"
        return KillRow(self._recording, round_number, time, *killer, *victim, weapon, headshot)

    def _who(self, slot: int) -> tuple[str | None, str | None]:
        player = self.players.get(slot) if slot else None
        return (player.name, _SIDES.get(player.team)) if player else (None, None)

    def _round(self, event: Event, tick: Tick) -> RoundRow:
        living = [player.team for slot, player in self.players.items() if slot and tick.alive >> slot - 1 & 1]
        return RoundRow(
            self._recording,
            self._map,
            tick.game.round,
            start=None if self._start is None else round(self._start, 2),
            seconds=None if self._start is None else round(event.time - self._start, 2),
            winner=_SIDES.get(event.value),
            outcome=event.text,
            planted=self._planted,
            t_alive=living.count(Team.T),
            ct_alive=living.count(Team.CT),
        )
