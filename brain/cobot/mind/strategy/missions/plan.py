"""What all team plans have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from cobot.mind.events import PlanAnnounced
from cobot.mind.intention import Activity, Intention
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.plays import CLUTCHES, AnyPlay, Call, PlayCaller
from cobot.mind.strategy.rearguard import call_up, keep_back, sit_the_round_out
from cobot.mind.strategy.saving import hide, may_give_up, worth_saving
from cobot.mind.tactics.lanes import Advance
from cobot.mind.tactics.posts import GuardPosts, Stance
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import MAX_SQUAD
from cobot.wire.messages import Role
from cobot.world.atlas import Objective

Tasks = dict[int, Intention]  # by slot
MOST_OBJECTIVES = 6  # that a plan chooses among
SAVE_SECONDS = 70.0  # on the clock, from which attackers may save
TAKE_POSTS = 700.0  # from what they are to guard, where a group breaks up
NEAR_OBJECTIVE = 1600.0  # an enemy within this much running is taken to be there for it


class TeamRelations(PlayCaller, Protocol):
    """What a plan needs from the squads: calling plays and grouping bots."""

    def communities(self, beliefs: Beliefs, size: int) -> list[list[int]]: ...


class Plan(ABC):
    def __init__(self, context: TeamContext, relations: TeamRelations) -> None:
        self.context, self.beliefs, self._relations = context, context.beliefs, relations
        self.objectives: list[Objective] = []
        self._advances: dict[tuple[Activity, int], Advance] = {}
        self._saving: Tasks = {}
        self._guards: dict[tuple[Activity, int], GuardPosts] = {}
        self._hiding: Tasks = {}
        self._called_with = 0  # so many living bots, when they last chose whether to give up

    def begin(self) -> None:
        """A round starts."""
        self._guards.clear()
        self._advances.clear()
        self._saving, self._hiding, self._called_with = {}, {}, 0

    def observe(self) -> bool:
        """Takes in this tick's percepts. True if the tasks should be handed out afresh."""
        return False

    def assign(self) -> Tasks:
        """Each living bot's part, as things stand."""
        if sit_the_round_out(self.context):
            return self.context.rearguards
        tasks = self._hide_if_agreed() or self.tasks()
        call_up(self.context, tasks)
        return tasks | self.context.rearguards

    @abstractmethod
    def tasks(self) -> Tasks:
        """Each living bot's part in the mission, if none kept back or gave up."""

    def end(self, won: bool) -> None:  # noqa: B027 - a plan need not learn
        """The round is decided."""

    @property
    def can_turn_back(self) -> bool:
        """Whether there is another objective to go for, and time to do so."""
        return False

    def turn_back(self) -> None:  # noqa: B027 - called only if `can_turn_back`
        """Gives this objective up for another."""

    def guard(
        self, activity: Activity, centre: int, stance: Stance = Stance.SPREAD, radius: float | None = None
    ) -> GuardPosts:
        if (activity, centre) not in self._guards:
            self._guards[activity, centre] = GuardPosts(self.context, activity, centre, stance, radius)
        return self._guards[activity, centre]

    def save_if_lost(self) -> Tasks:
        """Tasks for attackers who give the round up, or none. They try for as long as there is time to."""
        beliefs = self.beliefs
        short_of_time = beliefs.on_the_clock and beliefs.game.time_left < SAVE_SECONDS
        if not (short_of_time and worth_saving(self.context)):
            self._saving = {}
        elif self._saving.keys() != beliefs.bots.keys():
            self._saving = {slot: hide(self.context, slot) for slot in beliefs.bots}
            self.announce("Save")
        return self._saving

    def _hide_if_agreed(self) -> Tasks:
        """The outnumbered choose afresh whenever one more of them has died."""
        slots = list(self.beliefs.bots)
        if not (self.objectives and may_give_up(self.context)):
            self._hiding, self._called_with = {}, 0
        elif len(slots) != self._called_with:
            self._called_with = len(slots)
            hides = self.call(CLUTCHES, slots, self.beliefs.spot[slots[0]]).play.hide
            before = self.context.rearguards | self._hiding
            self._hiding = {
                slot: replace(before.get(slot) or hide(self.context, slot), activity=Activity.SAVE)
                for slot in (slots if hides else ())
            }
        return self._hiding

    def go_together(self, activity: Activity, goal: int) -> Advance:
        if (activity, goal) not in self._advances:
            self._advances[activity, goal] = Advance(self.context, activity, goal, {})
        return self._advances[activity, goal]

    def go_and_guard(self, activity: Activity, centre: int, stance: Stance, slots: list[int]) -> Tasks:
        """Those who are near take posts. The others come as a group, and run if mates wait for their help."""
        guard = self.guard(activity, centre, stance)
        there = [slot for slot in slots if guard.has(slot) or self.context.way(slot, centre) < TAKE_POSTS]
        coming = [slot for slot in slots if slot not in there]
        return self.go_together(Activity.ROTATE, centre).tasks(coming, hurry=bool(there)) | guard.tasks(there)

    def call(self, plays: Sequence[AnyPlay], slots: list[int], spot: int) -> Call[AnyPlay]:
        ways = self.context.navigator.distances_from(self.objectives[0].spot)
        apart = any(ways[goal.spot] > NEAR_OBJECTIVE for goal in self.objectives)
        slots = [slot for slot in slots if slot not in self.context.rearguards] or slots  # He has his role.
        call = self._relations.call(plays, slots, spot, wide=apart)
        for slot in slots:
            if call.play.rearguard and call.roles[slot] == Role.FLANK:
                keep_back(self.context, slot)
        return call

    def squads(self) -> list[list[int]]:
        """Our living bots' slots, in groups that each call their own play."""
        return self._relations.communities(self.beliefs, MAX_SQUAD)

    def announce(self, text: str) -> None:
        self.context.note(PlanAnnounced(text))

    def objective_near(self, objectives: list[Objective], spot: int) -> int | None:
        """Which of them someone at this spot is at or heading into."""
        ways = [float(self.context.navigator.distances_to(goal.spot)[spot]) for goal in objectives]
        return ways.index(min(ways)) if min(ways) < NEAR_OBJECTIVE else None
