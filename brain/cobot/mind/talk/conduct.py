"""Bots greet a player, thank him for going first, and blame him for baiting or for hurting a mate.

They judge only by the radar and by what the game announces.
"""

from dataclasses import dataclass

from cobot.mind.events import HumanConduct
from cobot.mind.strategy.missions.attack import ARRIVED, Attack
from cobot.mind.strategy.missions.plan import Plan
from cobot.mind.talk.chat import Need, Said
from cobot.mind.talk.language import Line
from cobot.mind.talk.standing import shown
from cobot.mind.talk.talk_context import TalkContext
from cobot.wire.messages import Event, EventKind, Phase, Player

FRIEND, UNWELCOME = 0.6, 0.4  # mean trust
FOLLOWING = 900.0  # behind a player, within which a bot gains by his going first
TRADING_RANGE = 450.0  # from a mate who dies, within which a player is expected to help
TIME_TO_TRADE = 4.0
STEP_UP = 80.0
HIT_GAP = 5.0  # seconds within which hits count as one


@dataclass(slots=True)
class _Trade:
    """A bot has died just ahead of a player."""

    victim: str
    killer: int
    killers_spot: int
    way: float  # from the player to the killer, at that time
    until: float


class Conduct:
    def __init__(self, talk: TalkContext) -> None:
        self._talk, self._beliefs = talk, talk.beliefs
        self._greeted: set[int] = set()  # userids
        self._opened = False  # Somebody has gone first in this round.
        self._trades: dict[int, _Trade] = {}  # by the player's slot
        self._blamed: set[int] = set()  # for baiting, in this round
        self._last_hit: dict[int, float] = {}  # by the player's slot

    def begin_round(self) -> None:
        self._opened, self._trades, self._blamed = False, {}, set()

    def update(self, plan: Plan) -> None:
        beliefs = self._beliefs
        for human in self._talk.chat.readers:
            if human.userid not in self._greeted and beliefs.bots:
                self._greet(human)
        if beliefs.game.phase != Phase.LIVE:
            return
        for event in beliefs.events:
            if event.kind in (EventKind.TEAM_HIT, EventKind.KILL):
                self._judge_friendly_fire(event)
        if isinstance(plan, Attack) and not beliefs.game.bomb_planted:
            self._judge_opening(plan.target.spot)
            self._watch_trades()

    def promise_judged(self, event: HumanConduct) -> None:
        if human := self._talk.human(event.slot):
            self._tell(human, "promise_kept" if event.kept else "promise_broken")

    def _greet(self, human: Player) -> None:
        self._greeted.add(human.userid)
        known, trust = self._talk.standing.introduce(human), self._talk.standing.of(human)
        mood = "friend" if trust >= FRIEND else "unwelcome" if trust <= UNWELCOME else "again"
        self._tell(human, f"greet_{mood if known else 'stranger'}", Need.ALWAYS)

    def _judge_friendly_fire(self, event: Event) -> None:
        talk, human = self._talk, self._talk.human(event.actor)
        if not human or all(bot.slot != event.target for bot in talk.standing.bots):
            return
        if event.kind == EventKind.KILL:
            talk.standing.blame(human, grave=True)
            self._tell(human, "team_kill", Need.ALWAYS, talk.name(event.target))
        elif (
            event.target in self._beliefs.bots and event.time - self._last_hit.get(human.slot, -1e9) > HIT_GAP
        ):
            self._last_hit[human.slot] = event.time
            talk.standing.blame(human, grave=False)
            talk.chat.answer(Said(event.target, Line("team_hit", {"player": shown(human.name)})))

    def _judge_opening(self, goal: int) -> None:
        """Who is in front when the team first kills, dies or reaches the objective?"""
        beliefs, spots = self._beliefs, self._beliefs.last_spot | self._beliefs.spot
        if self._opened or not beliefs.bots:
            return
        ways = self._talk.team.navigator.distances_to(goal)
        front = min(spots, key=lambda slot: ways[spots[slot]])
        fought = [
            event.actor if event.actor in spots else event.target
            for event in beliefs.events
            if event.kind == EventKind.KILL
            and event.actor
            and (event.actor in spots) != (event.target in spots)
        ]
        self._opened = bool(fought) or ways[spots[front]] < ARRIVED
        if not self._opened or not (human := self._talk.human(fought[0] if fought else front)):
            return
        own = spots[human.slot]
        near = [spots[slot] for slot in beliefs.bots if self._talk.team.way(slot, own) < FOLLOWING]
        if near and ways[own] <= ways[near].min():
            self._talk.standing.credit(human)
            self._tell(human, "thanks_first")

    def _watch_trades(self) -> None:
        beliefs = self._beliefs
        for event in beliefs.events:
            if event.kind == EventKind.KILL and event.actor in beliefs.contacts:
                self._expect_trade(event.target, event.actor)
        for slot, trade in list(self._trades.items()):
            human = self._talk.human(slot)
            if not human or slot not in beliefs.mates or self._helped(slot, trade):
                del self._trades[slot]
            elif beliefs.now > trade.until:
                del self._trades[slot]
                self._blamed.add(slot)
                self._talk.standing.blame(human, grave=False)
                self._tell(human, "baited", bot=trade.victim)

    def _helped(self, slot: int, trade: _Trade) -> bool:
        """Whether the killer is dead, or the player has a line on him or has moved up."""
        team = self._talk.team
        return (
            trade.killer not in self._beliefs.enemies
            or bool(team.atlas.sees[self._beliefs.spot[slot], trade.killers_spot])
            or team.way(slot, trade.killers_spot) < trade.way - STEP_UP
        )

    def _expect_trade(self, victim: int, killer: int) -> None:
        beliefs, team = self._beliefs, self._talk.team
        if victim not in beliefs.last_spot or victim not in beliefs.players:
            return
        fell, enemy = beliefs.last_spot[victim], beliefs.contacts[killer].spot
        for slot in (human.slot for human in self._talk.chat.readers):
            if slot in beliefs.mates and slot not in self._blamed and team.way(slot, fell) < TRADING_RANGE:
                until = beliefs.now + TIME_TO_TRADE
                self._trades.setdefault(
                    slot, _Trade(self._talk.name(victim), killer, enemy, team.way(slot, enemy), until)
                )

    def _tell(self, human: Player, key: str, need: Need = Need.DRAMA, bot: str = "") -> None:
        for slot in self._talk.nearest_first(human.slot)[:1]:
            line = Line(key, {"player": shown(human.name), "bot": bot})
            self._talk.chat.say(need, Said(slot, line), fresh_for=8.0)
