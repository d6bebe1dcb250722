"""A negotiation in plain values, for the journal."""

from collections.abc import Sequence
from typing import Any

from cobot.social.deception.trickery import Stage
from cobot.social.diagrams.cells import Situation, role_names
from cobot.social.negotiation.negotiator import Decision, Member
from cobot.social.settings import Personality


def minutes(squad: Sequence[Member], situation: Situation, decision: Decision) -> dict[str, Any]:
    """Lists of roles, and the rows and columns of `trust`, are in the order of `bots`."""
    names = [member.character.name for member in squad]
    size = len(names)
    record: dict[str, Any] = {
        "bots": names,
        "weapons": [weapon.name.lower() for weapon in situation.weapons],
        "far": situation.far,
        "enemies": situation.enemies,
        "roles": role_names(decision.chosen, size),
        "explored": decision.explored,
    }
    if debate := decision.debate:
        # What a bot proposed is the favourite of the list it sent to its neighbour.
        favourites = debate.heard.argmax(axis=2).tolist()
        record |= {
            "proposed": {name: role_names(favourites[i - 1][i], size) for i, name in enumerate(names)},
            "lists": debate.sincere.tolist(),
            "told": debate.heard.diagonal().T.tolist(),  # the boldest list that each one sent
            "votes": debate.verdict.votes.tolist(),  # [judge, subject]
            "honest_choice": role_names(int(debate.sincere.sum(axis=0).argmax()), size),
            "wanted": {names[i]: role_names(wish, size) for i, wish in debate.wanted.items()},
            "lied": [names[i] for i in debate.liars],
            "probing": [names[i] for i in debate.wanted if _still_probing(squad[i], squad)],
            "caught": [name for i, name in enumerate(names) if not debate.verdict.passed[:, i].all()],
            "excluded": [n for n, out in zip(names, debate.verdict.excluded, strict=True) if out],
            "trust": debate.trust.tolist(),
        }
        if debate.suspicion is not None:
            record["suspicion"] = debate.suspicion.tolist()
    return record


def _still_probing(trickster: Member, squad: Sequence[Member]) -> bool:
    probes = [trickster.character.traits.probes.get(mate.character.key) for mate in squad]
    unfinished = any(probe and probe.stage != Stage.DONE for probe in probes)
    return unfinished and trickster.personality == Personality.PROBING
