"""What a detector does to a probing trickster on a real server, and what it costs a negotiation.

Run: python benchmarks/detector.py MODEL SERVER
"""

import sys
from pathlib import Path
from statistics import fmean

from cobot.lab.experiments.findings import findings
from cobot.lab.experiments.runner import BOTS, Conditions, play_together
from cobot.lab.experiments.setups import SETUPS, Setup
from cobot.lab.matches.contestants import Yapb
from cobot.mind.events import Negotiation
from cobot.social.detection.detector import ACCUSING, Detector
from cobot.social.settings import SocialSettings
from negotiation import HONEST, time_negotiations

ROUNDS = 50


def outcome(setup: Setup, server: Path) -> str:
    conditions = Conditions(server, "de_dust", Yapb(3), ROUNDS, seed=7)
    [results] = play_together([setup], conditions, lambda rounds: None)
    events = [note.event for result in results for note in result.journal]
    debated = [event for event in events if isinstance(event, Negotiation) and event.debate]
    seats = [(each, seat) for each in debated for seat, name in enumerate(each.bots) if name != BOTS[0]]
    out = fmean(each.bots[seat] in each.excluded for each, seat in seats)
    suspicions = [(each.debate.suspicion or [], seat) for each, seat in seats if each.debate]
    accused = fmean(any(row[seat] > ACCUSING for row in rows) for rows, seat in suspicions)
    found = findings(setup, results)
    lied = fmean(BOTS[0] in each.lied for each in debated if BOTS[0] in each.bots)
    return (
        "{trickster[decisions]} decisions; the prober voted out of {trickster[voted_out]:.1%}, "
        "first in number {trickster[first_voted_out]}; changed {trickster[decisions_changed]:.1%}; "
        "won {won} of {rounds}".format_map(found)
        + f"; lied in {lied:.1%}; honest bots accused {accused:.1%}, voted out {out:.1%}"
    )


if __name__ == "__main__":
    for label, detector in (("without", None), ("with", Detector.load(Path(sys.argv[1])))):
        print(f"{label} the detector:", time_negotiations(SocialSettings(detector=detector), [HONEST] * 5))
        for name in ("probing-lax", "probing-default"):
            social = SETUPS[name].social.model_copy(update={"detector": detector})
            print(f"  {name}:", outcome(SETUPS[name]._replace(social=social), Path(sys.argv[2])), flush=True)
