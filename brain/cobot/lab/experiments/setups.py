"""The thesis's seven set-ups (sections 7.3, 8.5, 9.4 and 10.3), and ours to compare them with."""

from typing import Any, NamedTuple

from cobot.social.settings import Personality, SocialSettings, Thresholds


class Setup(NamedTuple):
    title: str
    social: SocialSettings
    thesis: tuple[int, int] | None = None
    """Rounds won and played there."""
    blank: bool = False
    """Starts from tables that have learned nothing."""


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
    "probing-default": Setup("Probing trickster, default rules", SocialSettings(cast=_PROBING, tricksters=0)),
}
