"""How far a team's bots trust its players, and what changes that outside a promise."""

from collections.abc import Iterable
from statistics import fmean

from cobot.social.settings import SocialSettings
from cobot.social.society import Character, Society
from cobot.social.trust.records import TrustRecord
from cobot.wire.messages import Player, PlayerKind

NAME_LENGTH = 24
_SHARED_IDS = ("_LAN", "_PENDING", "UNKNOWN")


def key_of(player: Player, society: Society) -> str:
    """That of the bots' records on him. On a LAN everyone has the same id, so names tell humans apart."""
    if player.kind == PlayerKind.COBOT:
        return society.character(player.identity).key
    shared = not player.identity or player.identity.endswith(_SHARED_IDS)
    return society.human_key(f"{player.identity} {player.name}" if shared else player.identity)


def shown(name: str) -> str:
    """A name that cannot break out of its line, or use a menu's colour codes."""
    return "".join(c if c.isprintable() and c != "\\" else "?" for c in name[:NAME_LENGTH])


def mean_trust(subject: Player, bots: Iterable[Player], society: Society) -> float | None:
    """None if no other bot is there to judge him."""
    key = key_of(subject, society)
    judges = [society.character(bot.identity) for bot in bots if bot.slot != subject.slot]
    return fmean(judge.trust_record(key).trust for judge in judges) if judges else None


class Standing:
    def __init__(self, society: Society, settings: SocialSettings) -> None:
        self._society, self._settings = society, settings
        self.bots: list[Player] = []  # the team's, living or dead

    def trust(self, bot: Player, subject: Player) -> float:
        return self._society.character(bot.identity).trust_record(key_of(subject, self._society)).trust

    def of(self, subject: Player) -> float:
        """The team's mean trust in him."""
        trust = mean_trust(subject, self.bots, self._society)
        return TrustRecord().trust if trust is None else trust

    def introduce(self, human: Player) -> bool:
        """Bots who have not met him take over what the others think of him. False if nobody has met him."""
        key = key_of(human, self._society)
        known = list(self._society.trust_records_on(key).values())
        reputation = TrustRecord(*map(fmean, zip(*known, strict=True)))
        for judge in self._judges(human):
            if key not in judge.traits.trust_records:
                self._write(judge, key, reputation)
        return bool(known)

    def credit(self, subject: Player) -> None:
        self._judge(subject, True, 0.0)

    def blame(self, subject: Player, *, grave: bool) -> None:
        """A grave offence counts as a lie does, and another as one dealing."""
        self._judge(subject, False, self._settings.thresholds.penalty if grave else 1.0)

    def _judge(self, subject: Player, kept_faith: bool, penalty: float) -> None:
        key, forgets = key_of(subject, self._society), self._settings.rule_set.forgets
        for judge in self._judges(subject) if self._settings.trust else ():
            self._write(judge, key, judge.trust_record(key).after(kept_faith, penalty, forgets))

    def _judges(self, subject: Player) -> list[Character]:
        return [self._society.character(bot.identity) for bot in self.bots if bot.slot != subject.slot]

    def _write(self, judge: Character, key: str, record: TrustRecord) -> None:
        judge.traits.trust_records[key] = record
        self._society.unsaved.add(judge.name)
