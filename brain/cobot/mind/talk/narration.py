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
}
PLAY_PHRASES = {
    "group": "go together",
    "split": "split up",
    "fake": "fake an attack elsewhere",
    "lurk": "leave one to lurk",
    "pick": "wait outside for a kill",
    "flash": "go in behind flashes",
    "smoke": "go in behind smoke",
    "nade": "go in behind grenades",
    "swing": "go in all at once",
    "wait": "wait for them to come out",
    "switch": "go elsewhere",
    "crossfire": "spread out in crossfires",
    "peek": "send one out to peek",
    "stack": "all guard one place",
    "ambush": "lie in ambush ahead",
    "forward": "take forward posts",
    "rotate": "all go over",
    "reinforce": "go over and leave one behind",
    "hold": "keep their posts",
    "retake": "gather and retake",
    "race": "race for the bomb",
    "save": "save their guns",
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
        return f"{bots[option.first]} gets the {GUN_NAMES.get(option.play, option.play)}"
    phrase = PLAY_PHRASES.get(option.play, option.play)
    return phrase if len(set(option.roles)) == 1 else f"{phrase}, {bots[option.first]} first"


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
        for claim in dict.fromkeys(debate.claims.values()):
            speakers = [name for name, said in debate.claims.items() if said == claim]
            yield f'{_clause(speakers, "say")} "{claim}".'
        yield from _proposals(event, debate, ignored)
        for name in bots:
            if name not in ignored and (sentence := _conduct(event, debate, name)):
                yield sentence
        for name in bots:
            if name in debate.excluded:
                yield f"{name} is {'still ' * (name in ignored)}voted out."
            elif name in voted_out:
                yield f"{name} is listened to again."
    agreed = describe_option(bots, event.options[event.chosen])
    yield f"{'They try, at random' if event.explored else 'Agreed'}: {agreed}."
    if debate and not event.explored and (liars := [name for name in debate.lied if name not in ignored]):
        honest = describe_option(bots, event.options[debate.honest_choice])
        if gainers := event.gained_by_lying:
            yield f"Lying works for {listed(gainers)}. Honest lists would have given: {honest}."
        elif honest != agreed:
            yield f"It gains {listed(liars)} nothing. Honest lists would have given: {honest}."
        else:
            yield "Lying changes nothing."


def tell_outcome(ended: NegotiationEnded) -> str:
    died = f"{listed(ended.died) or 'Nobody'} died"
    return f"{died}, and {listed(ended.killers)} got a kill." if ended.killers else f"{died}."


def tell_false_action(event: FalseAction) -> str:
    played, witnesses = event.played.name.lower(), listed(event.witnesses) or "nobody"
    return f"{event.bot} took one role and played {played} instead; {witnesses} saw it."


def tell_exposure(event: ClaimExposed) -> str:
    return f'{_clause(event.witnesses, "see")} that {event.bot} lied when he said "{event.claim}".'


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _proposals(event: Negotiation, debate: DebateRecord, ignored: Collection[str]) -> Iterator[str]:
    backers: dict[str, list[str]] = {}
    for name, number in zip(event.bots, debate.proposed, strict=True):
        if name not in ignored:
            backers.setdefault(describe_option(event.bots, event.options[number]), []).append(name)
    for proposal, names in backers.items() if len(backers) > 1 else ():
        yield f"{_clause(names, 'propose')}: {proposal}."


def _conduct(event: Negotiation, debate: DebateRecord, name: str) -> str | None:
    """None for a bot who told the truth and was believed."""
    judges = debate.caught.get(name)
    if name not in debate.lied:
        return f"{_clause(judges, 'wrongly suspect')} {name}." if judges else None
    seat = event.bots.index(name)
    wish, due = (event.options[it].roles[seat] for it in (debate.favourites[seat], debate.honest_choice))
    how = "shades his list, to test the others" if name in debate.probing else "lies to get his way"
    how = "is not telling the truth" if name in debate.false_claims else how
    why = f": he would rather {wish.name.lower()} than {due.name.lower()}" if wish != due else ""
    return f"{name} {how}{why}. {_clause(judges, 'catch') + ' him' if judges else 'Nobody notices'}."


def _clause(names: Sequence[str], verb: str) -> str:
    """Such as "Ash and Bo storm" or "Cy suppresses"."""
    ending = "" if len(names) > 1 else "es" if verb.endswith(("s", "ch")) else "s"
    return f"{listed(names)} {verb}{ending}"
