"""What the bots of a squad say of themselves as they call a play, and what they could say falsely."""

from collections.abc import Sequence

from cobot.mind.plays import Entry, Play
from cobot.mind.squads.broken_words import HEALTHY
from cobot.mind.team_context import TeamContext
from cobot.social.deception.claims import Claim
from cobot.social.diagrams.plays.facts import Private
from cobot.social.diagrams.plays.tables import POOR
from cobot.social.negotiation.play_choice import Unverifiable
from cobot.wire.messages import Item
from cobot.world.rules import holds


def true_claims(
    context: TeamContext, slots: list[int], private: Sequence[Private], plays: Sequence[Play]
) -> dict[int, Claim]:
    """By seat. Flashbangs are worth a word only when a play hangs on one bot's."""
    holder = _only_flash(context, slots, plays)
    claims = {seat: Claim.NO_FLASH for seat in range(len(slots)) if holder not in (None, seat)}
    for seat, slot in enumerate(slots):
        if private[seat].fitness_state == POOR and context.beliefs.bots[slot].health < HEALTHY:
            claims[seat] = Claim.LOW
    return claims


def unverifiable(context: TeamContext, slots: list[int], plays: Sequence[Play]) -> Unverifiable:
    """Nobody is believed to be low before the team has met the enemy, or while a mate is looking at him."""
    beliefs = context.beliefs
    fought = context.threat.located or any(bot.health < 100 for bot in beliefs.bots.values())

    def watched(slot: int) -> bool:
        return any(context.in_view(beliefs.bots[mate], beliefs.spot[slot]) for mate in slots if mate != slot)

    low = [
        seat
        for seat, slot in enumerate(slots)
        if fought and beliefs.bots[slot].health >= HEALTHY and not watched(slot)
    ]
    return Unverifiable(low, _only_flash(context, slots, plays), _flash_plays(plays))


def _flash_plays(plays: Sequence[Play]) -> list[str]:
    return [
        play.name for play in plays if isinstance(play, Entry) and play.grenades[-1:] == (Item.FLASHBANG,)
    ]


def _only_flash(context: TeamContext, slots: list[int], plays: Sequence[Play]) -> int | None:
    """The seat of the one bot whose flashbang a play on offer needs, if there is just one."""
    bots = context.beliefs.bots
    holders = [seat for seat, slot in enumerate(slots) if holds(bots[slot].weapons, Item.FLASHBANG)]
    return holders[0] if len(holders) == 1 and _flash_plays(plays) else None
