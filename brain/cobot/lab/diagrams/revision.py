"""Trains an extended diagram of plays: it plays for cases, and revises what the diagram already holds.

A few hundred rounds say little of any one cell. So a ridge regression finds how much better or worse than
expected each play did, and did in each state of each added node, and all of those cells move by that much.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cobot.lab.diagrams.tilting import tilted
from cobot.lab.experiments.play_training import ROUNDS
from cobot.lab.matches.contestants import Cobot, parse_who
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.lab.matches.series import schedule
from cobot.lab.sandbox.match import play_sandbox
from cobot.mind.events import Note, PlayCalled, PlayEnded
from cobot.mind.mind_setup import MindSetup
from cobot.mind.settings import TeamSettings
from cobot.mind.team import TeamMind
from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.plays.facts import MOMENTS, ROLES, PlayCase
from cobot.social.diagrams.plays.tables import POINTS, SAMPLE, MenuOption, PlayTables
from cobot.social.diagrams.plays.win_chance import swing
from cobot.social.diagrams.tables import SCORE, CaseCounts
from cobot.social.settings import SocialSettings
from cobot.support.errors import CobotError
from cobot.world.rules import SIDES

if TYPE_CHECKING:
    from cobot.lab.diagrams.play_diagram import PlayDiagram

_FREE = 30.0
"""Scales a feature so that the penalty hardly touches it."""


class ObservedCase(NamedTuple):
    case: PlayCase
    observed: tuple[int, ...]
    """The added nodes' states at the call."""


def played_cases(
    diagram: "PlayDiagram", rounds: int, server: Path | None, maps: Sequence[str], against: str, seed: int
) -> list[ObservedCase]:
    """From matches with even money, on each side in turn, in which our squads call their plays at random."""
    if not isinstance(rounds, int) or rounds < 1 or not maps:
        raise CobotError("training needs one or more rounds, and one or more maps")
    maps, cases = [maps] if isinstance(maps, str) else maps, list[ObservedCase]()

    def make_mind(setup: MindSetup) -> TeamMind:
        observed: dict[int, tuple[int, ...]] = {}  # by the call's number

        def journal(note: Note) -> None:
            setup.journal(note)
            if isinstance(event := note.event, PlayCalled):
                observed[event.number] = diagram.observed(mind.context.beliefs)
            elif isinstance(event, PlayEnded):
                cases.append(ObservedCase(event.case, observed.pop(event.number)))

        mind = TeamMind(replace(setup, own_diagram=diagram, journal=journal))
        return mind

    settings = TeamSettings(social=SocialSettings(roles="random", learn=False))
    us = Cobot(settings=settings, brain="training", make_mind=make_mind)
    template = MatchSpec(server or Path(), maps[0], parse_who(against), us, seed=seed, even_money=True)
    matches = len(SIDES) * -(-rounds // (ROUNDS * len(SIDES) * len(maps)))
    for spec in schedule(replace(template, rounds=-(-rounds // (matches * len(maps)))), maps, SIDES, matches):
        (play_match if server else play_sandbox)(spec)
    return cases


def revised(
    diagram: "PlayDiagram", cases: Sequence[ObservedCase], outcome: Floats, own_outcome: Floats
) -> tuple[Floats, Floats]:
    """The tables of `outcome`, whose last parents are the added nodes, and of `own_outcome`."""
    added = outcome.shape[-1 - len(cases[0].observed) : -1]
    plays, no_cases = diagram.tables(cases[0].observed).plays, CaseCounts()

    def features(play: int, observed: tuple[int, ...]) -> Floats:
        states = np.concatenate(
            [[1.0], *(np.eye(size)[state] for size, state in zip(added, observed, strict=True))]
        )
        return np.append(np.outer(np.eye(len(plays))[play], states), states[1:])

    rows, surprises = [], []
    own_surprise, own_count = np.zeros((2, len(plays), len(ROLES)))
    for case, observed in cases:
        tables, play = diagram.tables(observed), plays.index(case.play)
        # What all the plays of a side's moment share is due to the opponent or the map, and is left out.
        shared = np.eye(2 * len(MOMENTS))[2 * MOMENTS.index(case.facts.moment) + case.facts.terrorists]
        rows.append(np.append(_FREE * shared, features(play, observed)))
        surprises.append(swing(tables.weights, case) - _expected_swing(tables, no_cases, case))
        for name, private, own in zip(case.roles, case.private, case.own, strict=True):
            role = ROLES.index(name)
            own_surprise[play, role] += SCORE[own] - tables.own[play, role, private.fitness_state]
            own_count[play, role] += 1
    design = np.array(rows)
    weights = np.linalg.solve(design.T @ design + SAMPLE * np.eye(design.shape[1]), design.T @ surprises)
    shifts = np.array([[features(play, each) for each in np.ndindex(added)] for play in range(len(plays))])
    shift = (shifts @ weights[2 * len(MOMENTS) :]).reshape(
        len(plays), *[1] * (outcome.ndim - 2 - len(added)), *added
    )
    own_shift = (own_surprise / (own_count + SAMPLE))[..., None]
    return tilted(outcome, outcome @ SCORE + shift), tilted(own_outcome, own_outcome @ SCORE + own_shift)


def _expected_swing(tables: PlayTables, no_cases: CaseCounts, case: PlayCase) -> float:
    menu = [MenuOption(case.play, 0, tuple(case.roles))]
    return float(tables.lists(no_cases, case.facts, menu, case.private).team[0]) / POINTS
