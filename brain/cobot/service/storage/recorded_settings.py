"""Each side's settings, as a recording's header holds them."""

from pydantic import ValidationError

from cobot.mind.settings import TeamSettings
from cobot.support.errors import CobotError
from cobot.wire.messages import Team
from cobot.wire.recording import Header


def recorded_settings(team: TeamSettings) -> str:
    """A menu that nobody asked for is left out, since a team brain's class may have chosen another."""
    asked = "menu" in team.social.model_fields_set
    return team.model_dump_json(exclude=None if asked else {"social": {"menu"}})


def recorded_teams(header: Header) -> dict[Team, TeamSettings]:
    try:
        teams = {Team[name]: TeamSettings.model_validate_json(text) for name, text in header.settings.items()}
    except (ValidationError, KeyError):
        raise CobotError("it holds settings that this release does not have") from None
    # The releases that recorded no talk had only the thesis's menu.
    return teams if header.talk else {side: team.with_default_menu("thesis") for side, team in teams.items()}
