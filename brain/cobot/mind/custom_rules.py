"""Calls a team brain's rules of lying, voting, trust and choice, and checks what they give.

A rule gets its first arguments by position. Each further parameter is filled by its name, so a rule asks only
for what it needs.
"""

import inspect
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from itertools import permutations
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from cobot.mind.agenda import Agenda
from cobot.mind.events import BUY, Journal, Negotiation, NegotiationEnded, Note
from cobot.social.deception.tricksters import Lies, Openings
from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.diagrams.honest_range import HonestRange
from cobot.social.negotiation.custom import CustomRules, Dealing
from cobot.social.negotiation.voting import Hearing
from cobot.support.errors import CobotError


class _Parameters(NamedTuple):
    first: tuple[str, ...]
    further: tuple[str, ...] = ()


_AGENDA = ("squad", "menu", "situation")
_PAIR = ("judge", "subject", *_AGENDA)
RULES = {
    "lie": _Parameters(("sincere", "selfish", "trust"), (*_PAIR, "honest_range")),
    "vote": _Parameters(("passed", "trust"), (*_PAIR, "told", "own", "honest_range")),
    "trust": _Parameters(("before", "kept_faith"), _PAIR),
    "negotiate": _Parameters(("heard", "trust"), _AGENDA),
    "outcome": _Parameters(("negotiation", "died", "killers")),
}


class Rule:
    """One overridden method, and the further arguments that it asks for."""

    def __init__(self, name: str, method: Callable[..., Any]) -> None:
        (first, further), signature = RULES[name], inspect.signature(method)
        try:
            filled = signature.bind_partial(*first).arguments
        except TypeError:
            raise CobotError(f"{name} must begin with the parameters {', '.join(first)}") from None
        self._method, self.asks_for = method, list[str]()
        for each in (each for each in signature.parameters.values() if each.name not in filled):
            if each.name in further:
                self.asks_for.append(each.name)
            elif each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                meant = get_close_matches(each.name, further, 1)
                advice = f"did you mean {meant[0]}?" if meant else f"it has {', '.join(first + further)}"
                raise CobotError(f"{name} has no parameter {each.name!r}: {advice}")

    def __call__(self, agenda: Agenda | None, *first: object, **further: object) -> Any:
        asked = {
            key: further[key] if key in further else agenda and getattr(agenda, key) for key in self.asks_for
        }
        return self._method(*first, **asked)


class RuleCaller:
    """Runs one team brain's rules. Tell it each agenda before that negotiation."""

    def __init__(self, methods: Mapping[str, Callable[..., Any]]) -> None:
        self._rules = {name: Rule(name, method) for name, method in methods.items()}
        self._agenda = Agenda("", "", [], [])
        self._awaiting_outcome: dict[int, Negotiation] = {}

    @property
    def rules(self) -> CustomRules:
        return CustomRules(
            self._lies if "lie" in self._rules else None,
            self._votes if "vote" in self._rules else None,
            self._trust if "trust" in self._rules else None,
            self._choice if "negotiate" in self._rules else None,
        )

    @property
    def needs_thesis_menu(self) -> bool:
        """A rule that reads lists, and is told nothing else, can only take them for the thesis's."""
        return any(name in ("lie", "negotiate") and not rule.asks_for for name, rule in self._rules.items())

    def begin(self, agenda: Agenda) -> None:
        self._agenda = agenda

    def following(self, journal: Journal) -> Journal:
        """A journal that also calls the `outcome` rule, if there is one."""
        if not (outcome := self._rules.get("outcome")):
            return journal

        def follow(note: Note) -> None:
            journal(note)
            match event := note.event:
                case Negotiation() if event.moment == BUY:
                    outcome(None, event, [], [])
                case Negotiation():
                    self._awaiting_outcome[event.number] = event
                case NegotiationEnded():
                    outcome(None, self._awaiting_outcome.pop(event.number), event.died, event.killers)

        return follow

    def _about(self, judge: int, subject: int, honest_range: HonestRange | None) -> dict[str, object]:
        squad = self._agenda.squad
        bounds = honest_range and (honest_range.low[subject].copy(), honest_range.high[subject].copy())
        return {"judge": squad[judge], "subject": squad[subject], "honest_range": bounds}

    def _lies(self, openings: Openings) -> Lies:
        mates = range(len(openings.sincere))
        return {i: {k: self._lie(openings, k, i) for k in mates if k != i} for i in openings.tricksters}

    def _lie(self, openings: Openings, judge: int, subject: int) -> Floats | None:
        sincere, selfish = openings.sincere[subject], openings.selfish[subject]
        given = sincere.copy(), selfish.copy(), float(openings.trust[judge, subject])
        lie = self._rules["lie"](self._agenda, *given, **self._about(judge, subject, openings.honest_range))
        told = sincere if lie is None else np.asarray(lie, float)
        if told.shape != sincere.shape or not np.isfinite(told).all():
            raise CobotError(f"lie gave {told.tolist()}, not a list of {len(sincere)} finite numbers")
        return told if (told != sincere).any() else None

    def _votes(self, hearing: Hearing) -> Bools:
        votes = hearing.votes.copy()
        for k, i in permutations(range(len(votes)), 2):
            about = self._about(k, i, hearing.honest_range)
            about |= {"told": hearing.heard[k, i].copy(), "own": hearing.own[k].copy()}
            given = bool(hearing.passed[k, i]), float(hearing.trust[k, i])
            keep = self._rules["vote"](self._agenda, *given, **about)
            if not isinstance(keep, bool | np.bool_ | None):
                raise CobotError(f"vote gave {keep!r}, not True, False or None")
            votes[k, i] = votes[k, i] if keep is None else keep
        return votes

    def _trust(self, dealing: Dealing) -> float:
        before, kept_faith, judge, subject, over_a_list = dealing
        agenda = self._agenda if over_a_list else None
        after = self._rules["trust"](agenda, before, kept_faith, judge=judge, subject=subject)
        if not isinstance(after, Real) or not 0 <= float(after) <= 1:
            raise CobotError(f"trust gave {after!r}, not a number from 0 to 1")
        return float(after)

    def _choice(self, heard: Floats, trust: Floats) -> int:
        chosen, options = self._rules["negotiate"](self._agenda, heard.copy(), trust), heard.shape[-1]
        if not isinstance(chosen, Integral) or int(chosen) not in range(options):
            raise CobotError(f"negotiate gave {chosen!r}, not a whole number from 0 to {options - 1}")
        return int(chosen)
