"""What an agent of the negotiation environment is shown: what a bot in its place would know.

Seats change from one squad to the next, so everything is laid out by a bot's number in the team.
"""

from typing import Any

import numpy as np

from cobot.lab.environment.negotiation_match import Turn
from cobot.lab.environment.pettingzoo_base import spaces
from cobot.mind.events import CONTACT
from cobot.mind.plays import PLAYS
from cobot.social.diagrams.cells import MAX_SQUAD, Floats
from cobot.wire.messages import Role

PHASES = WAIT, SPEAK, VOTE = range(3)
PLAY_NAMES = ("", "awp", "rifle", CONTACT, *(play.name for play in PLAYS))
MOST_OPTIONS = 2**MAX_SQUAD  # the thesis's menu; no moment has more plays and orders than that
MOST_UTILITY = 1000.0

Observation = dict[str, Any]


def utilities(*shape: int) -> spaces.Box:
    """In double precision, so that a sincere list which is sent back is still exactly the truth."""
    return spaces.Box(-MOST_UTILITY, MOST_UTILITY, (*shape, MOST_OPTIONS), np.float64)


def observation_space(size: int) -> spaces.Dict:
    return spaces.Dict(
        phase=spaces.Discrete(len(PHASES)),
        squad=spaces.MultiBinary(size),
        options=spaces.MultiBinary(MOST_OPTIONS),
        play=spaces.MultiDiscrete(np.full(MOST_OPTIONS, len(PLAY_NAMES))),
        first=spaces.MultiBinary((size, MOST_OPTIONS)),
        roles=spaces.MultiDiscrete(np.full((size, MOST_OPTIONS), len(Role))),
        sincere=utilities(),
        selfish=utilities(),
        low=utilities(size),
        high=utilities(size),
        heard=utilities(size),
        passed=spaces.MultiBinary(size),
        trust=spaces.Box(0, 1, (size, size), np.float64),
    )


def observe(space: spaces.Dict, turn: Turn | None, name: str, team: list[str], trust: Floats) -> Observation:
    """For the bot with this name. Unless it is in the turn's squad, all but `trust` is 0."""
    seen: Observation = {key: np.zeros(part.shape or (), part.dtype) for key, part in space.items()}
    seen |= {"phase": np.int64(WAIT), "trust": trust.copy()}
    if not turn or name not in turn.agenda.squad:
        return seen
    (_, _, squad, menu, _), openings, hearing = turn
    seat, bots, options = squad.index(name), [team.index(each) for each in squad], slice(len(menu))
    seen["phase"] = np.int64(VOTE if hearing else SPEAK)
    seen["squad"][bots] = seen["options"][options] = 1
    seen["play"][options] = [PLAY_NAMES.index(option.play) for option in menu]
    seen["first"][bots, options] = [[option.first == each for option in menu] for each in range(len(squad))]
    seen["roles"][bots, options] = np.transpose([option.roles for option in menu])
    seen["sincere"][options], seen["selfish"][options] = openings.sincere[seat], openings.selfish[seat]
    if honest_range := hearing.honest_range if hearing else openings.honest_range:
        seen["low"][bots, options], seen["high"][bots, options] = honest_range.low, honest_range.high
    if hearing:
        seen["heard"][bots, options], seen["passed"][bots] = hearing.heard[seat], hearing.passed[seat]
    return seen
