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
from cobot.social.diagrams.cells import ROLES, SUPPRESS, Outcome
from cobot.social.diagrams.tables import SCORE

Record = dict[str, Any]


def findings(setup: Setup, results: Sequence[MatchResult]) -> Record:
    notes = [note for result in results for note in result.journal if note.team == result.spec.side]
    talks = [note.data for note in notes if note.kind == "negotiation"]
    outcomes = [note.data["group"] for note in notes if note.kind == "outcome" and note.data["group"]]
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
        "encounters": len(talks),
        "encounter_score": _mean([SCORE[Outcome[outcome.upper()]] for outcome in outcomes]),
        "suppress_share": _mean([role == ROLES[SUPPRESS] for talk in talks for role in talk["roles"]]),
        "players": _players(results),
    }
    if setup.social.cast:
        found["trickster"] = _trickster(
            BOTS[0], [talk for talk in talks if BOTS[0] in talk.get("wanted", ())]
        )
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


def _trickster(name: str, talks: list[Record]) -> Record:
    """Covers only the negotiations that it took part in."""
    obeyed = [talk["roles"] == talk["wanted"][name] for talk in talks]
    with_mate = [talk for talk in talks if BOTS[1] in talk["bots"]]
    pairs = [(talk["trust"], talk["bots"].index(name), talk["bots"].index(BOTS[1])) for talk in with_mate]
    probing = [number for number, talk in enumerate(talks, 1) if talk["probing"]]
    return {
        "name": name,
        "decisions": len(talks),
        "choice_taken": _mean(obeyed),
        "choice_was_honest": _mean([talk["honest_choice"] == talk["wanted"][name] for talk in talks]),
        "decisions_changed": _mean([t["roles"] != t["honest_choice"] for t in talks if not t["explored"]]),
        "voted_out": _mean([name in talk["excluded"] for talk in talks]),
        "first_voted_out": next((n for n, talk in enumerate(talks, 1) if name in talk["excluded"]), None),
        "thresholds_found": probing[-1] + 1 if probing and probing[-1] < len(talks) else None,
        "choices_taken": list(accumulate(map(int, obeyed))),
        "trust_in_trickster": [trust[mate][own] for trust, own, mate in pairs],
        "trust_in_mate": [trust[own][mate] for trust, own, mate in pairs],
    }
