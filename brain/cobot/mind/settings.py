"""How one team's mind is set up."""

from pydantic import BaseModel, ConfigDict, Field

from cobot.social.settings import SocialSettings


class Tactics(BaseModel):
    """The numbers behind a team's habits. Lengths are map units."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    stealth: float = Field(
        0.5, ge=0, le=32, description="Bots walk when this many unseen enemies are likely to be in earshot."
    )
    spacing: float = Field(
        260, ge=100, le=2000, description="How far a bot may get ahead of its group before it waits."
    )
    post_radius: float = Field(
        750, ge=200, le=2000, description="How far from what it guards a bot may take its post."
    )
    post_range: float = Field(
        650, ge=100, le=2000, description="The distance at which a guard likes to meet the enemy."
    )
    rotate_at: float = Field(
        1.5, ge=0.5, le=16, description="Enemies spotted near one objective that bring the other guards over."
    )
    support_range: float = Field(
        700, ge=0, le=3000, description="How far a bot goes out of its way for a fight."
    )
    grenades: bool = Field(True, description="Whether bots buy and throw grenades.")


class TeamSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    teamwork: bool = Field(True, description="Off: each bot has its own beliefs and plan, and no role.")
    social: SocialSettings = SocialSettings()
    tactics: Tactics = Tactics()
