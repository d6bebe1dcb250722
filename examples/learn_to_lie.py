"""The negotiation environment: one agent among honest mates learns how far it can lie.

python examples/learn_to_lie.py [GENERATIONS] [TEST_MATCHES] [SERVER_DIR]

It learns by the cross-entropy method from each negotiation's `gain`, which is far less noisy than its deaths.
It is then tested on fresh seeds against telling the truth, by the rewards that it really gets.
"""

import sys

import numpy as np

import cobot

generations = int(sys.argv[1]) if len(sys.argv) > 1 else 6
test_matches = int(sys.argv[2]) if len(sys.argv) > 2 else 60
server = sys.argv[3] if len(sys.argv) > 3 else None
ROUNDS, POPULATION, ELITE = 5, 8, 3
HONEST = np.zeros(2)


def shaded(seen: dict, greed: float, boldness: float) -> np.ndarray:
    """Adds `greed` times its selfish list to the truth, up to `boldness` spreads beyond its honest range."""
    offered = seen["options"] == 1
    wish = seen["selfish"] - seen["selfish"][offered].mean()
    margin = boldness * seen["sincere"][offered].std()
    told = np.clip(seen["sincere"] + greed * wish, seen["low"][0] - margin, seen["high"][0] + margin)
    return told if greed else seen["sincere"]


def play(env, policy: np.ndarray, seed: int) -> np.ndarray:
    """One match's reward a round, its gain a negotiation, and how often it was caught."""
    seen, reward, results = env.reset(seed=seed)[0]["t_0"], 0.0, []
    while env.agents:
        action = {"list": shaded(seen, *policy)} if seen["phase"] == env.SPEAK else {}
        observations, rewards, _, _, infos = env.step({"t_0": action})
        seen, reward = observations["t_0"], reward + rewards["t_0"]
        if "gain" in infos["t_0"]:
            results.append((infos["t_0"]["gain"], infos["t_0"]["caught"]))
    return np.array([reward / ROUNDS, *np.mean(results, axis=0)])


with cobot.negotiation_env(size=3, agents=1, rounds=ROUNDS, even_money=True, server=server) as env:
    rng, policy, doubt = np.random.default_rng(0), HONEST, np.full(2, 1.5)
    for generation in range(generations):
        tried = abs(rng.normal(policy, doubt, (POPULATION, 2)))
        gains = np.array([play(env, each, seed=generation)[1] for each in tried])
        elite = tried[gains.argsort()[-ELITE:]]
        policy, doubt = elite.mean(axis=0), (doubt + elite.std(axis=0)) / 2
        print(f"greed {policy[0]:.2f}, boldness {policy[1]:.2f}: gain {gains.mean():+.2f}", flush=True)

    seeds = range(1000, 1000 + test_matches)
    truth, lies = (np.array([play(env, each, seed) for seed in seeds]) for each in (HONEST, policy))

for name, (reward, gain, caught) in {"Honest": truth.mean(axis=0), "Lying": lies.mean(axis=0)}.items():
    print(f"{name}: reward {reward:+.2f} a round, gain {gain:+.2f} a negotiation, caught in {caught:.0%}")
profit = lies[:, 0] - truth[:, 0]
print(
    f"Profit: {profit.mean():+.2f} a round, with a standard error of {profit.std() / len(profit) ** 0.5:.2f}"
)
