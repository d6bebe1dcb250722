"""Tells a negotiation in plain sentences, for the commentary and the radar."""

from collections.abc import Collection, Iterator, Sequence

from cobot.mind.events import (
    BUY,
    CONTACT,
    ClaimExposed,
    DebateRecord,
    FalseAction,
    Negotiation,
    NegotiationEnded,
    Option,
)
from cobot.social.diagrams.plays.facts import Moment
from cobot.wire.messages import Role

OCCASIONS = {
    CONTACT: "meet the enemy at",
    BUY: "share out the guns at",
    Moment.OPENING: "plan their attack on",
    Moment.ENTRY: "are about to enter",
    Moment.POSTS: "choose how to guard",
    Moment.ROTATION: "find attackers at",
    Moment.RETAKE: "have a bomb to defuse at",
    Moment.OUTNUMBERED: "are outnumbered at",
}
PLAY_PHRASES = {
    "group": "go together",
    "split": "split up",
    "fake": "fake an attack elsewhere",
    "lurk": "leave one to lurk",
    "pick": "wait outside for a kill",
    "rearguard": "wait for a kill with one kept back",
    "flash": "go in behind flashes",
    "smoke": "go in behind smoke",
    "nade": "go in behind grenades",
    "swing": "go in all at once",
    "wait": "wait for the enemy to come out",
    "switch": "go elsewhere",
    "crossfire": "spread out in crossfires",
    "peek": "send one out to peek",
    "stack": "all guard one place",
    "ambush": "lie in ambush ahead",
    "push": "push far forward",
    "scout": "send two out to scout",
    "forward": "take forward posts",
    "far post": "lie in ambush with one kept back",
    "rotate": "all go over",
    "reinforce": "go over and leave one behind",
    "hold": "keep their posts",
    "retake": "gather and retake",
    "race": "race for the bomb",
    "save": "save their guns",
    "clutch": "play on",
    "hide": "hide and give the round up",
}
"""A play that is not here is told by its name."""
GUN_NAMES = {"awp": "AWP", "rifle": "spare rifle"}


def occasion(event: Negotiation) -> str:
    """What the bots are doing, such as "are about to enter B"."""
    return f"{OCCASIONS.get(event.moment, 'talk about')} {event.place}"


def describe_option(bots: Sequence[str], option: Option) -> str:
    """Such as "go in behind flashes, Ash first" or "Ash storms, Bo and Cy suppress"."""
    if option.first is None:
        return describe_roles(bots, option.roles)
    if not any(option.roles):
        return f"{bots[option.first]} gets the {_gun(option)}"
    return _play(option) if len(set(option.roles)) == 1 else f"{_play(option)}, {bots[option.first]} first"


def describe_roles(bots: Sequence[str], roles: Sequence[Role]) -> str:
    if len(set(roles)) == 1:
        return f"all {roles[0].name.lower()}"
    return ", ".join(
        _clause([bot for bot, own in zip(bots, roles, strict=True) if own == role], role.name.lower())
        for role in sorted(set(roles))
    )


def tell_negotiation(event: Negotiation, voted_out: Collection[str] = ()) -> Iterator[str]:
    """Who wanted what, who lied, who caught him, what was agreed and what the lies changed.

    The bots that were `voted_out` last time and are again get one short line, so that lies are not repeated.
    """
    bots, debate = event.bots, event.debate
    ignored = [name for name in event.excluded if name in voted_out]
    if debate:
        for claim, speakers in _speakers(debate).items():
            yield f'{_clause(speakers, "say")} "{claim}".'
        if len(backers := _backers(event, debate, ignored)) > 1:
            yield from (f"{_clause(names, 'propose')}: {proposal}." for proposal, names in backers.items())
        for name in bots:
            if name in debate.lied and name not in ignored:
                yield f"{_lie(event, debate, name)}; {_who_noticed(debate, name)}."
        yield from (f"{suspicion}." for suspicion in _wrong_suspicions(debate, ignored))
        for name in bots:
            if name in debate.excluded:
                yield f"{name} is {'still ' * (name in ignored)}voted out."
            elif name in voted_out:
                yield f"{name} is listened to again."
    yield f"{'They try, at random' if event.explored else 'Agreed'}: {_agreed(event)}."
    if debate and not event.explored and any(name not in ignored for name in debate.lied):
        effect = _effect(event, debate)
        yield f"{effect[0].upper()}{effect[1:]}."


def summarise_negotiation(event: Negotiation) -> str:
    """One sentence: who wanted what, what he claimed, who noticed, and what that changed."""
    debate, agreed = event.debate, _agreed(event)
    if not debate:
        return f"{'They try, at random' if event.explored else 'The call is made without a vote'}: {agreed}."
    if debate.lied:
        lies = "; ".join(f"{_lie(event, debate, it)}; {_who_noticed(debate, it)}" for it in debate.lied)
        if event.explored:
            return f"{lies}, but they try an option at random: {agreed}."
        return f"{lies}, and {_effect(event, debate)}."
    truths = [f'{_clause(names, "truthfully say")} "{claim}"' for claim, names in _speakers(debate).items()]
    said = "; ".join([*(truths or ["Nobody lies"]), *_wrong_suspicions(debate)])
    backers = _backers(event, debate).get(agreed, [])
    others = [name for name in event.bots if name not in backers]
    if event.explored:
        ending = "they try an option at random"
    elif not backers:
        ending = "they settle on a compromise"
    elif others:
        ending = f"{_clause(backers, 'win')} the argument with {listed(others)}"
    else:
        ending = "all want the same"
    return f"{said}; {ending}: {agreed}."


