"""Keeps score from the game's own log, which treats every kind of bot alike."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cobot.wire.messages import Team

_TEAMS = {"TERRORIST": Team.T, "CT": Team.CT}
_LOGGED = re.compile(r"\d\d/\d\d/\d{4} - \d\d:\d\d:\d\d: (.*)")
_PLAYER = r'"([^"]*)<(\d+)><[^<>]*><\w*>"'
_JOINED = re.compile(rf'{_PLAYER} joined team "(TERRORIST|CT)"')
_LEFT = re.compile(rf"(?:Kick: )?{_PLAYER} (?:disconnected|was kicked)")
_KILLED = re.compile(rf"{_PLAYER} killed {_PLAYER} with ")
_SUICIDE = re.compile(rf"{_PLAYER} committed suicide")
_RESTART = re.compile(r'World triggered "(?:Game_Commencing|Restart_Round_)')
_ROUND_END = re.compile(r'(?:World|Team "(TERRORIST|CT)") triggered "(\w+)" \(CT "\d+"\) \(T "\d+"\)')


class Round(NamedTuple):
    winner: Team
    """Team.NONE after a draw."""
    outcome: str
    """The game's round-end token, such as Target_Bombed."""


@dataclass
class Score:
    name: str
    team: Team
    kills: int = 0
    deaths: int = 0
    team_kills: int = 0


@dataclass
class Scoreboard:
    """The score since the game last restarted."""

    players: dict[int, Score] = field(default_factory=dict)
    """By user id."""
    rounds: list[Round] = field(default_factory=list)
    keep_through_restarts: bool = False
    free_for_all: bool = False
    """Whether every other player is an enemy."""

    def read(self, console: Iterable[str]) -> None:
        for line in console:
            if logged := _LOGGED.search(line):
                self._note(logged[1])

    def head_count(self, team: Team) -> int:
        return sum(player.team == team for player in self.players.values())

    def _note(self, entry: str) -> None:
        if found := _JOINED.match(entry):
            self.players[int(found[2])] = Score(found[1], _TEAMS[found[3]])
        elif found := _LEFT.match(entry):
            self.players.pop(int(found[2]), None)
        elif found := _KILLED.match(entry):
            self._note_death(int(found[4]), killer_id=int(found[2]))
        elif found := _SUICIDE.match(entry):
            self._note_death(int(found[2]), killer_id=int(found[2]))
        elif _RESTART.match(entry) and not self.keep_through_restarts:
            self.rounds.clear()
            for player in self.players.values():
                player.kills = player.deaths = player.team_kills = 0
        elif found := _ROUND_END.match(entry):
            self.rounds.append(Round(_TEAMS.get(found[1], Team.NONE), found[2]))

    def _note_death(self, victim_id: int, killer_id: int) -> None:
        if victim := self.players.get(victim_id):
            victim.deaths += 1
            killer = self.players.get(killer_id)
            if killer and (killer.team != victim.team or (self.free_for_all and killer is not victim)):
                killer.kills += 1
            elif killer and killer is not victim:
                killer.team_kills += 1
