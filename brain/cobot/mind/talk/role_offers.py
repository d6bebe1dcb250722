"""Bots who meet the enemy offer a player a role, and see whether he then does as he said.

Source: the thesis's sections 8.1 and 11.2. A player is judged only on a role that he has accepted or claimed,
and only by what the radar shows of him. He answers by radio or, if he has turned it on, by a menu.
"""

from collections import Counter
from dataclasses import dataclass
from math import dist, inf

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.encounters import SQUAD_RADIUS, Encounter
from cobot.social.diagrams.cells import STORM, SUPPRESS
from cobot.wire.messages import Event, EventKind, Player, PlayerKind, Vec

ASK_GAP = 60.0  # seconds between offers to one player; it doubles with each that he leaves unanswered
ADVANCE = 150.0  # units towards the enemy that make a storm
LEEWAY = 300.0  # units that a suppressor may shift
TIME_TO_ACT = 2.0  # seconds after answering before a player can be faulted for not having stormed

ACCEPT, REFUSE, MUTE = "accept", "refuse", "mute"
MENU: dict[int, int | str] = {1: ACCEPT, 2: STORM, 3: SUPPRESS, 4: REFUSE, 5: MUTE}
RADIO: dict[str, int | str] = {
    "roger": ACCEPT,
    "negative": REFUSE,
    "coverme": STORM,
    "takepoint": SUPPRESS,
    "inposition": SUPPRESS,
}


@dataclass
class Request:
    """A role offered to a player in one encounter."""

    player: Player
    encounter: Encounter
    role: int
    promised_at: float | None = None
    start: Vec = (0.0, 0.0, 0.0)
    enemy: Vec = (0.0, 0.0, 0.0)
    advanced: float = 0.0
    strayed: float = 0.0
    last_alive: float = 0.0

    def watch(self, pos: Vec, now: float) -> None:
        self.advanced = max(self.advanced, dist(self.start, self.enemy) - dist(pos, self.enemy))
        self.strayed = max(self.strayed, dist(self.start, pos))
        self.last_alive = now

    def kept_word(self) -> bool | None:
        """None if nothing was promised, or it was over too soon to tell."""
        if self.promised_at is None:
            return None
        if self.role == STORM and self.advanced >= min(ADVANCE, dist(self.start, self.enemy) / 2):
            return True
        if self.role == SUPPRESS and self.strayed > LEEWAY:
            return False
        return self.role == SUPPRESS if self.last_alive - self.promised_at >= TIME_TO_ACT else None


class RoleOffers:
    """One team's. Its talk words `offered` and `answered`, and empties them."""

    def __init__(self) -> None:
        self.requests: dict[int, Request] = {}
        self.offered: list[Request] = []
        self.answered: list[tuple[Request, bool]] = []  # with whether he made a promise
        self._next_offer: dict[int, float] = {}  # by userid
        self._unanswered = Counter[int]()  # by userid: offers in a row

    def worth_asking(self, encounter: Encounter, beliefs: Beliefs) -> list[Player]:
        """At most one player beside this squad, who has been left in peace for a while."""
        bots = [beliefs.bots[slot].pos for slot in encounter.slots]
        return [
            player
            for mate in beliefs.mates.values()
            if (player := beliefs.players[mate.slot]).kind == PlayerKind.HUMAN
            and player.slot not in self.requests
            and beliefs.now >= self._next_offer.get(player.userid, 0.0)
            and any(dist(mate.pos, bot) < SQUAD_RADIUS for bot in bots)
        ][:1]

    def ask(self, player: Player, encounter: Encounter, role: int, now: float) -> None:
        self._next_offer[player.userid] = now + ASK_GAP * 2 ** self._unanswered[player.userid]
        self._unanswered[player.userid] += 1
        self.requests[player.slot] = Request(player, encounter, role)
        self.offered.append(self.requests[player.slot])

    def is_answer(self, event: Event) -> bool:
        """Whether a radio call answers an open offer, and so is no call of its own."""
        request = self.requests.get(event.actor)
        return request is not None and request.promised_at is None and event.text in RADIO

    def hear(self, event: Event, beliefs: Beliefs) -> Request | None:
        """Takes in a menu key or a radio call. Returns the request if the player claimed the other role."""
        answer = MENU.get(event.value) if event.kind == EventKind.ANSWER else RADIO.get(event.text)
        player = beliefs.players.get(event.actor)
        if player and answer == MUTE:
            self._next_offer[player.userid] = inf
        request = self.requests.get(event.actor)
        # A promise stands: it cannot be taken back just before it is judged.
        if (
            answer is None
            or not request
            or request.promised_at is not None
            or event.actor not in beliefs.mates
        ):
            return None
        del self._unanswered[request.player.userid]
        self.answered.append((request, answer not in (REFUSE, MUTE)))
        if answer in (REFUSE, MUTE):
            del self.requests[event.actor]
            return None
        request.promised_at = request.last_alive = beliefs.now
        request.start, request.enemy = beliefs.mates[event.actor].pos, request.encounter.focus
        if isinstance(answer, str) or answer == request.role:
            return None
        request.role = answer
        return request

    def watch(self, beliefs: Beliefs) -> None:
        for slot, request in list(self.requests.items()):
            player = beliefs.players.get(slot)
            if not player or player.userid != request.player.userid:
                del self.requests[slot]
            elif request.promised_at is not None and slot in beliefs.mates and not beliefs.new_round:
                request.watch(beliefs.mates[slot].pos, beliefs.now)

    def settle(self, encounter: Encounter) -> list[Request]:
        """Takes out the requests of an encounter that is over."""
        slots = [slot for slot, request in self.requests.items() if request.encounter is encounter]
        return [self.requests.pop(slot) for slot in slots]
