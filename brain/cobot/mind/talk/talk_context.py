"""What every part of one team's talk works from."""

from collections.abc import Iterable
from math import dist

from cobot.mind.mind_setup import MindSetup
from cobot.mind.strategy.missions.plan import Plan
from cobot.mind.talk.chat import Chat
from cobot.mind.talk.language import languages_with
from cobot.mind.talk.place_names import PlaceNames
from cobot.mind.talk.standing import Standing, shown
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Player


class TalkContext:
    def __init__(self, setup: MindSetup, team: TeamContext, plan: Plan) -> None:
        self.plan = plan
        self.team, self.beliefs, self.settings = team, team.beliefs, setup.settings.social
        self.languages = languages_with(tuple(setup.settings.languages.items()))
        self.chat = Chat(team.beliefs, self.languages, setup.society)
        self.standing = Standing(setup.society, setup.settings.social)
        self.places = PlaceNames(team.atlas, setup.areas)

    def name(self, slot: int) -> str:
        """What his mates call him: a bot goes without the server's prefix."""
        player = self.beliefs.players[slot]
        return shown(player.identity if player in self.standing.bots else player.name)

    def bot_named(self, identity: str) -> Player | None:
        return next((bot for bot in self.standing.bots if bot.identity == identity), None)

    def living(self, identities: Iterable[str]) -> list[int]:
        """The slots of those of these bots who are alive."""
        return [bot.slot for bot in map(self.bot_named, identities) if bot and bot.slot in self.beliefs.bots]

    def human(self, slot: int) -> Player | None:
        """The human in that slot, if he is on this team."""
        return next((reader for reader in self.chat.readers if reader.slot == slot), None)

    def nearest_first(self, slot: int) -> list[int]:
        """The living bots, by how far they are from this player, or by slot if he is not on the radar."""
        beliefs = self.beliefs
        if slot not in beliefs.mates:
            return sorted(beliefs.bots)
        pos, spot = beliefs.mates[slot].pos, beliefs.spot[slot]
        return sorted(
            beliefs.bots, key=lambda bot: self.team.way(bot, spot) + dist(beliefs.bots[bot].pos, pos)
        )
