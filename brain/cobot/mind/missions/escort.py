"""Getting the VIP, or the whole team, to the way out."""

from cobot.mind.intention import Intention, Urge
from cobot.mind.missions.attack import Attack
from cobot.mind.missions.plan import Tasks
from cobot.wire.messages import Pace, State


class Escort(Attack):
    """Gets the VIP to his exit or, with no VIP, everyone to the way out."""

    def tasks(self) -> Tasks:
        bots = self.beliefs.bots
        vip = next((slot for slot, bot in bots.items() if bot.state & State.VIP), None)
        escorting = vip is not None or any(mate.state & State.VIP for mate in self.beliefs.mates.values())
        tasks = self.press_on(list(bots), 0.0, vip)
        for slot in bots:
            if (slot == vip or not escorting) and self.arrived(slot):
                tasks[slot] = Intention("escape", Urge.OBJECTIVE, int(self.target.nodes[0]), Pace.RUN)
            elif slot == vip:  # He leaves the fighting to the others.
                tasks[slot].urge = Urge.SAFETY
        return tasks
