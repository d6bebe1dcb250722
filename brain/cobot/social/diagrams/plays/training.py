"""Learns the diagram of plays from calls that were drawn at random, and compiles it.

    moment, signs, usual_count, heard -> enemies_there      moment, usual_pace -> enemy_pace
    play, side, numbers, guns, ground, squad, enemies_there, enemy_pace -> outcome -> (swing)
    play, role, fitness -> own_outcome -> (own score)

A few thousand rounds leave most of the outcome's cells nearly empty. So a ridge regression first pools what
the cells have in common, and stands for generated cases in each, as in the thesis's section 7.3.

Importing this module imports pgmpy, which takes seconds.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

from cobot.social.diagrams.cells import Floats, Outcome
from cobot.social.diagrams.influence_diagram import InfluenceDiagram
from cobot.social.diagrams.plays.facts import MOMENTS, ROLES, SITUATION, STATES, Example, Moment, PlayCase
from cobot.social.diagrams.plays.tables import GROUP_SHAPE, OWN_SHAPE, PlayTables, outcome_shares
from cobot.social.diagrams.plays.win_chance import features, swing
from cobot.social.diagrams.tables import SCORE

GENERATED_CASES = 100.0
"""What the regression counts for in each cell, beside the cell's real cases."""
PENALTIES = (10.0, 20.0, 40.0, 80.0, 160.0, 320.0)
"""On a play's departures by situation. The one that predicts left-out cases best is used."""
_PARENTS = (*SITUATION, "enemies_there", "enemy_pace")


def train(examples: Sequence[Example], plays: dict[str, Moment]) -> tuple[InfluenceDiagram, PlayTables]:
    """`plays` gives each play's moment, in the tables' order."""
    names = tuple(plays)
    examples = [each for each in examples if each.case.play in plays]
    cases = [each.case for each in examples]
    weights, swings = fit_win_chance(examples)

    diagram = InfluenceDiagram()
    diagram.decision("play", len(names))
    diagram.evidence("moment", len(MOMENTS))
    diagram.evidence("role", len(ROLES))
    for node in (*SITUATION, "signs", "usual_count", "usual_pace", "heard", "fitness"):
        diagram.evidence(node, len(STATES[node]))
    there_given, pace_given = ["moment", "signs", "usual_count", "heard"], ["moment", "usual_pace"]
    known = [_known(case) for case in cases]
    for position, (node, given) in enumerate(
        {"enemies_there": there_given, "enemy_pace": pace_given}.items()
    ):
        diagram.chance(
            node, given, _frequencies(node, given, known, [c.hidden_states[position] for c in cases])
        )
    there, pace = (
        diagram.posterior(["enemies_there"], there_given),
        diagram.posterior(["enemy_pace"], pace_given),
    )

    hidden = [(there[tuple(k[n] for n in there_given)], pace[tuple(k[n] for n in pace_given)]) for k in known]
    outcome, average = _group_outcomes(examples, known, hidden, swings, plays)
    diagram.chance("outcome", ["play", *_PARENTS], outcome)
    diagram.chance("own_outcome", ["play", "role", "fitness"], own := _own_outcomes(cases, plays))
    diagram.utility("swing", ["outcome"], SCORE)
    diagram.utility("own score", ["own_outcome"], SCORE)
    return diagram, PlayTables(
        names,
        weights,
        there,
        pace,
        group=diagram.expected_utility("swing", ["play", *_PARENTS]),
        own=diagram.expected_utility("own score", ["play", "role", "fitness"]),
        survival=own[:, :, 1, Outcome.PARTIAL_WIN :].sum(axis=-1),
        first=_first_bots_edge(cases, swings),
        average=average,
    )


def _known(case: PlayCase) -> dict[str, int]:
    heard = int(any(each.heard for each in case.private))
    return case.facts.states() | {"moment": MOMENTS.index(case.facts.moment), "heard": heard}


def fit_win_chance(examples: Sequence[Example]) -> tuple[Floats, Floats]:
    """The weights in an even match, and each example's swing given its own match's handicaps."""
    handicaps = sorted({name for each in examples for name in each.handicaps})
    rows, won = [], []
    for each in examples:
        for state in [each.case.facts.state, *([each.case.after] if each.case.won is None else [])]:
            rows.append([*features(state)[1:], *(name in each.handicaps for name in handicaps)])
            won.append(each.round_won)
    # One round won and one lost from no state at all, so that a team that always wins can be fitted too.
    rows += [[0.0] * len(rows[0])] * 2
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, [*won, False, True]).coef_[0]
    weights, added = np.split(fitted, [-len(handicaps)])
    constants = [sum(added[handicaps.index(name)] for name in each.handicaps) for each in examples]
    swings = [
        swing(np.append(constant, weights), each.case)
        for constant, each in zip(constants, examples, strict=True)
    ]
    return np.append(0.0, weights), np.array(swings)


