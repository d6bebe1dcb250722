"""The safe role: a bot who hides on his team's side of the map while the others fight.

Nowhere near the squad is safe: behind it he meets the enemy's flankers alone, and within it he dies with it.
"""

from dataclasses import replace
from math import dist

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.strategy.saving import hide, round_ends_soon
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import State
from cobot.world.rules import BLAST_RANGE


def keep_back(context: TeamContext, slot: int) -> None:
    context.rearguards[slot] = replace(hide(context, slot), activity=Activity.KEEP_BACK)


def sit_the_round_out(context: TeamContext) -> bool:
    """Whether only rearguards are left, and stay hidden rather than take on two or more."""
    beliefs = context.beliefs
    bomb = beliefs.bomb if beliefs.game.bomb_planted else None
    return (
        beliefs.spot.keys() <= context.rearguards.keys()
        and len(beliefs.enemies) > 1
        and round_ends_soon(context)
        and not (bomb and any(dist(bot.pos, bomb.pos) < BLAST_RANGE for bot in beliefs.bots.values()))
    )


def call_up(context: TeamContext, planned: dict[int, Intention]) -> None:
    """He comes out for the last enemy, for a task that falls to him, and when it is no use hiding alone."""
    beliefs = context.beliefs
    if len(beliefs.enemies) <= 1 or beliefs.spot.keys() <= context.rearguards.keys():
        context.rearguards = {}
    context.rearguards = {
        slot: task
        for slot, task in context.rearguards.items()
        if slot in planned and not (beliefs.bots[slot].state & State.HAS_BOMB or _pressing(planned[slot]))
    }


def _pressing(task: Intention) -> bool:
    return bool(task.use or task.end or task.priority > Priority.CHANCE)
