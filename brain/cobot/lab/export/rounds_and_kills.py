"""The `rounds` and `kills` tables, from the events that the game shows every player."""

from collections.abc import Iterator

from cobot.lab.export.rows import KillRow, RoundRow
from cobot.wire.messages import Event, EventKind, Item, Player, PlayerKind, Team, Tick
from cobot.wire.recording import Header
from cobot.world.rules import ends_round

_WEAPONS = {int(item): item.name.lower() for item in Item if item}
_SIDES = {int(team): team.name for team in Team if team}


def contestant(header: Header, team: Team, kind: PlayerKind = PlayerKind.COBOT) -> str:
    """As `cobot match` was told it. Of any other recording, only the kind of player is known."""
    if team.name in header.contestants:
        return header.contestants[team.name]
    brain = (header.brains or {}).get(team.name)
    return f"cobot:brain={brain}" if brain and kind == PlayerKind.COBOT else kind.name.lower()


class RoundAndKillRows:
    def __init__(self, recording: str, header: Header) -> None:
        self.players: dict[int, Player] = {}
        self._recording, self._header = recording, header
        self._present: list[Player] = []
        self._start: float | None = None
        self._planted = False

    def rows(self, tick: Tick) -> Iterator[KillRow | RoundRow]:
        # Someone who has just left may still be named in this tick's events.
        if tick.players is not None:
            self.players |= {player.slot: player for player in tick.players}
            self._present = tick.players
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
        return KillRow(
            self._recording,
            round_number,
            time,
            *killer,
            *victim,
            weapon,
            headshot,
            *map(self._contestant, (event.actor, event.target)),
        )

    def _who(self, slot: int) -> tuple[str | None, str | None]:
        player = self.players.get(slot) if slot else None
        return (player.name, _SIDES.get(player.team)) if player else (None, None)

    def _contestant(self, slot: int) -> str | None:
        player = self.players.get(slot) if slot else None
        return contestant(self._header, player.team, player.kind) if player else None

    def _contestants(self, team: Team) -> str | None:
        found = {contestant(self._header, team, each.kind) for each in self._present if each.team == team}
        return "+".join(sorted(found)) or None

    def _round(self, event: Event, tick: Tick) -> RoundRow:
        living = [player.team for slot, player in self.players.items() if slot and tick.alive >> slot - 1 & 1]
        return RoundRow(
            self._recording,
            self._header.hello.map,
            tick.game.round,
            start=None if self._start is None else round(self._start, 2),
            seconds=None if self._start is None else round(event.time - self._start, 2),
            winner=_SIDES.get(event.value),
            outcome=event.text,
            planted=self._planted,
            t_alive=living.count(Team.T),
            ct_alive=living.count(Team.CT),
            t_contestant=self._contestants(Team.T),
            ct_contestant=self._contestants(Team.CT),
            seed=self._header.hello.seed,
        )
