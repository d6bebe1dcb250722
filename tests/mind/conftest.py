"""Scenes on a real server, set up by the plugin in stagehand.cpp."""

import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from cobot.admin.build import source_folder
from cobot.admin.installation import Installation
from cobot.lab.matches import game
from cobot.lab.matches.contestants import Cobot, Nobody
from cobot.mind import team as team_mind
from cobot.mind.brain import Brain
from cobot.mind.events import PlanAnnounced
from cobot.mind.strategy.missions import plan_for
from cobot.wire.messages import Order, Phase, Team
from real_server import running

MIDDLE = 37  # of a standing player, above his feet


class Stage:
    """A game under way. `errands` has intentions by slot, which replace those of the team's plan."""

    def __init__(self):
        self.errands, self.notes, self.ticks, self.bodies = {}, [], [], {}
        self._orders, self._userids = [], {}

    def make_brain(self, atlas, settings, society, seed, journal):
        self.atlas, self._brain = atlas, Brain(atlas, settings, society, seed, self.notes.append)
        return self

    def think(self, tick):
        self.ticks.append(tick)
        self.bodies = {body.slot: body for view in tick.views for body in view.bodies}
        self._userids |= {player.slot: player.userid for player in tick.players or ()}
        answer = self._brain.think(tick)
        answer.orders += self._orders
        self._orders = []
        return answer

    def plan_for(self, context, relations):
        plan = plan_for(context, relations)
        planned = plan.tasks
        plan.tasks = lambda: planned() | self.errands
        return plan

    def order(self, slot, **fields):
        self._orders.append(Order(slot, self._userids[slot], **fields))

    def until(self, done, seconds):
        """Lets time pass until `done()`, and gives how long that took."""
        began = self.server.seconds
        while not done():
            assert self.server.seconds - began < seconds, (
                f"not done in {seconds} s: {self.bodies}, {self.plans()}"
            )
            self.wait(0.1)
        return self.server.seconds - began

    def plans(self):
        return [note.event.text for note in self.notes if isinstance(note.event, PlanAnnounced)]

    def wait(self, seconds):
        self.board.read(self.server.advance(seconds))

    def await_live(self):
        """Waits until the next round's freeze time is over."""
        number = self.ticks[-1].game.round
        self.until(lambda: self.ticks[-1].game.round > number and self.ticks[-1].game.phase == Phase.LIVE, 10)

    def restart(self):
        self.server.send("sv_restart 1")
        self.await_live()

    def outcome(self, seconds=160):
        played = len(self.board.rounds)
        self.until(lambda: len(self.board.rounds) > played, seconds)
        return self.board.rounds[-1].outcome

    def put(self, slot, feet):
        self.server.send(f"stage move player {slot} {feet[0]} {feet[1]} {feet[2] + MIDDLE}")

    def entities(self, classname):
        """The model, origin and health of each."""
        self.server.send(f"stage list {classname}")
        found = re.findall(r"staged (\S*) (\S+) (\S+) (\S+) (\S+)", "\n".join(self.server.advance(0.05)))
        return [(model, tuple(map(float, origin)), float(health)) for model, *origin, health in found]


@pytest.fixture(scope="session")
def stagehand(server_dir, tmp_path_factory):
    if not Installation.at(server_dir).platform.is_host:
        pytest.skip("the staging plugin is built only for this machine's processor")
    library = tmp_path_factory.mktemp("stagehand") / "stagehand.so"
    source = Path(__file__).with_name("stagehand.cpp")
    subprocess.run(
        ["c++", "-std=c++17", "-shared", "-fPIC", "-I", source_folder(), source, "-o", library], check=True
    )
    return library


@pytest.fixture
def staged(server_dir, stagehand, monkeypatch):
    """Starts a game. Terrorists take the first slots, and a side with no bots gets a dummy.

    `rename` has classes of the map's entities to change, to names of at most their length. With no
    `level`, bots follow cobot_difficulty.
    """

    def start(map_name, t=0, ct=0, rename=None, level="expert", **cvars):
        folder, stage = server_dir, Stage()
        if rename:
            folder = stack.enter_context(game.server_copy(server_dir, [map_name]))
            bsp = game.check_playable(folder, map_name, ())
            data = bsp.read_bytes()
            for old, new in rename.items():
                data = data.replace(f'"{old}"'.encode(), f'"{new}"'.ljust(len(old) + 2).encode())
            bsp.unlink()  # It may be a link to the original.
            bsp.write_bytes(data)
        monkeypatch.setattr(team_mind, "plan_for", stage.plan_for)
        server = stack.enter_context(running(folder, map_name, brain=True, make_brain=stage.make_brain))
        shutil.copy(stagehand, server.folder / "cstrike/addons")
        server.send("meta load addons/stagehand.so")
        sides = {Team.T: t, Team.CT: ct}
        seats = {team: (Cobot(level), count) if count else (Nobody(), 1) for team, count in sides.items()}
        stage.server = server
        stage.board = game.start_game(server, seats, {name: str(value) for name, value in cvars.items()})
        stage.wait(4)  # for the restarts that the kick-off set going
        stage.restart()
        return stage

    with ExitStack() as stack:
        yield start
