"""Splits a team into squads of bots who trust each other.

Source: the thesis's "Trust management in large online game communities" (section 11.2), which gives no
method. Each squad grows from the pair who trust each other most, so the least trusted are left together.
"""

from collections.abc import Sequence

from cobot.social.society import Character


def mutual_trust(one: Character, other: Character) -> float:
    return min(one.trust_record(other.key).trust, other.trust_record(one.key).trust)


def closest(squad: list[int], candidates: Sequence[int], bots: Sequence[Character], size: int) -> list[int]:
    """Fills a squad up to `size` with the candidates it trusts most. All are indices of `bots`."""
    squad, waiting = list(squad), list(candidates)
    while waiting and len(squad) < size:
        pick = max(waiting, key=lambda new: sum(mutual_trust(bots[new], bots[old]) for old in squad))
        waiting.remove(pick)
        squad.append(pick)
    return squad


def form_squads(bots: Sequence[Character], size: int) -> list[list[int]]:
    """As few squads of at most `size` as hold everyone, as even as can be."""
    waiting = list(range(len(bots)))
    squads = []
    for left in range(-(-len(bots) // size), 0, -1):
        founder = max(
            waiting,
            key=lambda one: max((mutual_trust(bots[one], bots[i]) for i in waiting if i != one), default=0),
        )
        squad = closest([founder], [i for i in waiting if i != founder], bots, -(-len(waiting) // left))
        waiting = [i for i in waiting if i not in squad]
        squads.append(sorted(squad))
    return squads
