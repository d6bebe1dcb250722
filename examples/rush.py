"""A team brain: terrorists all storm one site, and counter-terrorists wait there for them.

cobot match --as cobot:brain=examples/rush.py:Rush
"""

import cobot
from cobot import Command, Role, Team


class Rush(cobot.TeamBrain):
    def begin_round(self) -> None:
        self.site = str(self.rng.choice(["A", "B"]))

    def command(self, bot: cobot.Body) -> Command | None:
        if self.beliefs.game.bomb_planted:
            return None  # CO-Bot's own plan guards the bomb, or retakes the site.
        if self.beliefs.bomb:
            return Command("bomb")  # It was dropped: fetch it, or stand over it.
        if self.beliefs.team == Team.CT:
            return Command(self.site, Role.SUPPRESS)
        return Command(self.site, Role.STORM if bot.health > 30 else Role.SUPPRESS)
