"""How one team's mind is set up."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from cobot.mind.agent.aiming.style import AimFile
from cobot.mind.plays import PLAYS
from cobot.mind.talk.language import LanguageFiles
from cobot.social.settings import SocialSettings
from cobot.support.documents import Choice, Frozen, as_choice
from cobot.world.rules import GUNS

PRIMARIES = {item.name.lower(): item for item, gun in GUNS.items() if gun.primary}
Grenade = Literal["hegrenade", "flashbang", "smokegrenade"]


def _primary_name(name: str) -> str:
    if name not in PRIMARIES:
        raise ValueError(f"choose from {', '.join(PRIMARIES)}")
    return name


def _play_name(name: str) -> str:
    if name not in (names := [play.name for play in PLAYS]):
        raise ValueError(f"choose from {', '.join(names)}")
    return name


class PlayStyle(Frozen):
    """One bot's tastes."""

    weapons: dict[Annotated[str, AfterValidator(_primary_name)], Annotated[float, Field(ge=0, le=1e6)]] = (
        Field(
            default={},
            description="Odds of buying each gun that it can afford, such as `{ak47 = 3, awp = 1}`. "
            "With none of them in reach, it buys as usual. If empty, each character has its own favourites.",
        )
    )
    aggression: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="At 1 it runs ahead of its group; at 0 it keeps close and guards from cover.",
    )
    grenades: tuple[Choice[Grenade], ...] = Field(
        default=("hegrenade", "flashbang", "smokegrenade"),
        description="The kinds it buys: a flashbang first, then in this order.",
    )

    @field_validator("weapons", mode="before")
    @classmethod
    def _in_any_case(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = list(map(as_choice, given))
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{repeated[0]} is given twice")
        return dict(zip(names, given.values(), strict=True))


class Tactics(Frozen):
    """Distances and thresholds for a team's tactics. Lengths are map units."""

    stealth: float = Field(
        0.6, ge=0, le=32, description="Bots walk when this many unseen enemies are likely to be in earshot."
    )
    spacing: float = Field(
        250, ge=100, le=2000, description="How far a bot may get ahead of its group before it waits."
    )
    post_radius: float = Field(
        520, ge=200, le=2000, description="How far from what it guards a bot may take its post."
    )
    post_range: float = Field(
        750, ge=100, le=2000, description="The distance at which a guard likes to meet the enemy."
    )
    rotate_at: float = Field(
        1.9, ge=0.5, le=16, description="Enemies spotted near one objective that bring the other guards over."
    )
    support_range: float = Field(
        700, ge=0, le=3000, description="How far a bot goes out of its way for a fight."
    )
    grenades: bool = Field(True, description="Whether bots buy and throw grenades.")
    saving: bool = Field(True, description="Whether a poor team goes without armour to have rifles sooner.")
    armour_first: bool = Field(
        False, description="Whether a bot keeps back the price of a vest from its gun."
    )
    cheap_rifles: bool = Field(False, description="Whether bots short of money buy a Galil or a FAMAS.")
    stacking: float | None = Field(
        None,
        ge=0,
        le=1,
        description="How readily all guard one objective: 0 is never, 1 always. Unset, the squads choose.",
    )
    splitting: bool = Field(True, description="Whether attackers may go by two lanes at once.")
    plays: tuple[Choice[Annotated[str, AfterValidator(_play_name)]], ...] = Field(
        (), description="If any of these [plays](play.md#plays) fits a moment, no other is called."
    )
    style: PlayStyle = PlayStyle()
    styles: dict[str, PlayStyle] = Field(
        default={}, description="By a bot's name: its own, in place of `style`."
    )


class TeamSettings(Frozen):
    teamwork: bool = Field(True, description="Off: each bot has its own beliefs and plan, and no role.")
    aim: AimFile | None = Field(default=None, description="An [aim style](aim.md) from `cobot train aim`.")
    languages: LanguageFiles = Field(
        default={},
        description="A folder of [language files](player.md#languages). By default, the home folder's.",
    )
    social: SocialSettings = SocialSettings()
    tactics: Tactics = Tactics()

    @model_validator(mode="before")
    @classmethod
    def _from_brain_settings(cls, given: Any) -> Any:
        """A profile may keep its settings under `[bots]`, so that the same file sets up a brain."""
        if isinstance(given, dict) and isinstance(given.get("bots"), dict):
            return overlaid(given["bots"], {name: value for name, value in given.items() if name != "bots"})
        return given

    def with_default_menu(self, menu: Literal["plays", "thesis"]) -> Self:
        """These settings with that menu, unless they ask for one."""
        if "menu" in self.social.model_fields_set:
            return self
        return self.model_copy(update={"social": self.social.model_copy(update={"menu": menu})})


def overlaid(under: Any, over: Any) -> Any:
    """Merges nested tables of settings."""
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {name: overlaid(under.get(name), value) for name, value in over.items()}
