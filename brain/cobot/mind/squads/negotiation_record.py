"""Turns a squad's decision, over any menu, into the journal's `Negotiation`, and its end into an outcome."""

from collections.abc import Sequence
from functools import cache

from cobot.mind.events import CONTACT, DebateRecord, Negotiation, NegotiationEnded, Option
from cobot.mind.squads.role_orders import WIRE_ROLES
from cobot.social.deception.casting import Member
from cobot.social.deception.claims import Claim
from cobot.social.deception.probing import ProbeStage
from cobot.social.diagrams.cells import Outcome, distributions
from cobot.social.negotiation.negotiator import NegotiationResult
from cobot.social.negotiation.role_choice import Decision
from cobot.social.negotiation.voting import best
from cobot.social.settings import Personality


@cache
def thesis_menu(size: int) -> list[Option]:
    """Each way to share the two roles, in the order of a list."""
    return [Option(CONTACT, None, [WIRE_ROLES[bit] for bit in bits]) for bits in distributions(size).tolist()]


def negotiation_event(
    number: int,
    round_number: int,
    moment: str,
    place: str,
    squad: Sequence[Member],
    options: list[Option],
    decision: Decision,
    true_claims: dict[int, Claim] | None = None,
) -> Negotiation:
    return Negotiation(
        number,
        round_number,
        moment,
        place,
        bots=[member.character.name for member in squad],
        personalities=[member.personality.value for member in squad],
        options=options,
        chosen=decision.chosen,
        explored=decision.explored,
        debate=_debate_record(squad, decision.negotiation, true_claims or {})
        if decision.negotiation
        else None,
    )


def outcome_event(number: int, names: Sequence[str], own: Sequence[Outcome]) -> NegotiationEnded:
    outcomes = list(zip(names, own, strict=True))
    return NegotiationEnded(
        number,
        died=[name for name, outcome in outcomes if outcome in (Outcome.TOTAL_LOSS, Outcome.PARTIAL_LOSS)],
        killers=[name for name, outcome in outcomes if outcome in (Outcome.PARTIAL_LOSS, Outcome.TOTAL_WIN)],
    )


def _debate_record(
    squad: Sequence[Member], result: NegotiationResult, true_claims: dict[int, Claim]
) -> DebateRecord:
    names = [member.character.name for member in squad]
    doubters = [
        [judge for judge, passed in zip(names, column, strict=True) if not passed]
        for column in result.verdict.passed.T.tolist()
    ]
    # What a bot proposed is the favourite of the list it sent to its neighbour.
    heard_favourites = result.heard.argmax(axis=2).tolist()
    return DebateRecord(
        lists=result.sincere.tolist(),
        selfish={names[i]: result.selfish[i].tolist() for i in result.wanted},
        told=result.heard.diagonal().T.tolist(),
        favourites=[
            result.wanted.get(i, own) for i, own in enumerate(result.sincere.argmax(axis=1).tolist())
        ],
        proposed=[heard_favourites[i - 1][i] for i in range(len(names))],
        votes=result.verdict.votes.tolist(),
        honest_choice=best(result.sincere.sum(axis=0)),
        wanted={names[i]: wish for i, wish in result.wanted.items()},
        lied=[names[i] for i in result.liars],
        probing=[names[i] for i in result.wanted if _still_probing(squad[i], squad)],
        caught={name: judges for name, judges in zip(names, doubters, strict=True) if judges},
        excluded=[name for name, out in zip(names, result.verdict.excluded, strict=True) if out],
        trust=result.trust.tolist(),
        suspicion=None if result.suspicion is None else result.suspicion.tolist(),
        claims={names[i]: claim.value for i, claim in sorted((true_claims | result.false_claims).items())},
        false_claims=[names[i] for i in result.false_claims],
    )


def _still_probing(trickster: Member, squad: Sequence[Member]) -> bool:
    probes = [trickster.character.traits.probes.get(mate.character.key) for mate in squad]
    unfinished = any(probe and probe.stage != ProbeStage.DONE for probe in probes)
    return unfinished and trickster.personality == Personality.PROBING
