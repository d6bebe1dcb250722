"""With respawning, or with everyone an enemy: each bot keeps moving by itself, and keeps out of spawns."""

from dataclasses import replace

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.strategy.missions.hunt import RETHINK_SECONDS, SEARCHED, Hunt
from cobot.mind.strategy.missions.plan import Plan, Tasks, TeamRelations
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Pace, State, Team
from cobot.world.atlas import Mission
from cobot.world.compiled import Array
from cobot.world.rules import SIDES, opponent

SPAWN_RADIUS = 1200.0  # of running, at the most
SPAWN_SHARE = 0.3  # of the way to the other side's spawn
OVERLOOKING_SHARE = 0.45  # the same, for a spot that has a spawn point in view
THROUGH_SPAWN = 3.0  # added cost of a step there
STALLED_SECONDS = 3.0
WORTH_A_LIFE = (  # The tasks of the map's own plan that win a round, and need no group.
    Activity.PLANT,
    Activity.RETAKE,
    Activity.DEFUSE,
    Activity.STOP_DEFUSER,
    Activity.FETCH_HOSTAGE,
    Activity.LEAD_HOSTAGE,
    Activity.BACK_OFF,
    Activity.ESCAPE,
)


def spawn_area(context: TeamContext, team: Team) -> Array:
    """For each spot, whether someone who stays there is camping that side's spawn."""
    atlas = context.atlas
    spawns, others = atlas.spawns[team], atlas.spawns[opponent(team)]
    if not len(spawns) or not len(others):
        return np.zeros(len(atlas.spot_node), bool)
    ways = np.min([context.navigator.distances_from(spawn) for spawn in spawns.tolist()], axis=0)
    apart = min(float(ways[others].min()), SPAWN_RADIUS / SPAWN_SHARE)
    overlooks = atlas.sees[spawns].any(axis=0)
    area: Array = ways < apart * np.where(overlooks, OVERLOOKING_SHARE, SPAWN_SHARE)
    return area


class Deathmatch(Hunt):
    def __init__(self, context: TeamContext, relations: TeamRelations, mission: Plan | None) -> None:
        """`mission` is the map's own plan, where its objective can still end the round."""
        super().__init__(context, relations)
        self._mission = mission
        self._goals: dict[int, tuple[int, float]] = {}  # by slot: the spot it makes for, and since when
        game = self.beliefs.game
        self._open = np.ones(len(context.atlas.spot_node), bool)
        if game.respawning:
            for team in SIDES if game.free_for_all else [opponent(context.team)]:
                self._open &= ~spawn_area(context, team)
        self._detours = ~self._open * np.float32(THROUGH_SPAWN)

    def begin(self) -> None:
        super().begin()
        self._goals = {}
        if self._mission:
            self._mission.begin()

    def observe(self) -> bool:
        respawned = self.beliefs.bots.keys() - self.beliefs.last_spot.keys()
        for slot in respawned:
            self._lives.pop(slot, None)
            self._goals.pop(slot, None)
        return bool(self._mission and self._mission.observe()) or bool(respawned)

    def tasks(self) -> Tasks:
        return super().tasks() | self._objective_tasks()

    def _objective_tasks(self) -> Tasks:
        tasks, bots = {}, self.beliefs.bots
        rescuer = min(bots) if self.context.atlas.mission == Mission.HOSTAGE else 0
        for slot, task in (self._mission.tasks() if self._mission else {}).items():
            runner = slot == rescuer or bots[slot].state & (State.HAS_BOMB | State.VIP)
            if (task.activity == Activity.ATTACK and runner) or (
                task.activity == Activity.FETCH_BOMB and task.end
            ):
                tasks[slot] = replace(task, activity=Activity.ROAM, pace=Pace.RUN)
            elif task.activity in WORTH_A_LIFE:
                tasks[slot] = task
        return tasks

    def _hunt(self, slots: list[int]) -> Tasks:
        return {slot: self._roam(self.beliefs.bots[slot]) for slot in slots}

    def _roam(self, bot: Body) -> Intention:
        context, now = self.context, self.beliefs.now
        goal, since = self._goals.get(bot.slot, (0, -np.inf))
        if (
            now - since > RETHINK_SECONDS * (1 if context.threat.recent() else 2)
            or context.way(bot.slot, goal) < SEARCHED
        ):
            # Those who spawn together in a free-for-all would all go one way, and fight it out at the door.
            scatter = bot.slot not in self._goals and self.beliefs.game.free_for_all
            astray = scatter or bot.stalled > STALLED_SECONDS
            goal = self._anywhere(bot.slot) if astray else self._likeliest(bot.slot, self._open)
            self._goals[bot.slot] = goal, now
        return Intention(Activity.ROAM, Priority.DUTY, context.node(goal), Pace.RUN, detours=self._detours)

    def _anywhere(self, slot: int) -> int:
        here = self.beliefs.spot[slot]
        spots = np.flatnonzero(self._open & (self.context.navigator.distances_from(here) < np.inf))
        return int(self.context.rng.choice(spots)) if len(spots) else here
