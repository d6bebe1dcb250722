"""Human team-mates: what the bots tell them, how they answer, and whether they then do as they said.

Source: the thesis's sections 8.1 and 11.2. A player is judged only on a role it has accepted or claimed,
and only by what the radar shows of it. What players type never reaches the brain.

The bots ask by chat and radio, and a player answers by radio. They also send a menu, which the bridge shows
only to a player who has turned it on: an open menu takes the keys that choose weapons.
"""

from dataclasses import dataclass
from math import dist

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.encounters import SQUAD_RADIUS, Encounter
from cobot.mind.squads.role_orders import RoleOrders
from cobot.social.diagrams.cells import STORM, SUPPRESS
from cobot.social.society import Character, Society
from cobot.wire.messages import Event, EventKind, Notice, NoticeKind, Player, PlayerKind, Vec

CHAT_GAP = 8.0  # seconds between the team's lines
PLAN_REPEAT = 45.0  # seconds before the same plan is said again
ASK_GAP = 25.0  # seconds between requests to one player
MOST_ASKED = 2  # players at once: as many as one line of chat can name
ADVANCE = 150.0  # units towards the enemy that make a storm
LEEWAY = 300.0  # units that a suppressor may shift
TIME_TO_ACT = 2.0  # seconds after answering before a player can be faulted for not having stormed
CHAT_BYTES = 110  # the game cuts longer lines
NAME_LENGTH = 24

ACCEPT, REFUSE, MUTE = "accept", "refuse", "mute"
MENU: dict[int, int | str] = {1: ACCEPT, 2: STORM, 3: SUPPRESS, 4: REFUSE, 5: MUTE}
RADIO: dict[str, int | str] = {
    "roger": ACCEPT,
    "negative": REFUSE,
    **dict.fromkeys(("coverme", "followme", "go", "stormfront"), STORM),
    **dict.fromkeys(("takepoint", "holdpos", "inposition"), SUPPRESS),
}
ORDERS = ("storm them", "hold and cover us")  # by role
RADIO_ORDERS = ("takepoint", "coverme")  # by role: "You take the point" and "Cover me"
MENU_CHOICES = "1. Roger\n2. I'll storm\n3. I'll cover\n4. Negative\n5. Stop asking me"
_SHARED_IDS = ("_LAN", "_PENDING", "UNKNOWN")


def key_of(player: Player, society: Society) -> str:
    """On a LAN everyone has the same id, so the name has to tell them apart."""
    shared = not player.identity or player.identity.endswith(_SHARED_IDS)
    return society.human_key(f"{player.identity} {player.name}" if shared else player.identity)


def shown(name: str) -> str:
    """A name that cannot break out of its line, or use a menu's colour codes."""
    return "".join(c if c.isprintable() and c != "\\" else "?" for c in name[:NAME_LENGTH])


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


class Humans:
    """One team's dealings with its players."""

    def __init__(self) -> None:
        self.requests: dict[int, Request] = {}
        self._asked: dict[int, float] = {}  # by userid
        self._muted: set[int] = set()
        self._spoke = self._planned = -1e9
        self._plan = self._unsaid = ""

    def announce(self, text: str) -> None:
        self._unsaid = text

    def say_plan(self, beliefs: Beliefs, say: dict[int, str]) -> None:
        """Says the latest plan once the team has been quiet for long enough."""
        if not self._unsaid or not self.may_speak(beliefs) or not beliefs.bots:
            return
        plan, self._unsaid = self._unsaid, ""
        heard = any(p.kind == PlayerKind.HUMAN and p.team == beliefs.team for p in beliefs.players.values())
        if heard and (plan != self._plan or beliefs.now - self._planned >= PLAN_REPEAT):
            self._plan, self._planned = plan, beliefs.now
            self.speak(min(beliefs.bots), plan, beliefs, say)

    def may_speak(self, beliefs: Beliefs) -> bool:
        return not 0 <= beliefs.now - self._spoke < CHAT_GAP

    def speak(self, slot: int, line: str, beliefs: Beliefs, say: dict[int, str]) -> None:
        self._spoke = beliefs.now
        say[slot] = line.encode()[:CHAT_BYTES].decode(errors="ignore")

    def worth_asking(self, encounter: Encounter, beliefs: Beliefs) -> list[Player]:
        """The players beside this squad who have been left in peace for a while."""
        bots = [beliefs.bots[slot].pos for slot in encounter.slots]
        return [
            player
            for mate in beliefs.mates.values()
            if (player := beliefs.players[mate.slot]).kind == PlayerKind.HUMAN
            and player.userid not in self._muted
            and player.slot not in self.requests
            and beliefs.now - self._asked.get(player.userid, -1e9) >= ASK_GAP
            and any(dist(mate.pos, bot) < SQUAD_RADIUS for bot in bots)
        ][:MOST_ASKED]

    def ask(
        self,
        players: list[Player],
        encounter: Encounter,
        role: int,
        why: str,
        beliefs: Beliefs,
        orders: RoleOrders,
    ) -> None:
        """Has the squad's first bot offer these players a role. `why` is a sentence about the fight."""
        names = ", ".join(shown(player.name) for player in players)
        hint = "" if all(player.userid in self._asked for player in players) else " Answer by radio."
        self.speak(encounter.slots[0], f"{names}: {ORDERS[role]}! {why}{hint}", beliefs, orders.say)
        orders.radio[encounter.slots[0]] = RADIO_ORDERS[role]
        menu = f"{why}\n{ORDERS[role].capitalize()}?\n\n{MENU_CHOICES}"
        for player in players:
            self._asked[player.userid] = beliefs.now
            self.requests[player.slot] = Request(player, encounter, role)
            orders.notices.append(Notice(NoticeKind.MENU, player.slot, player.userid, menu))

    def hear(self, event: Event, beliefs: Beliefs) -> Request | None:
        """Takes in a menu key or a radio call. Returns the request if the player claimed the other role."""
        answer = MENU.get(event.value) if event.kind == EventKind.ANSWER else RADIO.get(event.text)
        player = beliefs.players.get(event.actor)
        if player and answer == MUTE:
            self._muted.add(player.userid)
        request = self.requests.get(event.actor)
        # A promise stands: it cannot be taken back just before it is judged.
        if (
            answer is None
            or not request
            or request.promised_at is not None
            or event.actor not in beliefs.mates
        ):
            return None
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


def trust_report(asker: Player | None, beliefs: Beliefs, society: Society) -> Notice:
    """Answers `cobot_trust`, for a player or for the server's console."""
    team = [player for player in beliefs.players.values() if player.team == beliefs.team]
    bots = {p.slot: society.character(p.identity) for p in team if p.kind == PlayerKind.COBOT}
    lines = [f"How far the {beliefs.team.name} bots trust each player (mean, lowest):"]
    for player in team:
        judges: list[Character] = [bot for slot, bot in bots.items() if slot != player.slot]
        if judges and player.kind in (PlayerKind.COBOT, PlayerKind.HUMAN):
            key = bots[player.slot].key if player.slot in bots else key_of(player, society)
            trust = [judge.trust_record(key).trust for judge in judges]
            lines.append(f"  {sum(trust) / len(trust):4.0%} {min(trust):4.0%}  {shown(player.name)}")
    text = "\n".join(lines).encode()[:2048].decode(errors="ignore")
    return Notice(NoticeKind.CONSOLE, asker.slot if asker else 0, asker.userid if asker else 0, text)
