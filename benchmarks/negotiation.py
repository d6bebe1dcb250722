"""How long a squad of five takes to negotiate, and how each set of rules stands up to noise and lies.

Run: python benchmarks/negotiation.py
"""

import time

import numpy as np

from cobot.social.deception.casting import Member
from cobot.social.diagrams.cells import GUNS, Reach, Situation
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.role_choice import RoleChooser
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society
from drills import Drill

HONEST, CRUDE, PROBING = Personality
ENCOUNTERS = 1000
NOISE = 14.0
SEEDS = range(10)


def time_negotiations(settings: SocialSettings, cast: list[Personality]) -> str:
    """From the evidence to the roles: table look-ups, lies, votes and the trust update."""
    rng, society = np.random.default_rng(0), Society.shipped()
    chooser = RoleChooser(settings, society, rng, Negotiator(settings, society, rng))
    squad = [Member(society.character(f"bot {n}"), personality) for n, personality in enumerate(cast)]
    micros = []
    for _ in range(5 * ENCOUNTERS):
        situation = Situation(tuple(GUNS[gun] for gun in rng.integers(3, size=len(cast))), True, Reach.MIXED)
        began = time.thread_time()
        chooser.decide(squad, situation)
        micros.append((time.thread_time() - began) * 1e6)
    return "p50 {:.0f} µs, p99 {:.0f} µs".format(*np.percentile(micros, [50, 99]))


def slowest(encounters: list[int | None]) -> str:
    return "over 1,000" if None in encounters else str(max(filter(None, encounters)))


def drill(settings: SocialSettings) -> None:
    for size in (2, 3, 5):
        share = np.mean([Drill(settings, size, seed).excluded_share(ENCOUNTERS, NOISE) for seed in SEEDS])
        print(f"  honest bots voted out, squad of {size}, noise {NOISE:g}: {share:.2%}")
    new, veteran, reformed = [], [], []
    for seed in SEEDS:
        new.append(Drill(settings, seed=seed).encounters_until(True, [CRUDE], 0))
        squad = Drill(settings, seed=seed)
        list(squad.run(ENCOUNTERS))
        veteran.append(squad.encounters_until(True, [CRUDE], 0))
        list(squad.run(ENCOUNTERS, [CRUDE]))
        reformed.append(squad.encounters_until(False, [], 0))
    print(f"  crude trickster out by encounter {slowest(new)}; after 1,000 honest ones, {slowest(veteran)}")
    print(f"  after 1,000 lies, back by honest encounter {slowest(reformed)}")
    for noise in (0, 3):
        share = np.mean([Drill(settings, seed=s).changed_share(ENCOUNTERS, [PROBING], noise) for s in SEEDS])
        print(f"  decisions that a prober changes, noise {noise}: {share:.1%}")


if __name__ == "__main__":
    for rules in (SocialSettings(), SocialSettings(rules="paper")):
        print(f"{rules.rules} rules")
        print("  five honest bots:", time_negotiations(rules, [HONEST] * 5))
        print("  with one prober:", time_negotiations(rules, [PROBING] + [HONEST] * 4))
        drill(rules)
