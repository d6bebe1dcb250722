"""The thesis's seven set-ups (sections 7.3, 8.5, 9.4 and 10.3), and ours to compare them with."""

from typing import Any, NamedTuple

from cobot.social.diagrams.plays.tables import PlayTables
from cobot.social.settings import Personality, SocialSettings, Thresholds

PLAYS_UNIT = 0.1
"""The thesis's thresholds are absolute, and the entries of a list of plays lie about a tenth as far apart."""


class Setup(NamedTuple):
    title: str
    social: SocialSettings
    thesis: tuple[int, int] | None = None
    """Rounds won and played there."""
    blank: bool = False
    """Starts from tables that have learned nothing."""

    def over_plays(self) -> "Setup":
        """The same set-up with the plays for its menu. The thesis's figure is kept, to compare with."""
        limits = self.social.thresholds
        limits = limits.model_copy(update={"oh": limits.oh * PLAYS_UNIT, "h2": limits.h2 * PLAYS_UNIT})
        tables = PlayTables.shipped().unlearned() if self.blank else None
        social = self.social.model_copy(update={"menu": "plays", "thresholds": limits, "plays": tables})
        return self._replace(title=f"{self.title}, over plays", social=social)


def _published(**changes: Any) -> SocialSettings:
    """The thesis tested with frozen tables, and with no tricksters but the one it names."""
    return SocialSettings.model_validate({"rules": "paper", "learn": False, "tricksters": 0} | changes)


_CRUDE, _PROBING = (Personality.CRUDE,), (Personality.PROBING,)

SETUPS = {
    "learning": Setup(
        "Cooperative, learning from nothing",
        _published(model="cooperative", learn=True),
        (416, 724),
        blank=True,
    ),
    "cooperative": Setup("Cooperative", _published(model="cooperative"), (882, 1014)),
    "honest": Setup("Personalised, all honest", _published(trust=False), (876, 987)),
    "crude": Setup("One crude trickster, naive mates", _published(trust=False, cast=_CRUDE), (825, 1031)),
    "trust": Setup("One crude trickster, with trust", _published(cast=_CRUDE), (956, 1047)),
    "probing-strict": Setup(
        "Probing trickster, oh = 20, h1 = 1",
        _published(cast=_PROBING, thresholds=Thresholds(oh=20, h1=1)),
        (916, 1021),
    ),
    "probing-lax": Setup(
        "Probing trickster, oh = 80, h1 = 4",
        _published(cast=_PROBING, thresholds=Thresholds(oh=80, h1=4)),
        (853, 1038),
    ),
    "random": Setup("Random roles", _published(roles="random")),
    "probing-default": Setup(
        "Probing trickster, default rules", SocialSettings(cast=_PROBING, tricksters=0, menu="thesis")
    ),
}
