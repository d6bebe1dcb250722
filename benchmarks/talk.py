"""The bots as a player's team-mates, on a real server, with a stand-in for the player.

    python benchmarks/talk.py follow --server DIR     # how closely bots who accept "Follow me" keep up
    python benchmarks/talk.py chat --server DIR       # what he reads in 15 rounds beside a trickster
    python benchmarks/talk.py auto --server DIR       # his share of fights with cobot_difficulty auto

For the first two, the stand-in is one of our bots with a brain of its own, shown to the team's brain
as a human. For `auto` it is a YaPB bot.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from math import dist
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from msgspec.structs import replace

from cobot import Command, TeamBrain
from cobot.lab.host.server import Server
from cobot.lab.matches import game
from cobot.lab.matches.contestants import Cobot, Contestant, Nobody, Yapb
from cobot.lab.matches.match import polling_waiter
from cobot.lab.matches.scoreboard import Scoreboard
from cobot.mind.brain import Brain
from cobot.mind.custom import custom_mind
from cobot.mind.events import Journal
from cobot.mind.intention import Activity
from cobot.mind.settings import TeamSettings
from cobot.mind.solo import own_view
from cobot.mind.team import TeamMind
from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.social.society import Society
from cobot.wire.messages import (
    Body,
    Event,
    EventKind,
    Item,
    Mate,
    NoticeKind,
    Orders,
    Pace,
    Phase,
    PlayerKind,
    State,
    Team,
    Tick,
)
from cobot.world.atlas import Atlas
from cobot.world.rules import opponent

NEAR, FOLLOW_SECONDS = 400.0, 30.0
PLAYER = "Sam"
MATES = ("Ash", "Bolt", "Cleo", "Dex")
ServerDir = Annotated[Path, typer.Option("--server")]
app = typer.Typer(add_completion=False)


class Wanderer(TeamBrain):
    """Runs from one place to another at random, and never waits."""

    def begin_round(self) -> None:
        self._place, self._until = "stay", 0.0

    def command(self, bot: Body) -> Command:
        if self.beliefs.now > self._until or (
            not bot.state & State.TRAVELLING and self.beliefs.now > self._until - 11
        ):
            self._place, self._until = str(self.rng.choice(self.destinations[3:])), self.beliefs.now + 12
        return Command(self._place, pace=Pace.RUN)


class StandIn:
    """Stands between the server and the brain, and turns the bot called Sam into a human."""

    def __init__(self, side: Team, wanders: bool = False, knife: bool = False) -> None:
        self.side, self._wanders, self._knife, self.slot = side, wanders, knife, 0
        self.calls: list[Event] = []  # for the next tick
        self.log: list[tuple[int, str, str]] = []  # the round, the speaker and the line
        self.bodies: dict[int, Body] = {}
        self._names: dict[int, str] = {}

    def make_brain(
        self,
        atlas: Atlas,
        settings: Mapping[Team, TeamSettings],
        society: Society,
        seed: int,
        journal: Journal,
    ) -> "StandIn":
        self._brain = Brain(atlas, settings, society, seed, journal)
        custom = {self.side: partial(custom_mind, Wanderer)} if self._wanders else None
        self._own = Brain(atlas, settings, Society.shipped(), seed + 1, lambda note: None, custom=custom)
        return self

    @property
    def minds(self) -> Sequence[TeamMind]:
        return self._brain.minds

    def think(self, tick: Tick) -> Orders:
        self.game, players, views = tick.game, tick.players, []
        if players:
            self._names = {player.slot: player.name for player in players}
            self.slot = next((player.slot for player in players if player.name == PLAYER), 0)
            players = [replace(it, kind=PlayerKind.HUMAN) if it.slot == self.slot else it for it in players]
        own = []
        for view in tick.views:
            if view.team == self.side and self.slot:
                self.bodies = {body.slot: body for body in view.bodies}
                own = self._own.think(replace(tick, views=[own_view(view, self.slot)])).orders
                view = replace(
                    view,
                    bodies=[body for body in view.bodies if body.slot != self.slot],
                    mates=[
                        Mate(it.slot, it.pos, it.state & State.HAS_BOMB)
                        for it in view.bodies
                        if it.slot == self.slot
                    ],
                    events=view.events + self.calls,
                )
                self.calls = []
            views.append(view)
        answer = self._brain.think(replace(tick, players=players, views=views))
        said = [(it.speaker, it.text) for it in answer.notices if it.kind == NoticeKind.CHAT]
        said += [(order.slot, f"(radio) {order.radio}") for order in answer.orders if order.radio]
        self.log += [(tick.game.round, self._names.get(slot, ""), text) for slot, text in said]
        answer.orders += [replace(order, weapon=Item.KNIFE) if self._knife else order for order in own]
        return answer

    def followers(self) -> list[int]:
        (mind,) = [mind for mind in self.minds if mind.context.team == self.side]
        return [slot for slot, agent in mind.agents.items() if agent.task.activity == Activity.FOLLOW]


@contextmanager
def serving(
    server_dir: Path, map_name: str, seed: int, brains: BrainSetup, peers: Sequence[Contestant] = ()
) -> Iterator[Server]:
    built = game.build_for(server_dir)
    AtlasCache().prepare(game.check_playable(server_dir, map_name, peers))
    with game.server_copy(server_dir, [map_name]) as copy:
        cvars = {"cobot_brain": game.brain_address(copy), "cobot_seed": str(seed), "cobot_lockstep": "1"}
        program = game.install_plugins(copy, peers, built.library, cvars=cvars)
        with (
            Daemon(cvars["cobot_brain"], brains=brains, fail_fast=True) as daemon,
            Server(program, map_name, clock=built.clock, seed=seed, waiter=polling_waiter(daemon)) as server,
        ):
            game.wait_for_map(server, map_name, peers)
            yield server


def play_rounds(server: Server, board: Scoreboard, rounds: int) -> None:
    while len(board.rounds) < rounds:
        board.read(server.advance(1))


@app.command()
def follow(
    server_dir: ServerDir, map_name: str = "de_dust2", side: str = "T", calls: int = 10, knife: bool = False
) -> None:
    """He runs about with no enemy on the map, and with --knife faster than a bot with a rifle can."""
    player, shares = StandIn(Team[side], wanders=True, knife=knife), defaultdict[str, list[float]](list)
    with serving(server_dir, map_name, 1, BrainSetup(make_brain=player.make_brain)) as server:
        seats: dict[Team, tuple[Contestant, int]] = {
            player.side: (Cobot("normal", names=(PLAYER, *MATES)), 5),
            opponent(player.side): (Nobody(), 1),
        }
        game.start_game(server, seats, {"mp_startmoney": "8000"})
        server.advance(4)  # for the restarts that the kick-off set going
        for _ in range(calls):
            server.send("sv_restart 1")
            played = player.game.round
            while player.game.round == played or player.game.phase != Phase.LIVE:
                server.advance(0.1)
            player.calls.append(Event(EventKind.RADIO, actor=player.slot, text="followme"))
            server.advance(0.2)
            followers, near = player.followers(), []
            for _ in range(round(FOLLOW_SECONDS / 0.2)):
                server.advance(0.2)
                near.append(
                    [dist(player.bodies[it].pos, player.bodies[player.slot].pos) < NEAR for it in followers]
                )
            shares["All, behind the bomb" if len(followers) > 2 else "One or two"] += np.mean(
                near, axis=0
            ).tolist()
    for group, own in shares.items():
        print(
            f"{group}: within {NEAR:.0f} units: {np.mean(own):.1%} of the time, {min(own):.0%} at worst;",
            end=" ",
        )
        print(f"{sum(share >= 0.9 for share in own)} of {len(own)} followers reached 90%")


@app.command()
def chat(
    server_dir: ServerDir, map_name: str = "de_dust2", side: str = "T", rounds: int = 15, seed: int = 1
) -> None:
    """His team has one probing trickster, the commonest kind. He makes no calls."""
    player = StandIn(Team[side])
    teams = {player.side: TeamSettings.model_validate({"social": {"cast": ["probing"], "tricksters": 0}})}
    with serving(server_dir, map_name, seed, BrainSetup(teams, make_brain=player.make_brain)) as server:
        seats = {
            player.side: (Cobot("normal", names=(PLAYER, *MATES)), 5),
            opponent(player.side): (Cobot("normal"), 5),
        }
        play_rounds(server, game.start_game(server, seats), rounds)
    for number, speaker, text in player.log:
        print(f"{number:3} {speaker}: {text}")
    lines = [text for _, _, text in player.log]
    radio = sum(line.startswith("(radio)") for line in lines)
    print(
        f"A round: {(len(lines) - radio) / rounds:.1f} lines of chat and {radio / rounds:.1f} radio calls.",
        end=" ",
    )
    print(f"Twice running: {sum(one == other for one, other in pairwise(lines))}")


@app.command()
def auto(
    server_dir: ServerDir, map_name: str = "de_dust2", yapb: int = 2, rounds: int = 40, seed: int = 1
) -> None:
    """He plays with four of our bots against five."""
    with serving(server_dir, map_name, seed, BrainSetup(), [Yapb(yapb)]) as server:
        server.send("cobot_difficulty auto")
        board = game.start_game(server, {Team.T: (Yapb(yapb), 1), Team.CT: (Cobot(""), 5)})
        (player,) = [score for score in board.players.values() if score.team == Team.T]
        server.send(*Cobot("").join(Team.T, 4, 5))
        marks = []
        for played in (10, rounds):
            play_rounds(server, board, played)
            server.send("cobot_status")
            (level,) = re.findall(r"now (\d+%)", "\n".join(lines := server.advance(0.2)))
            board.read(lines)
            marks.append((player.kills, player.deaths))
            print(f"After {played} rounds: level {level}, {player.kills} kills, {player.deaths} deaths")
    won, lost = np.subtract(marks[1], marks[0])
    print(f"After the tenth round he won {won} of {won + lost} fights: {won / (won + lost):.0%}")


if __name__ == "__main__":
    app()
