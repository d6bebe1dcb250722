"""Getting the VIP, or the whole team, to the way out."""

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.plan import Tasks
from cobot.wire.messages import Pace, State

ESCORT_LEAD = 700.0  # how far ahead of a human VIP his escort goes


class Escort(Attack):
    """Gets the VIP to his exit or, with no VIP, everyone to the way out."""

    def tasks(self) -> Tasks:
        bots = self.beliefs.bots
        vip = next((slot for slot, bot in bots.items() if bot.state & State.VIP), None)
        human = next((slot for slot, mate in self.beliefs.mates.items() if mate.state & State.VIP), None)
        escorting = vip is not None or human is not None
        tasks = self.move_in(list(bots), 0.0, vip)
        for slot in bots:
            if (slot == vip or not escorting) and self.arrived(slot):
                tasks[slot] = Intention(
                    Activity.ESCAPE, Priority.OBJECTIVE, int(self.target.nodes[0]), Pace.RUN
                )
            elif slot == vip:  # He leaves the fighting to the others.
                tasks[slot].priority = max(tasks[slot].priority, Priority.SAFETY)
            elif human is not None and not self.arrived(slot) and self._ahead(slot, human) > ESCORT_LEAD:
                tasks[slot].pace = Pace.WAIT
        return tasks

    def _ahead(self, slot: int, other: int) -> float:
        return self.context.way(other, self.target.spot) - self.context.way(slot, self.target.spot)
