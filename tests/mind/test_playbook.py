import numpy as np
import pytest

from cobot.mind.strategy.playbook import Playbook
from cobot.social.diagrams.influence_diagram import InfluenceDiagram

GUESS = np.array([[0.45, 0.7], [0.7, 0.45]])


def test_its_one_line_agrees_with_the_influence_diagram_it_stands_for():
    playbook = Playbook(GUESS)
    playbook.learn(0, [4, 1], won=False)
    # That round counts 0.8 and 0.2 against the two habits, beside a first guess worth four rounds.
    wins = np.array([[1.8 / 4.8, 2.8 / 4.2], [0.7, 0.45]])
    diagram = InfluenceDiagram()
    diagram.decision("plan", 2)
    diagram.chance("habit", [], np.array([1.8, 1.2]) / 3)
    diagram.chance("outcome", ["plan", "habit"], np.stack([1 - wins, wins], axis=-1))
    diagram.utility("worth", ["outcome"], np.array([0.0, 1.0]))
    assert playbook.expected_wins() == pytest.approx(diagram.expected_utility("worth", ["plan"]))


def test_a_losing_plan_is_drawn_less_but_never_dropped():
    playbook, rng = Playbook(GUESS), np.random.default_rng(1)
    for _ in range(20):
        playbook.learn(0, [5, 0], won=False)
    assert 0.1 < np.mean([playbook.draw(rng) == 0 for _ in range(1000)]) < 0.25
