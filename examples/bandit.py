"""The environment: terrorists learn, round by round, which site and role do best against CO-Bot.

python examples/bandit.py [ROUNDS] [SERVER_DIR]
"""

import sys

import numpy as np

import cobot

rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 40
server = sys.argv[2] if len(sys.argv) > 2 else None
plans = [(role, site) for site in ("A", "B") for role in (cobot.Role.STORM, cobot.Role.SUPPRESS)]
wins, tries, rng = np.zeros(len(plans)), np.zeros(len(plans)), np.random.default_rng(0)

with cobot.parallel_env(size=3, against="cobot", server=server, ticks=5) as env:
    bomb_down = env.features.index("bomb.known")
    for number in range(rounds):
        observations, infos = env.reset(seed=None if number else 0)
        plan = rng.beta(1 + wins, 1 + tries - wins).argmax()  # Thompson sampling
        role, site = plans[plan]
        while env.agents:
            goals = {name: "bomb" if observations[name][bomb_down] else site for name in env.agents}
            actions = {name: (role, env.destinations.index(goal)) for name, goal in goals.items()}
            observations, rewards, terminations, truncations, infos = env.step(actions)
        tries[plan] += 1
        wins[plan] += any(info["won"] for info in infos.values())

for (role, site), won, tried in zip(plans, wins, tries, strict=True):
    print(f"{role.name.lower()} at {site}: won {won:.0f} of {tried:.0f}")
