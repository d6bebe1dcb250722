"""Adds a node and a play to the diagram of plays, trains it, and plays with it.

python examples/own_diagram.py [ROUNDS] [SERVER_DIR]
cobot match --as cobot:brain=examples/own_diagram.py:Extended
"""

import sys

from pgmpy.inference import VariableElimination

import cobot

TRAINED = "own_diagram.npz"


def clock(beliefs: cobot.Beliefs) -> str:
    return "late" if beliefs.now - beliefs.live_since > 20 else "early"


def extended():
    diagram = cobot.diagram("plays")
    diagram.add_node("clock", ["early", "late"], observe=clock)
    diagram.add_play("long wait", like="wait", wait_seconds=15)
    return diagram


class Extended(cobot.TeamBrain):
    def __init__(self) -> None:
        self.play_diagram = extended()
        self.play_diagram.load(TRAINED)


if __name__ == "__main__":
    diagram = extended()
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    calls = diagram.train(rounds, server=sys.argv[2] if len(sys.argv) > 2 else None)
    diagram.save(TRAINED)
    diagram.draw("own_diagram.png")
    diagram.write("own_diagram.bifxml")
    print(f"Learned from {calls} calls, and wrote {TRAINED}, own_diagram.png and own_diagram.bifxml.")

    inference, (_, scores) = VariableElimination(diagram.model), diagram.utilities["swing"]
    for play in ("wait", "long wait"):
        for state in diagram.states["clock"]:
            known = {"play": play, "clock": state, "moment": "entry", "side": "terrorists"}
            points = 100 * inference.query(["outcome"], known, show_progress=False).values @ scores
            print(f"{play}, {state}: {points:+.1f} points of the chance to win")
