"""Each bot's trust in its team-mates, for the page's Trust panel."""

from itertools import permutations

from cobot.mind.events import Negotiation, Note
from cobot.mind.talk.standing import key_of
from cobot.social.society import Society
from cobot.wire.messages import Player, PlayerKind

Arrow = tuple[int, int, float]
"""A bot's slot, a mate's slot, and the bot's trust in that mate."""


class TrustArrows:
    def __init__(self, society: Society) -> None:
        self._society = society

    def note(self, note: Note) -> None:
        """The society has all that is needed."""

    def among(self, mates: list[Player]) -> list[Arrow]:
        """One from each bot to each mate that it has judged."""
        known = self._society.characters
        bots = {
            player.slot: known[player.identity]
            for player in mates
            if player.kind == PlayerKind.COBOT and player.identity in known
        }
        keys = {
            player.slot: bots[player.slot].key if player.slot in bots else key_of(player, self._society)
            for player in mates
        }
        return [
            (judge, subject, round(bot.traits.trust_records[key].trust, 2))
            for judge, bot in bots.items()
            for subject, key in keys.items()
            if key in bot.traits.trust_records
        ]


class RecordedTrustArrows(TrustArrows):
    """A replayed brain may negotiate otherwise than the recorded one did, and so come to trust otherwise.

    From then on the arrows show the trust that each recorded negotiation ended with, to agree with its story.
    """

    def __init__(self, society: Society) -> None:
        super().__init__(society)
        self._recorded: dict[tuple[str, str], float] = {}  # by the names of judge and subject
        self._unchecked: set[tuple[str, str]] = set()
        self._diverged = False

    def note(self, note: Note) -> None:
        if isinstance(event := note.event, Negotiation) and event.debate:
            for (k, judge), (i, subject) in permutations(enumerate(event.bots), 2):
                self._recorded[judge, subject] = round(event.debate.trust[k][i], 2)
                self._unchecked.add((judge, subject))

    def among(self, mates: list[Player]) -> list[Arrow]:
        arrows = {(judge, subject): trust for judge, subject, trust in super().among(mates)}
        for judge, subject in permutations(mates, 2):
            names, slots = (judge.identity, subject.identity), (judge.slot, subject.slot)
            if names in self._unchecked:
                self._unchecked.remove(names)
                self._diverged |= arrows.get(slots) != self._recorded[names]
            if self._diverged and names in self._recorded:
                arrows[slots] = self._recorded[names]
        return [(*slots, trust) for slots, trust in arrows.items()]
