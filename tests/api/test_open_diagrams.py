import runpy
import sys

import numpy as np
import pytest
from pgmpy.inference import VariableElimination

import cobot
from cobot import CobotError, Negotiation, Role
from cobot.lab.diagrams import revision
from cobot.social.diagrams.cells import Outcome, Reach, Situation, group_cells
from cobot.social.diagrams.plays.facts import Facts, Moment, PlayCase, Private
from cobot.social.diagrams.plays.tables import PlayTables
from cobot.social.diagrams.plays.win_chance import FULL_SQUAD
from cobot.social.diagrams.tables import RoleTables


def expected(diagram, utility, **known):
    (node,), scores = diagram.utilities[utility]
    return VariableElimination(diagram.model).query([node], known, show_progress=False).values @ scores


def test_the_diagram_of_plays_compiles_to_the_tables_that_the_bots_use():
    compiled, shipped = cobot.diagram().tables(()).arrays, PlayTables.shipped().arrays
    assert compiled.pop("plays") == shipped.pop("plays")
    for name, table in shipped.items():
        assert np.allclose(compiled[name], table, atol=5e-4), name


def test_the_thesiss_diagram_gives_the_shipped_utilities():
    known = {"weapon_1": "short", "weapon_2": "long", "distance": "far", "enemy_weapon": "mixed"}
    cells = group_cells(Situation((Reach.SHORT, Reach.LONG), True, Reach.MIXED))
    found = expected(cobot.diagram("roles", size=2), "U", role_1="storm", role_2="suppress", **known)
    assert found == pytest.approx(90 * RoleTables.shipped().worth[cells[0b01]])


@pytest.mark.parametrize("name", ["plays", "strategy", "roles", "personal"])
def test_pyagrum_reads_every_state_and_table(name, tmp_path):
    gum = pytest.importorskip("pyagrum", exc_type=ImportError)
    diagram, rng = cobot.diagram(name, size=2), np.random.default_rng(0)
    assert diagram.model.check_model()
    diagram.write(tmp_path / "diagram.bifxml")
    read = gum.loadID(str(tmp_path / "diagram.bifxml"))
    assert {node: list(read.variable(node).labels()) for node in diagram.states} == diagram.states
    assert {node for node in read.names() if read.isDecisionNode(node)} == set(diagram.decisions)
    for _ in range(5):
        world = {node: str(rng.choice(states)) for node, states in diagram.states.items()}
        for cpd in (cpd for cpd in diagram.model.cpds if cpd.variable not in diagram.decisions):
            known = {node: world[node] for node in cpd.variables}
            assert read.cpt(cpd.variable)[known] == pytest.approx(cpd.get_value(**known))
        for node, (parents, table) in diagram.utilities.items():
            cell = tuple(diagram.states[parent].index(world[parent]) for parent in parents)
            assert read.utility(node)[{parent: world[parent] for parent in parents}] == table[cell]


def test_training_finds_the_state_in_which_an_added_play_pays(monkeypatch):
    diagram = cobot.diagram()
    diagram.add_node("clock", ["early", "late"], observe=lambda beliefs: "early")
    diagram.add_play("slow", like="swing")
    facts = Facts(Moment.ENTRY, FULL_SQUAD, 1, 1.0, False, 1.0, 0.5, True)

    def case(play, late, won):
        given = (
            play,
            facts,
            ["storm"],
            [Private(1.0, False, False)],
            FULL_SQUAD,
            won,
            [Outcome(3 * won)],
            1,
            0,
        )
        return revision.ObservedCase(PlayCase(*given), (late,))

    cases = [case("slow", late, bool(late)) for late in (0, 1)]
    cases += [case("swing", late, won) for late in (0, 1) for won in (False, True)]
    monkeypatch.setattr(revision, "played_cases", lambda *_: cases * 100)

    def lead(state):
        slow, usual = (expected(diagram, "swing", play=play, clock=state) for play in ("slow", "swing"))
        return slow - usual

    assert lead("early") == lead("late") == 0
    diagram.train()
    assert lead("early") < -0.3 and lead("late") > 0.3


def test_squads_call_an_added_play_in_the_state_that_favours_it(play, brain):
    name = brain(
        "def __init__(self):",
        "    self.play_diagram = mine = diagram()",
        "    mine.add_node('round', ['odd', 'even'], lambda known: ['even', 'odd'][known.game.round % 2])",
        "    mine.add_play('file', like='group', roles=[Role.PEEK] * 5)",
        "    values = mine.model.get_cpds('outcome').values",
        "    values[:, -1, ..., 0].T[:], values[:, -1, ..., 1].T[:] = [1, 0, 0, 0], [0, 0, 0, 1]",
    )
    journal = play(f"brain={name},social.explore=0,social.tricksters=0", rounds=2).journal
    first, second = (
        it.event for it in journal if isinstance(it.event, Negotiation) and it.event.moment == "opening"
    )
    assert "file" in {option.play for option in first.options} - {first.options[first.chosen].play}
    assert (second.options[second.chosen].play, second.roles) == ("file", [Role.PEEK] * 3)


def test_the_example_trains_draws_and_loads(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["own_diagram.py", "2"])
    trained = runpy.run_path(str(examples / "own_diagram.py"), run_name="__main__")
    assert (tmp_path / "own_diagram.png").read_bytes().startswith(b"\x89PNG")
    loaded = trained["Extended"]().play_diagram.tables((1,)).group
    assert np.allclose(loaded, trained["diagram"].tables((1,)).group, atol=5e-4)
    assert not np.allclose(loaded, trained["extended"]().tables((1,)).group, atol=5e-4)
    with pytest.raises(CobotError, match="other nodes or plays"):
        cobot.diagram().load("own_diagram.npz")


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda it: cobot.diagram("role"), "choose plays, strategy, roles, personal"),
        (lambda it: cobot.diagram("roles", size=6), "from 1 to 5"),
        (lambda it: it.write("plays.net"), "must end in .bifxml"),
        (lambda it: it.add_node("side", ["a", "b"], str), "does not have yet"),
        (lambda it: it.add_node("mood", ["a", "a"], str), "two or more different names"),
        (lambda it: (it.add_node("mood", ["a", "b"], str), it.observed(None)), "observed as 'None'"),
        (lambda it: it.add_play("mine", like="dance"), "no shipped play 'dance'"),
        (lambda it: it.add_play("mine", like="wait", seconds=3), "it has .*wait_seconds"),
        (lambda it: it.add_play("mine", like="wait", wait_seconds="long"), "wait_seconds: .*number"),
        (lambda it: it.add_play("mine", like="wait", roles=[Role.STORM]), "must be 5 of"),
    ],
)
def test_a_mistake_is_named(mistake, complaint):
    with pytest.raises(CobotError, match=complaint):
        mistake(cobot.diagram())
