"""What bots tell human team-mates unasked: the play, and by radio what they see."""

from math import dist

import numpy as np

from cobot.mind.events import PlayCalled
from cobot.mind.intention import Activity
from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.plan import Plan, Tasks
from cobot.mind.talk.chat import Need, Said
from cobot.mind.talk.language import Line
from cobot.mind.talk.place_names import short
from cobot.mind.talk.talk_context import TalkContext
from cobot.social.diagrams.plays.facts import Moment
from cobot.wire.messages import EventKind, Phase, Vec
from cobot.world.atlas import Objective

ROUTES_READY = 1.0  # seconds after a round's first play is called
EARSHOT = 900.0  # An entry concerns only a player who is this near.
RADIO_GAP = 6.0  # seconds
ALL_CLEAR = 5.0  # seconds after the last enemy who was seen has died
IN_TROUBLE = 50  # health
IN_POSITION = 60.0


class Announcements:
    def __init__(self, talk: TalkContext) -> None:
        self._talk, self._beliefs, self._chat = talk, talk.beliefs, talk.chat
        self._first_play: tuple[float, PlayCalled] | None = None  # with when to say it
        self._said: set[str] = set()  # this round's moments and radio calls
        self.target: Objective | None = None  # the one that the players know of
        self._next_radio = 0.0
        self._quiet_since: float | None = None

    def begin_round(self) -> None:
        self._first_play, self._said, self.target, self._quiet_since = None, set(), None, None

    def play_called(self, play: PlayCalled) -> None:
        beliefs = self._beliefs
        # Only a dead player could read of a clutch, and a save has its own line.
        if play.moment in (*self._said, Moment.OUTNUMBERED) or play.slots[0] not in beliefs.bots:
            return
        here = beliefs.bots[play.slots[0]].pos
        if play.moment in (Moment.OPENING, Moment.POSTS):
            self._first_play = beliefs.now + ROUTES_READY, play
        elif play.moment == Moment.ENTRY and not self._human_within(here, EARSHOT):
            return
        else:
            self._chat.say(Need.NEWS, self._play_line(play), fresh_for=2.5)
        self._said.add(play.moment)

    def overruled(self, target: Objective) -> None:
        """A player has called the objective, so the bots' own plan is no news."""
        self._first_play, self.target = None, target
        self._chat.withdraw(Moment.OPENING, "new_target")

    def update(self, plan: Plan, tasks: Tasks) -> None:
        beliefs = self._beliefs
        if self._first_play and beliefs.now >= self._first_play[0]:
            if self._first_play[1].slots[0] in beliefs.bots:
                self._chat.say(Need.ALWAYS, self._play_line(self._first_play[1]), fresh_for=10.0)
            self._first_play = None
        if beliefs.game.phase != Phase.LIVE or not beliefs.bots:
            return
        speaker = max(beliefs.bots, key=lambda slot: beliefs.bots[slot].health)
        if isinstance(plan, Attack):
            if self.target and short(self.target.name) != short(plan.target.name):
                self._chat.say(
                    Need.DRAMA, Said(speaker, Line("new_target", {"site": short(plan.target.name)}))
                )
            self.target = plan.target
        if "saving" not in self._said and any(task.activity == Activity.SAVE for task in tasks.values()):
            self._said.add("saving")
            self._chat.say(Need.DRAMA, Said(speaker, Line("saving")))
        self._quiet_since = None if beliefs.contacts else self._quiet_since or beliefs.now
        if beliefs.now >= self._next_radio:
            self._use_radio(tasks)

    def _play_line(self, play: PlayCalled) -> Said:
        talk, first = self._talk, play.slots[0]
        spots = talk.team.routes.get(first, np.array([self._beliefs.spot[first]]))
        site = talk.places.landmark(play.place)
        place = talk.places.at(int(spots[-1]) if play.moment == Moment.POSTS else self._beliefs.spot[first])
        blanks = {"site": site, "route": talk.places.route(site, spots), "place": place}
        return Said(first, Line(f"{play.moment.value}_{play.play.replace(' ', '_')}", blanks))

    def _use_radio(self, tasks: Tasks) -> None:
        beliefs = self._beliefs
        seen = [contact for contact in beliefs.contacts.values() if beliefs.now - contact.time < 0.5]
        spotters = [slot for slot in beliefs.bots if any(each.seen_by >> slot - 1 & 1 for each in seen)]
        hurt = [event.target for event in beliefs.events if event.kind == EventKind.HURT]
        in_trouble = [slot for slot in spotters if slot in hurt and beliefs.bots[slot].health < IN_TROUBLE]
        if in_trouble and len(seen) > 1:
            self._radio(Need.DRAMA, in_trouble[0], "needbackup")
        elif spotters and "enemyspot" not in self._said:
            self._radio(Need.NEWS, spotters[0], "enemyspot")
            if not self._human_within(beliefs.bots[spotters[0]].pos, EARSHOT):
                blanks = {"count": len(seen), "place": self._talk.places.at(seen[0].spot)}
                self._chat.say(Need.NEWS, Said(spotters[0], Line("enemy_at", blanks)), fresh_for=2.0)
        elif self._quiet_since and "enemyspot" in self._said:
            if beliefs.enemies and ALL_CLEAR < beliefs.now - self._quiet_since < ALL_CLEAR + 1:
                self._radio(Need.NEWS, min(beliefs.bots), "sectorclear")
        elif "inposition" not in self._said and not beliefs.contacts:
            for slot, task in tasks.items():
                if task.activity.at_post and task.node is not None and slot in beliefs.bots:
                    post = self._talk.team.atlas.node_pos[task.node].tolist()
                    if dist(beliefs.bots[slot].pos, post) < IN_POSITION:
                        self._radio(Need.CHATTER, slot, "inposition")

    def _radio(self, need: Need, slot: int, call: str) -> None:
        """Each call is made once a round."""
        if call not in self._said and self._chat.radio(need, slot, call):
            self._next_radio = self._beliefs.now + RADIO_GAP
        self._said.add(call)

    def _human_within(self, pos: Vec, reach: float) -> bool:
        mates = self._beliefs.mates
        return any(
            each.slot in mates and dist(mates[each.slot].pos, pos) < reach for each in self._chat.readers
        )
