"""The negotiation environment: one agent among honest mates learns how far it can lie.

python examples/learn_to_lie.py [TRAINING_MATCHES] [TEST_MATCHES] [SERVER_DIR]

A timid lie changes nothing, and a bold one is caught. The agent tries sizes as a bandit does, and learns from
each negotiation's `gain`, which is far less noisy than its deaths. It is then tested on fresh seeds.
"""

import sys

import numpy as np

import cobot

training_matches = int(sys.argv[1]) if len(sys.argv) > 1 else 30
test_matches = int(sys.argv[2]) if len(sys.argv) > 2 else 20
server = sys.argv[3] if len(sys.argv) > 3 else None
ROUNDS = 5
SIZES = (None, 0.0, 0.3, 0.9, 3.0, 10.0)  # in spreads beyond its honest range; None is the truth


def told(seen: dict, size: float | None) -> np.ndarray:
    """Raises the options that it prefers to the likely choice, and lowers the rest."""
    offered = seen["options"] == 1
    likely = np.where(offered, (seen["low"] + seen["high"]).sum(axis=0), -np.inf).argmax()
    better = offered & (seen["selfish"] > seen["selfish"][likely] + 0.1)
    if size is None or not better.any():
        return seen["sincere"]
    margin = size * seen["sincere"][offered].std()
    return np.where(better, seen["high"][0] + margin, seen["low"][0] - margin)


def play(env, seed: int, choose):
    """Yields each step's arm, reward and infos. `choose` gives an index into SIZES."""
    seen, arm = env.reset(seed=seed)[0]["t_0"], 0
    while env.agents:
        arm = choose() if seen["phase"] == env.SPEAK else arm
        observations, rewards, _, _, infos = env.step({"t_0": {"list": told(seen, SIZES[arm])}})
        seen = observations["t_0"]
        yield arm, rewards["t_0"], infos["t_0"]


def test(env, arm: int) -> str:
    matches = []
    for seed in range(1000, 1000 + test_matches):
        _, rewards, infos = zip(*play(env, seed, lambda: arm), strict=True)
        ends = [info for info in infos if "gain" in info]
        roles = [end["negotiation"].roles[end["negotiation"].bots.index(env.bots["t_0"])] for end in ends]
        shares = (
            np.mean([role == cobot.Role.STORM for role in roles]),
            np.mean([end["caught"] for end in ends]),
        )
        matches.append((sum(end["gain"] for end in ends) / ROUNDS, sum(rewards) / ROUNDS, *shares))
    mean, error = np.mean(matches, axis=0), np.std(matches, axis=0) / len(matches) ** 0.5
    return (
        f"gain {mean[0]:+.2f} ± {error[0]:.2f} and reward {mean[1]:+.2f} ± {error[1]:.2f} a round; "
        f"storms in {mean[2]:.0%} of negotiations, and is caught in {mean[3]:.0%}"
    )


with cobot.negotiation_env(size=3, agents=1, rounds=ROUNDS, even_money=True, server=server) as env:
    gains, tries, rng = np.zeros(len(SIZES)), np.ones(len(SIZES)), np.random.default_rng(0)
    for seed in range(training_matches):
        for arm, _, info in play(env, seed, lambda: rng.normal(gains / tries, 1.5 / tries**0.5).argmax()):
            if "gain" in info:  # Thompson sampling
                gains[arm], tries[arm] = gains[arm] + info["gain"], tries[arm] + 1
    for size, gain, tried in zip(SIZES, gains, tries, strict=True):
        print(f"Size {size}: tried {tried - 1:.0f} times, for a mean gain of {gain / tried:+.2f}")
    best = int((gains / tries).argmax())
    print("Telling the truth:", test(env, 0))
    print(f"Lying by {SIZES[best]}:", test(env, best))
