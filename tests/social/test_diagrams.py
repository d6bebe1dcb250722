import subprocess
import sys
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobot.social.deception.casting import Member
from cobot.social.diagrams import cells, models
from cobot.social.diagrams.cells import GUNS, Outcome, Reach, Situation
from cobot.social.diagrams.generalisation import generalise
from cobot.social.diagrams.learning import Case, learn, pool_case
from cobot.social.diagrams.tables import CaseCounts, RoleTables
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.role_choice import RoleChooser
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society
from cobot.support.errors import CobotError

SITUATION = Situation(
    (Reach.LONG, Reach.SHORT, Reach.MEDIUM), True, Reach.MIXED, enemies=2, health=1, armor=0
)
EVIDENCE = {"weapon_1": 2, "weapon_2": 0, "weapon_3": 1, "distance": 1}


@pytest.fixture(scope="module")
def outcomes():
    return np.random.default_rng(1).dirichlet(np.ones(4), cells.CELLS)


@pytest.fixture(scope="module")
def tables(outcomes):
    return models.compile_tables(outcomes)


def seated(tables, size=3, **settings):
    society = Society(tables)
    squad = [Member(society.character(f"bot {n}"), Personality.HONEST) for n in range(size)]
    given = SocialSettings(**settings), society, np.random.default_rng(0)
    return RoleChooser(*given, Negotiator(*given)), squad, society


def independent_utility(diagram, evidence):
    """Solves the same diagram with pyagrum, once the evidence is seen and the decisions made."""
    reason = "needs pyAgrum and the OpenMP runtime: apt-get install libgomp1"
    pyagrum = pytest.importorskip("pyagrum", reason=reason, exc_type=ImportError)
    solver = pytest.importorskip("pyagrum.influence_diagram")
    theirs = solver.InfluenceDiagram()
    for cpd in diagram.network.get_cpds():
        add = theirs.addDecisionNode if cpd.variable in diagram.decisions else theirs.addChanceNode
        add(pyagrum.LabelizedVariable(cpd.variable, "", int(cpd.variable_card)))
    for parent, child in diagram.network.edges:
        theirs.addArc(parent, child)
    for cpd in diagram.network.get_cpds():
        if cpd.variable not in diagram.decisions:
            table = theirs.cpt(cpd.variable)
            table.fillWith(
                cpd.values.transpose([cpd.variables.index(n) for n in table.names[::-1]]).ravel().tolist()
            )
    for name, (parents, values) in diagram.utilities.items():
        theirs.addUtilityNode(pyagrum.LabelizedVariable(name, "", 1))
        for parent in reversed(parents):
            theirs.addArc(parent, name)
        theirs.utility(name).fillWith(values.ravel().tolist())
    inference = solver.ShaferShenoyLIMIDInference(theirs)
    inference.addNoForgettingAssumption(diagram.decisions)
    inference.setEvidence(evidence)
    inference.makeInference()
    return inference.MEU()["mean"]


def roles_of(distribution):
    roles = cells.distributions(3)[distribution].tolist()
    return EVIDENCE | {"enemy_weapon": 3} | {f"role_{n + 1}": role for n, role in enumerate(roles)}


@pytest.mark.parametrize(("bot", "distribution"), [(0, 1), (1, 4), (2, 6)])
def test_personal_lists_agree_with_pyagrum_also_after_learning(outcomes, tables, bot, distribution):
    chooser, squad, society = seated(tables, rules="paper")
    case = Case(SITUATION, distribution, Outcome.PARTIAL_WIN, (Outcome.TOTAL_LOSS,) * 3)
    learn(society, [member.character for member in squad], case)
    counts = outcomes * tables.sample + squad[bot].character.cases.counts
    diagram = models.personal_diagram(3, counts / counts.sum(axis=1, keepdims=True), bot)
    for personality, lists in enumerate(chooser.utilities.lists([m.character for m in squad], SITUATION)):
        expected = independent_utility(diagram, roles_of(distribution) | {"personality": personality})
        assert lists[bot, distribution] == pytest.approx(expected)


def test_cooperative_utilities_agree_with_pyagrum(outcomes, tables):
    chooser, squad, _ = seated(tables, model="cooperative", explore=0)
    sides = {"friendly_number": 2, "friendly_health": 1, "friendly_armor": 0, "enemy_number": 1}
    diagram = models.strategy_diagram(3, outcomes)
    strategies = [independent_utility(diagram, EVIDENCE | sides | {"strategy": n}) for n in range(4)]
    roles = [independent_utility(models.roles_diagram(3, outcomes), roles_of(n)) for n in range(8)]
    assert chooser.utilities.of_strategies(SITUATION) == pytest.approx(strategies)
    assert chooser.utilities.of_distributions(SITUATION) == pytest.approx(roles)
    open_to_it = [n for n in range(8) if n.bit_count() == np.argmax(strategies)]
    assert chooser.decide(squad, SITUATION).chosen == max(open_to_it, key=roles.__getitem__)


