"""Going into a place that the enemy holds: stop short of it, throw a flashbang in, and all go as it bursts.

Whoever comes round a corner is seen before he sees, so bots that go in one by one die in the same doorway.
"""

from dataclasses import dataclass, field
from math import dist

from cobot.mind.agent.agent import Agent
from cobot.mind.agent.route_follower import NOWHERE
from cobot.mind.events import GrenadeThrown
from cobot.mind.intention import Priority
from cobot.mind.perception import threat_loops
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Item, Pace, State, Throw
from cobot.world.compiled import Array
from cobot.world.rules import holds

HELD = 0.8  # enemies expected to have a spot in view, from which it counts as held
SEEN = 2.0  # what one who was lately seen counts for
FLASH_RANGE = 1200.0
LOOK_AHEAD = 2  # spots; it takes one for an order to stop a bot
NEAR = 900.0  # from the doorway, within which a bot takes part
QUEUE = 70.0  # from a waiting mate, within which a bot waits too
GATHER_SECONDS = 2.5  # for a bot with a flashbang to come up
START_SECONDS = 0.55  # for a throw to show as begun
THROW_SECONDS = 3.5
GO_AFTER = 1.2  # seconds from the throw, so that the first is at the door just after the burst
USUAL_RUN = 0.7  # seconds to the door that this allows for
RUSH_SECONDS = 2.5
MOST_TRIES = 3
EYE_HEIGHT = 60.0
_FIGHTING = int(State.FIGHTING)
_FLASHBANG = 1 << Item.FLASHBANG


@dataclass(slots=True)
class Entry:
    door: int  # the first held spot on the way
    holder: int  # the spot that it is likeliest held from
    go_at: float
    waiting: set[int]
    throwers: list[int] = field(default_factory=list)  # those asked, of whom the last may be at it
    asked_at: float = 0.0
    thrown: bool = False


class Entries:
    """A team makes one entry at a time."""

    def __init__(self, context: TeamContext) -> None:
        self._context, self._beliefs = context, context.beliefs
        self._entry: Entry | None = None
        self._first_held(NOWHERE)  # so that the loop is not compiled in the middle of a round

    def pace(self, slot: int) -> Pace | None:
        """None for a bot that takes no part."""
        if self._entry is None or slot not in self._entry.waiting:
            return None
        return Pace.WAIT if self._beliefs.now <= self._entry.go_at else Pace.RUN

    def throw(self, slot: int) -> Throw | None:
        entry = self._entry
        if entry is None or entry.asked_at != self._beliefs.now or entry.throwers[-1:] != [slot]:
            return None
        self._context.note(GrenadeThrown(slot, Item.FLASHBANG, self._context.place(entry.holder)))
        return Throw(Item.FLASHBANG, self._context.pos(entry.holder, EYE_HEIGHT))

    def update(self, agents: dict[int, Agent]) -> None:
        beliefs = self._beliefs
        if commanded := self._context.commanded:
            agents = {slot: agent for slot, agent in agents.items() if slot not in commanded}
        if self._entry and (beliefs.new_round or beliefs.now > self._entry.go_at + RUSH_SECONDS):
            self._entry = None
        if not beliefs.enemies or not self._context.tactics.grenades:
            self._entry = None
            return
        if self._entry and beliefs.now > self._entry.go_at:
            return
        armed = [slot for slot in agents if beliefs.bots[slot].weapons & beliefs.game.allowed & _FLASHBANG]
        if not (armed or self._entry):
            return
        for slot, agent in agents.items():
            bot, intention = beliefs.bots[slot], agent.intention
            if bot.state & _FIGHTING or intention.priority >= Priority.SAFETY or intention.escort:
                if self._entry:
                    self._entry.waiting.discard(slot)
            elif self._entry:
                self._join(self._entry, bot, agent)
            elif beliefs.news or beliefs.spot[slot] != beliefs.last_spot.get(slot):
                self._begin(bot, agent, armed)
        if self._entry and not self._entry.thrown:
            self._see_to_the_throw(self._entry, armed)

    def _first_held(self, ahead: Array) -> tuple[int, int]:
        context = self._context
        mass = context.threat.mass.copy()
        for contact in self._beliefs.contacts.values():
            mass[contact.spot] += SEEN
        return threat_loops.first_held(
            ahead, context.atlas.sees, context.atlas.spot_pos, mass, FLASH_RANGE, HELD
        )

    def _begin(self, bot: Body, agent: Agent, armed: list[int]) -> None:
        if agent.angle.danger < HELD / 10:
            return
        ahead = agent.route.ahead(bot, LOOK_AHEAD)
        index, holder = self._first_held(ahead)
        if index > 0 and any(self._context.way(slot, int(ahead[index])) < NEAR for slot in armed):
            self._entry = Entry(int(ahead[index]), holder, self._beliefs.now + GATHER_SECONDS, {bot.slot})

    def _join(self, entry: Entry, bot: Body, agent: Agent) -> None:
        if bot.slot in entry.waiting or self._context.way(bot.slot, entry.door) >= NEAR:
            return
        ahead = agent.route.ahead(bot, LOOK_AHEAD)
        index, _ = self._first_held(ahead)
        queue = [mate.pos for slot, mate in self._beliefs.bots.items() if slot in entry.waiting]
        if index > 0 or (index < 0 < len(ahead) and any(dist(pos, bot.pos) < QUEUE for pos in queue)):
            entry.waiting.add(bot.slot)

    def _see_to_the_throw(self, entry: Entry, armed: list[int]) -> None:
        """The body refuses a throw that would do no good, and then the next bot tries."""
        context, now = self._context, self._beliefs.now
        if entry.throwers and (thrower := self._beliefs.bots.get(entry.throwers[-1])):
            if thrower.state & State.THROWING or now - entry.asked_at < START_SECONDS:
                return
            # The game leaves a thrown grenade in the hand for a moment.
            if thrower.weapon == Item.FLASHBANG or not holds(thrower.weapons, Item.FLASHBANG):
                further = max(context.seconds_to(thrower.slot, entry.door) - USUAL_RUN, 0)
                entry.thrown, entry.go_at = True, now + GO_AFTER - min(further, GO_AFTER)
                return
        left = [slot for slot in armed if slot not in entry.throwers]
        if not left or len(entry.throwers) == MOST_TRIES:
            entry.go_at = now
        elif ready := [slot for slot in left if slot in entry.waiting]:
            entry.throwers.append(context.nearest(ready, entry.door))
            entry.asked_at, entry.go_at = now, now + THROW_SECONDS