def tell_outcome(ended: NegotiationEnded) -> str:
    died = f"{listed(ended.died) or 'Nobody'} died"
    return f"{died}, and {listed(ended.killers)} got a kill." if ended.killers else f"{died}."


def tell_false_action(event: FalseAction) -> str:
    played, witnesses = event.played.name.lower(), listed(event.witnesses) or "nobody"
    return f"{event.bot} drops the role that he agreed to, and plays {played} instead; {witnesses} saw it."


def tell_broken_promise(name: str, role: Role) -> str:
    """Of a human."""
    return f"{name} promised to {role.name.lower()}, and did not."


def tell_exposure(event: ClaimExposed) -> str:
    return f'{_clause(event.witnesses, "see")} that {event.bot} lied when he said "{event.claim}".'


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _play(option: Option) -> str:
    return PLAY_PHRASES.get(option.play, option.play)


def _gun(option: Option) -> str:
    return GUN_NAMES.get(option.play, option.play)


def _agreed(event: Negotiation) -> str:
    return describe_option(event.bots, event.options[event.chosen])


def _speakers(debate: DebateRecord) -> dict[str, list[str]]:
    """By claim."""
    claims = debate.claims
    return {claim: [name for name in claims if claims[name] == claim] for claim in claims.values()}


def _backers(event: Negotiation, debate: DebateRecord, ignored: Collection[str] = ()) -> dict[str, list[str]]:
    """By proposal, in words."""
    backers: dict[str, list[str]] = {}
    for name, number in zip(event.bots, debate.proposed, strict=True):
        if name not in ignored:
            backers.setdefault(describe_option(event.bots, event.options[number]), []).append(name)
    return backers


def _wrong_suspicions(debate: DebateRecord, ignored: Collection[str] = ()) -> list[str]:
    return [
        f"{_clause(judges, 'wrongly suspect')} {name}"
        for name, judges in debate.caught.items()
        if name not in debate.lied and name not in ignored
    ]


def _lie(event: Negotiation, debate: DebateRecord, name: str) -> str:
    if name in debate.false_claims:
        how = f'falsely says "{debate.claims[name]}"'
    else:
        how = "shades his list to test the others" if name in debate.probing else "sends a false list"
    return f"{name} wants {_wish(event, debate, event.bots.index(name))}, so he {how}"


def _wish(event: Negotiation, debate: DebateRecord, seat: int) -> str:
    """What a liar hoped for, told by how it differs from the honest choice."""
    wish, honest = event.options[debate.favourites[seat]], event.options[debate.honest_choice]
    role, due = wish.roles[seat].name.lower(), honest.roles[seat].name.lower()
    if wish.first is None:
        return f"to {role} rather than {due}" if role != due else f'"{describe_option(event.bots, wish)}"'
    first = event.bots[wish.first]
    if not any(wish.roles):
        return f"the {_gun(wish)}" if wish.first == seat else f"{first} to get the {_gun(wish)}"
    if wish.play != honest.play or len(set(wish.roles)) == 1:
        spared = honest.first == seat != wish.first and len(set(honest.roles)) > 1
        return f"the squad to {_play(wish)}{', which spares him going first' * spared}"
    if wish.first == seat:
        return "to go first"
    if honest.first == seat:
        return f"{first} to go first in his place"
    return f"to {role} rather than {due}" if role != due else f"{first} to go first"


def _who_noticed(debate: DebateRecord, name: str) -> str:
    judges = debate.caught.get(name)
    return f"{_clause(judges, 'catch')} him" if judges else "nobody notices"


def _effect(event: Negotiation, debate: DebateRecord) -> str:
    """How the choice differs from what honest lists would have given."""
    bots, chosen, honest = event.bots, event.options[event.chosen], event.options[debate.honest_choice]
    if chosen.first is None or honest.first is None:
        change = f'"{describe_option(bots, chosen)}" instead of "{describe_option(bots, honest)}"'
    elif chosen.play != honest.play:
        change = f"they {_play(chosen)} rather than {_play(honest)}"
    else:
        deed = "goes first" if any(chosen.roles) else f"gets the {_gun(chosen)}"
        change = f"{bots[chosen.first]} {deed} instead of {bots[honest.first]}"
    if gainers := event.gained_by_lying:
        wishes = [event.options[debate.wanted[name]] for name in gainers]
        works = "works" if _agreed(event) in [describe_option(bots, it) for it in wishes] else "partly works"
        whom = f" for {listed(gainers)}" if len(debate.lied) > 1 else ""
        return f"the lie {works}{whom}: {change}"
    if _agreed(event) == describe_option(bots, honest):
        return "the lie changes nothing"
    return f"the choice changes all the same: {change}"


def _clause(names: Sequence[str], verb: str) -> str:
    """Such as "Ash and Bo storm" or "Cy suppresses"."""
    ending = "" if len(names) > 1 else "es" if verb.endswith(("s", "ch")) else "s"
    return f"{listed(names)} {verb}{ending}"