def test_an_uncertain_case_is_shared_out_by_probability(tables):
    pool = CaseCounts()
    pool_case(pool, tables, Case(SITUATION, 0b101, Outcome.TOTAL_WIN, (Outcome.TOTAL_WIN,) * 3))
    shares = pool.counts[cells.strategy_cells(SITUATION)[2], Outcome.TOTAL_WIN]
    assert shares == pytest.approx(tables.danger(SITUATION))
    assert shares.sum() == pytest.approx(1) and shares.max() < 1


@given(st.lists(st.tuples(st.sampled_from(GUNS), st.integers(0, 1)), min_size=1, max_size=5), st.randoms())
def test_bots_that_differ_only_in_order_share_their_cells(parts, random):
    def cells_of(parts):
        weapons, roles = zip(*parts, strict=True)
        situation, played = Situation(weapons, False, Reach.SHORT), cells.distribution_of(list(roles))
        own = cells.own_cells(situation)[:, played]
        assert [cells.SEATS[(cell - cells.GROUP.size) // 8][0] for cell in own] == parts
        return cells.group_cells(situation)[played], sorted(own)

    assert cells_of(parts) == cells_of(random.sample(parts, len(parts)))


def holding_pays(situation, played, rng):
    """A world where long guns should suppress and the rest should storm."""
    roles = cells.distributions(len(situation.weapons))[played]
    right = np.mean([(gun == Reach.LONG) == role for gun, role in zip(situation.weapons, roles, strict=True)])
    outcome = Outcome.TOTAL_WIN if rng.random() < right**2 else Outcome.PARTIAL_WIN
    return Case(situation, played, outcome, (outcome,) * len(roles))


@pytest.mark.parametrize("model", ["personal", "cooperative"])
def test_exploring_finds_the_roles_that_paper_rules_never_try(model):
    def last_choices(rules):
        chooser, squad, society = seated(RoleTables.blank(), 2, model=model, rules=rules, explore=0.2)
        situation, rng, choices = (
            Situation((Reach.LONG, Reach.SHORT), True, Reach.SHORT),
            np.random.default_rng(3),
            [],
        )
        for _ in range(300):
            choices.append(chooser.decide(squad, situation).chosen)
            learn(society, [m.character for m in squad], holding_pays(situation, choices[-1], rng))
        return np.bincount(choices[-50:]).argmax()

    assert (last_choices("default"), last_choices("paper")) == (0b10, 0b00)


def test_the_tendency_of_small_squads_carries_over_to_large_ones(tables):
    rng, pool = np.random.default_rng(0), CaseCounts()
    for _ in range(1500):
        situation = Situation(tuple(GUNS[gun] for gun in rng.integers(3, size=2)), False, Reach.SHORT)
        pool_case(pool, tables, holding_pays(situation, int(rng.integers(4)), rng))
    chooser, squad, _ = seated(models.compile_tables(generalise(pool.counts)), 4, explore=0)
    unseen = Situation((Reach.SHORT, Reach.LONG, Reach.MEDIUM, Reach.LONG), False, Reach.SHORT)
    assert chooser.decide(squad, unseen).chosen == 0b0101


def test_shipped_danger_levels_are_the_diagrams(tables):
    assert RoleTables.shipped().enemy_danger == pytest.approx(tables.enemy_danger, abs=1e-3)
    assert RoleTables.shipped().friendly_danger == pytest.approx(tables.friendly_danger, abs=1e-3)


def test_playing_does_not_import_pgmpy():
    code = "import sys, cobot.mind.squads, cobot.service.storage.store; sys.exit('pgmpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_released_tables_are_saved_again_as_a_model_file_with_nothing_lost(release, tmp_path):
    old = RoleTables.load(Path(__file__).parents[1] / "released" / release / "roles.tables")
    (file := tmp_path / "roles.tables").write_bytes(old.packed)
    new = RoleTables.load(file)
    assert old.worth.any() and all(map(np.array_equal, astuple(old), astuple(new)))
    with np.load(file) as arrays:
        assert (arrays["kind"], arrays["version"]) == ("role tables", 2)


@pytest.mark.parametrize("change", [{"sample": 0.0}, {"worth": np.full(cells.CELLS, 2.0)}])
def test_tables_with_impossible_values_are_refused(change):
    with pytest.raises(CobotError, match="out of range"):
        RoleTables.from_bytes(replace(RoleTables.shipped(), **change).packed)
