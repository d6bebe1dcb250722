"""Turns a squad's decision into the journal's `Negotiation` event."""

from collections.abc import Sequence

from cobot.mind.events import DebateRecord, Negotiation
from cobot.mind.squads.encounters import Encounter
from cobot.mind.squads.role_orders import WIRE_ROLES
from cobot.social.deception.casting import Member
from cobot.social.deception.probing import ProbeStage
from cobot.social.diagrams.cells import distributions
from cobot.social.negotiation.negotiator import NegotiationResult
from cobot.social.negotiation.role_choice import Decision
from cobot.social.settings import Personality
from cobot.wire.messages import Role


def negotiation_event(
    encounter: Encounter, place: str, squad: Sequence[Member], decision: Decision
) -> Negotiation:
    return Negotiation(
        encounter=encounter.number,
        place=place,
        bots=[member.character.name for member in squad],
        weapons=list(encounter.situation.weapons),
        far=encounter.situation.far,
        enemies=encounter.situation.enemies,
        roles=_roles(decision.chosen, len(squad)),
        explored=decision.explored,
        debate=_debate_record(squad, decision.negotiation) if decision.negotiation else None,
    )


def _debate_record(squad: Sequence[Member], result: NegotiationResult) -> DebateRecord:
    names, size = [member.character.name for member in squad], len(squad)
    # What a bot proposed is the favourite of the list it sent to its neighbour.
    favourites = result.heard.argmax(axis=2).tolist()
    return DebateRecord(
        proposed={name: _roles(favourites[i - 1][i], size) for i, name in enumerate(names)},
        lists=result.sincere.tolist(),
        told=result.heard.diagonal().T.tolist(),
        votes=result.verdict.votes.tolist(),
        honest_choice=_roles(int(result.sincere.sum(axis=0).argmax()), size),
        wanted={names[i]: _roles(wish, size) for i, wish in result.wanted.items()},
        lied=[names[i] for i in result.liars],
        probing=[names[i] for i in result.wanted if _still_probing(squad[i], squad)],
        caught=[name for i, name in enumerate(names) if not result.verdict.passed[:, i].all()],
        excluded=[name for name, out in zip(names, result.verdict.excluded, strict=True) if out],
        trust=result.trust.tolist(),
        suspicion=None if result.suspicion is None else result.suspicion.tolist(),
    )


def _roles(distribution: int, size: int) -> list[Role]:
    return [WIRE_ROLES[role] for role in distributions(size)[distribution].tolist()]


def _still_probing(trickster: Member, squad: Sequence[Member]) -> bool:
    probes = [trickster.character.traits.probes.get(mate.character.key) for mate in squad]
    unfinished = any(probe and probe.stage != ProbeStage.DONE for probe in probes)
    return unfinished and trickster.personality == Personality.PROBING
