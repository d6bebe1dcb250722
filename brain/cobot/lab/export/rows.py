"""The tables' columns. Times are game seconds, sides are `T` and `CT`, and None is unknown."""

from typing import NamedTuple


class RoundRow(NamedTuple):
    recording: str
    map: str
    round: int
    start: float | None
    seconds: float | None
    winner: str | None
    outcome: str
    planted: bool
    t_alive: int
    ct_alive: int
    t_contestant: str | None
    ct_contestant: str | None
    seed: int


class KillRow(NamedTuple):
    recording: str
    round: int
    time: float
    killer: str | None
    killer_team: str | None
    victim: str | None
    victim_team: str | None
    weapon: str | None
    headshot: bool
    killer_contestant: str | None
    victim_contestant: str | None


class EncounterRow(NamedTuple):
    recording: str
    team: str
    encounter: int
    round: int
    time: float
    place: str
    bots: int
    enemies: int
    far: bool
    seconds: float | None = None
    kills: int | None = None
    losses: int | None = None
    outcome: str | None = None
    liars: int | None = None
    contestant: str = ""


class RoleRow(NamedTuple):
    recording: str
    team: str
    encounter: int
    bot: str
    reach: str
    role: str | None
    outcome: str | None
    agreed: str | None = None
    lied: bool | None = None
    caught: bool | None = None
    excluded: bool | None = None
    trust: float | None = None
    no_role: str | None = None
    contestant: str = ""


class NegotiationRow(NamedTuple):
    recording: str
    team: str
    negotiation: int
    round: int
    bot: str
    personality: str
    favourite: int | None
    chosen: int
    honest_choice: int | None
    play: str
    role: str | None
    lied: bool
    caught: bool
    excluded: bool
    died: bool | None
    moment: str
    honest_role: str | None
    gained: bool
    trust: float | None
    favourite_play: str | None
    favourite_role: str | None
    honest_play: str | None
    contestant: str


Row = RoundRow | KillRow | EncounterRow | RoleRow | NegotiationRow
TABLES: dict[type[Row], str] = {
    RoundRow: "rounds",
    KillRow: "kills",
    EncounterRow: "encounters",
    RoleRow: "roles",
    NegotiationRow: "negotiations",
}
