"""Turns a set-up's matches into the figures that the thesis reports."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any

from cobot.lab.experiments.runner import BOTS
from cobot.lab.experiments.setups import Setup
from cobot.lab.matches.match import MatchResult
from cobot.lab.matches.report import win_interval
from cobot.mind.events import EncounterBegan, EncounterEnded, Negotiation
from cobot.social.diagrams.tables import SCORE
from cobot.wire.messages import Role

Record = dict[str, Any]


def findings(setup: Setup, results: Sequence[MatchResult]) -> Record:
    events = [note.event for result in results for note in result.journal if note.team == result.spec.side]
    negotiations = [event for event in events if isinstance(event, Negotiation)]
    encounters = [event for event in events if isinstance(event, EncounterBegan)]
    outcomes = [event.group for event in events if isinstance(event, EncounterEnded)]
    won, played = [result.won for result in results], [len(result.rounds) for result in results]
    found: Record = {
        "title": setup.title,
        "rounds": sum(played),
        "won": sum(won),
        "win_rate": sum(won) / sum(played),
        "interval": list(win_interval(won, played)),
        "thesis": setup.thesis and dict(zip(("won", "rounds"), setup.thesis, strict=True)),
        "won_by_match": won,
        "rounds_by_match": played,
        "encounters": len(encounters),
        "encounter_score": _mean([SCORE[outcome] for outcome in outcomes if outcome is not None]),
        "suppress_share": _mean([role == Role.SUPPRESS for each in encounters for role in each.agreed]),
        "players": _players(results),
    }
    if setup.social.cast:
        found["trickster"] = _trickster(BOTS[0], negotiations)
    return found


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _players(results: Sequence[MatchResult]) -> Record:
    totals = {name: Counter(kills=0, deaths=0) for name in BOTS}
    for result in results:
        for score in result.players:
            if score.team == result.spec.side:
                # The server shows a name behind its prefix.
                totals[score.name.split()[-1]].update(kills=score.kills, deaths=score.deaths)
    return {name: dict(total) for name, total in totals.items()}


def _trickster(name: str, negotiations: list[Negotiation]) -> Record:
    """Covers only the negotiations that it took part in."""
    joined = [(each, each.debate) for each in negotiations if each.debate and name in each.debate.wanted]
    debates = [debate for _, debate in joined]
    obeyed = [each.chosen == debate.wanted[name] for each, debate in joined]
    changed = [each.chosen != debate.honest_choice for each, debate in joined if not each.explored]
    pairs = [
        (debate.trust, each.bots.index(name), each.bots.index(BOTS[1]))
        for each, debate in joined
        if BOTS[1] in each.bots
    ]
    probing = [number for number, debate in enumerate(debates, 1) if debate.probing]
    return {
        "name": name,
        "decisions": len(debates),
        "choice_taken": _mean(obeyed),
        "choice_was_honest": _mean([debate.honest_choice == debate.wanted[name] for debate in debates]),
        "decisions_changed": _mean(changed),
        "voted_out": _mean([name in debate.excluded for debate in debates]),
        "first_voted_out": next((n for n, debate in enumerate(debates, 1) if name in debate.excluded), None),
        "thresholds_found": probing[-1] + 1 if probing and probing[-1] < len(debates) else None,
        "choices_taken": list(accumulate(map(int, obeyed))),
        "trust_in_trickster": [trust[mate][own] for trust, own, mate in pairs],
        "trust_in_mate": [trust[own][mate] for trust, own, mate in pairs],
    }