def _frequencies(node: str, given: list[str], known: list[dict[str, int]], found: list[int]) -> Floats:
    """P(node | given). A rare combination leans on what is usual at its moment."""
    counts = np.zeros((len(MOMENTS), *(len(STATES[parent]) for parent in given[1:]), len(STATES[node])))
    for states, state in zip(known, found, strict=True):
        counts[(*(states[parent] for parent in given), state)] += 1
    usual = counts.sum(axis=tuple(range(1, len(given))), keepdims=True) + 1
    counts += 5 * usual / usual.sum(axis=-1, keepdims=True)
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def _group_outcomes(
    examples: Sequence[Example],
    known: list[dict[str, int]],
    hidden: list[tuple[Floats, Floats]],
    swings: Floats,
    plays: dict[str, Moment],
) -> tuple[Floats, Floats]:
    """P(outcome | play and its parents), and each play's mean swing for each side."""
    names = list(plays)
    table = np.zeros((len(names), *GROUP_SHAPE, len(Outcome)))
    table[...], average = outcome_shares(0.0), np.zeros((len(names), 2))
    grid = np.array([np.concatenate(each) for each in product(*(np.eye(size) for size in GROUP_SHAPE))])
    for moment in MOMENTS:
        own_plays = [number for number, name in enumerate(names) if plays[name] == moment]
        rows = [i for i, each in enumerate(examples) if each.case.facts.moment == moment]
        if len(rows) < 2:
            continue
        called = np.array([own_plays.index(names.index(examples[i].case.play)) for i in rows])
        parents = np.array(
            [
                np.concatenate([*(np.eye(len(STATES[n]))[known[i][n]] for n in SITUATION), *hidden[i]])
                for i in rows
            ]
        )
        usual, count = parents.mean(axis=0), len(own_plays)
        sides = parents[:, :2]  # A side that never had this moment takes the other's situations.
        by_side = (sides.T @ parents + usual) / (sides.sum(axis=0)[:, None] + 1)
        model = RidgeCV(PENALTIES).fit(_design(called, parents - usual, count), swings[rows])
        for rank, number in enumerate(own_plays):
            predicted = model.predict(_design(np.full(len(grid), rank), grid - usual, count))
            shares = np.array([outcome_shares(value) for value in predicted])
            table[number] = GENERATED_CASES * shares.reshape(*GROUP_SHAPE, -1)
            average[number] = model.predict(_design(np.full(2, rank), by_side - usual, count))
        for i in rows:
            cell = (names.index(examples[i].case.play), *(known[i][node] for node in SITUATION))
            table[cell] += np.multiply.outer(np.outer(*hidden[i]), outcome_shares(swings[i]))
    return table / table.sum(axis=-1, keepdims=True), average


def _design(called: Floats, parents: Floats, plays: int) -> Floats:
    """Each play's own effect, each parent's, and each play's departures by parent."""
    play = np.eye(plays)[called.astype(int)]
    return np.hstack([2 * play, 4 * parents, (play[:, :, None] * parents[:, None]).reshape(len(play), -1)])


def _own_outcomes(cases: Sequence[PlayCase], plays: dict[str, Moment]) -> Floats:
    """P(own outcome | play, role, fitness). A rare cell leans on its role in all the plays of its moment."""
    names = list(plays)
    counts = np.zeros((len(names), *OWN_SHAPE, len(Outcome)))
    for case in cases:
        for role, private, own in zip(case.roles, case.private, case.own, strict=True):
            counts[names.index(case.play), ROLES.index(role), private.fitness_state, own] += 1
    moments = np.array([MOMENTS.index(moment) for moment in plays.values()])
    by_moment = np.tensordot(moments[:, None] == moments, counts, axes=1)
    table: Floats = np.full(len(Outcome), 1 / len(Outcome))
    for level in (
        by_moment.sum((1, 2), keepdims=True),
        by_moment.sum(2, keepdims=True),
        counts.sum(2, keepdims=True),
        counts,
    ):
        table = level + 30 * table
        table /= table.sum(axis=-1, keepdims=True)
    return table


def _first_bots_edge(cases: Sequence[PlayCase], swings: Floats) -> Floats:
    """By moment and fitness: the loss from sending a bot first who is less than fit."""
    levels = np.arange(len(STATES["fitness"]))
    rows = np.zeros((len(cases), 1 + len(MOMENTS)))
    for row, case in zip(rows, cases, strict=True):
        fitter = case.private[0].fitness_state - np.mean([each.fitness_state for each in case.private])
        row[[0, 1 + MOMENTS.index(case.facts.moment)]] = fitter, fitter / 2
    shared, *own = Ridge(100.0).fit(rows, swings).coef_
    return np.outer(shared + np.array(own) / 2, levels - levels[-1])
