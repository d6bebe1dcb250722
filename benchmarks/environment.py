"""Steps a second of `cobot.parallel_env()`, in CPU time.

A step is one call of `step`: every living agent's action, 0.1 s of play, and every observation. Resets are
counted in, and drawing the random actions is not.
"""

import argparse
import time

import numpy as np

import cobot


def measure(steps: int, size: int, hold: int, against: str | None) -> tuple[float, float, int]:
    """Steps a second, agents alive on average, and rounds. Each agent draws anew every `hold` steps."""
    with cobot.parallel_env(size=size, against=against) as env:
        names, choices = env.possible_agents, [len(env.roles), len(env.destinations)]
        drawn = np.random.default_rng(0).integers(choices, size=(steps // hold + 1, len(names), 2))
        actions = [dict(zip(names, each, strict=True)) for each in drawn]
        agents = rounds = 0
        began = time.process_time()
        env.reset(seed=0)
        for step in range(steps):
            agents += len(env.agents)
            env.step({name: actions[step // hold][name] for name in env.agents})
            if not env.agents:
                rounds += 1
                env.reset()
        return steps / (time.process_time() - began), agents / steps, rounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=20_000)
    steps = parser.parse_args().steps
    measure(1, 1, 1, "cobot")  # Loads the compiled code.
    print(
        "| A side | New action every | Opponent | Steps a second | Agents alive | Rounds |\n"
        + "|---" * 6
        + "|"
    )
    cases = [(5, 1, None), (5, 10, None), (5, 100, None), (3, 1, None), (16, 1, None), (5, 10, "cobot")]
    for size, hold, against in cases:
        speed, agents, rounds = measure(steps, size, hold, against)
        print(f"| {size} | {hold} | {against or 'agents'} | {speed:,.0f} | {agents:.1f} | {rounds} |")


if __name__ == "__main__":
    main()
