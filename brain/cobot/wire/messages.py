"""Generated from protocol/schema.toml by protocol/generate.py. Edit those, not this."""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct, field

VERSION = 1
MAX_PLAYERS = 32
MAX_MESSAGE_BYTES = 524288
MAP_CHUNK_BYTES = 262144
MAX_MAP_BYTES = 67108864
MAX_WAYPOINTS = 256
MAX_EVENTS = 512
MAX_PHRASES = 1024
MAX_NAMED_AREAS = 4096
MAX_CYCLE_MAPS = 128

Slot = Annotated[int, Meta(ge=0, le=32)]
Count = Annotated[int, Meta(ge=0, le=2147483647)]
Bits = Annotated[int, Meta(ge=0, le=4294967295)]
Real = Annotated[float, Meta(ge=-1000000000.0, le=1000000000.0)]
Coord = Annotated[float, Meta(ge=-65536.0, le=65536.0)]
Name = Annotated[str, Meta(max_length=128)]
Text = Annotated[str, Meta(max_length=2048)]
Chunk = Annotated[bytes, Meta(max_length=262144)]
Vec = tuple[Coord, Coord, Coord]


class Team(IntEnum):
    """A side. Spectators and players who are still joining have none."""

    NONE = 0
    T = 1
    CT = 2


class PlayerKind(IntEnum):
    """Who moves a player."""

    HUMAN = 0
    COBOT = 1
    OTHER_BOT = 2
    DUMMY = 3


class Phase(IntEnum):
    """The part of the round."""

    FREEZE = 0
    LIVE = 1
    OVER = 2


class Item(IntEnum):
    """What can be held or bought. Weapons have the game's own numbers."""

    NONE = 0
    P228 = 1
    SCOUT = 3
    HEGRENADE = 4
    XM1014 = 5
    C4 = 6
    MAC10 = 7
    AUG = 8
    SMOKEGRENADE = 9
    ELITE = 10
    FIVESEVEN = 11
    UMP45 = 12
    SG550 = 13
    GALIL = 14
    FAMAS = 15
    USP = 16
    GLOCK18 = 17
    AWP = 18
    MP5NAVY = 19
    M249 = 20
    M3 = 21
    M4A1 = 22
    TMP = 23
    G3SG1 = 24
    FLASHBANG = 25
    DEAGLE = 26
    SG552 = 27
    AK47 = 28
    KNIFE = 29
    P90 = 30
    VEST = 32
    VESTHELM = 33
    DEFUSER = 34
    PRIMAMMO = 35
    SECAMMO = 36


class Role(IntEnum):
    """A bot's part in a play. In a fight a stormer closes in between bursts, and a suppressor stays put
    and keeps firing; the others fight as a bot with no role does.
    """

    NONE = 0
    STORM = 1
    SUPPRESS = 2
    TRADE = 3
    FLANK = 4
    ANCHOR = 5
    PEEK = 6


class Pace(IntEnum):
    """Walking is silent, a crouching bot stays down once it has arrived, and a waiting one keeps its
    route.
    """

    RUN = 0
    WALK = 1
    CROUCH = 2
    WAIT = 3


class Move(IntEnum):
    """How a waypoint is reached. `press` is a button to use from where the bot stands, `lift` a place to
    be carried to, and `teleport` a trigger to walk into, with the exit as the next waypoint.
    """

    WALK = 0
    CROUCH = 1
    JUMP = 2
    DROP = 3
    LADDER = 4
    SWIM = 5
    PRESS = 6
    LIFT = 7
    TELEPORT = 8


class UseKind(IntEnum):
    """A tap of the use key (a hostage), holding it (defusing), or planting the bomb."""

    PRESS = 0
    HOLD = 1
    PLANT = 2


class State(IntEnum):
    """Bits of Body.state. `travelling` is on a route and outside a fight; `busy` is planting or
    defusing.
    """

    BUY_ZONE = 1
    IN_SITE = 2
    HAS_BOMB = 4
    VIP = 8
    HELMET = 16
    KIT = 32
    DUCKING = 64
    AIRBORNE = 128
    ON_LADDER = 256
    BLIND = 512
    FIGHTING = 1024
    RELOADING = 2048
    TRAVELLING = 4096
    BUSY = 8192
    THROWING = 16384


class SoundKind(IntEnum):
    """What was heard."""

    STEP = 0
    SHOT = 1
    HANDLING = 2
    DOOR = 3
    PLANTING = 4
    DEFUSING = 5
    BOMB_BEEP = 6
    HOSTAGE = 7


class ThingKind(IntEnum):
    """What lies or stands in the world."""

    PLANTED_BOMB = 0
    DROPPED_BOMB = 1
    HOSTAGE = 2
    WEAPON = 3
    SMOKE = 4


class EventKind(IntEnum):
    """Known to all: `round_start` (freeze time begins), `round_live`, `round_end` (value: the winning
    Team, text: the round-end token), `kill` (actor, target, value: the Item, text: "headshot" or
    empty), `bomb_planted`, `hostage_rescued`, `trust_query` (from the server's console), `map_end`
    (the final scores are shown). Known to one team: `hurt` (target, value: health lost, pos: a point
    in the direction it came from), `radio` (actor, text: the command, such as "roger", value: the yaw
    that he faces, from 0 to 359), `answer` (actor, value: the menu key), `chat` (actor, text: the one
    of Orders.phrases that he said), `team_hit` (actor: a human, target: the mate whom he hurt, value:
    health lost).
    """

    ROUND_START = 0
    ROUND_LIVE = 1
    ROUND_END = 2
    KILL = 3
    BOMB_PLANTED = 4
    HOSTAGE_RESCUED = 5
    TRUST_QUERY = 6
    HURT = 7
    RADIO = 8
    ANSWER = 9
    CHAT = 10
    TEAM_HIT = 11
    MAP_END = 12


class NoticeKind(IntEnum):
    """Where a notice is shown. A menu opens only for a player who has turned it on, and only if he has
    no other menu open; its keys 1 to 9 come back as `answer` events. `trust` is kept, and shown in
    his chat when he asks for it.
    """

    CONSOLE = 0
    MENU = 1
    CHAT = 2
    TRUST = 3


class Score(Struct, array_like=True, gc=False):
    """The rounds that each side has won, as the scoreboard shows them."""

    t: Count = 0
    ct: Count = 0


class Game(Struct, array_like=True, gc=False):
    """What the game shows every player, and the admin's rules."""

    round: Count = 0
    phase: Phase = Phase.FREEZE
    time_left: Real = 0.0
    bomb_planted: bool = False
    bomb_time_left: Real = 0.0
    can_buy: bool = False
    friendly_fire: bool = False
    allowed: Bits = 0
    score: Score | None = None
    free_for_all: bool = False
    respawning: bool = False
    gun_game: bool = False
    no_objectives: bool = False


class Player(Struct, array_like=True, gc=False):
    """One line of the scoreboard."""

    slot: Slot = 0
    userid: Count = 0
    name: Name = ""
    identity: Name = ""
    kind: PlayerKind = PlayerKind.HUMAN
    team: Team = Team.NONE
    languages: Name = ""


class Event(Struct, array_like=True, gc=False):
    """Something that happened. Fields that its kind does not use are zero."""

    kind: EventKind = EventKind.ROUND_START
    time: Real = 0.0
    actor: Slot = 0
    target: Slot = 0
    value: Count = 0
    pos: Vec = (0.0, 0.0, 0.0)
    text: Name = ""


class Duel(Struct, array_like=True, gc=False):
    """How a player stands to the enemy in his view whom he is taking on."""

    target: Slot = 0
    range: Real = 0.0
    pitch: Real = 0.0
    off_pitch: Real = 0.0
    off_yaw: Real = 0.0
    turn_pitch: Real = 0.0
    turn_yaw: Real = 0.0
    drift_pitch: Real = 0.0
    drift_yaw: Real = 0.0
    kick_pitch: Real = 0.0
    kick_yaw: Real = 0.0
    speed: Real = 0.0
    rest: Real = 0.0
    burst: Count = 0
    weapons: Bits = 0
    loaded: Bits = 0


class Body(Struct, array_like=True, gc=False):
    """What a living bot knows of itself."""

    slot: Slot = 0
    pos: Vec = (0.0, 0.0, 0.0)
    yaw: Real = 0.0
    health: Count = 0
    armor: Count = 0
    money: Count = 0
    weapon: Item = Item.NONE
    weapons: Bits = 0
    clip: Count = 0
    reserve: Count = 0
    state: Bits = 0
    route: Count = 0
    waypoint: Count = 0
    stalled: Real = 0.0
    duel: Duel | None = None


class Mate(Struct, array_like=True, gc=False):
    """A living team-mate that is not our bot, as the radar shows it."""

    slot: Slot = 0
    pos: Vec = (0.0, 0.0, 0.0)
    state: Bits = 0


class Sighting(Struct, array_like=True, gc=False):
    """An enemy seen since the last tick."""

    slot: Slot = 0
    time: Real = 0.0
    pos: Vec = (0.0, 0.0, 0.0)
    weapon: Item = Item.NONE
    seen_by: Bits = 0


class Sound(Struct, array_like=True, gc=False):
    """A sound not made by a team-mate."""

    kind: SoundKind = SoundKind.STEP
    pos: Vec = (0.0, 0.0, 0.0)
    error: Real = 0.0
    heard_by: Bits = 0


class Thing(Struct, array_like=True, gc=False):
    """An object in view or on the team's radar."""

    kind: ThingKind = ThingKind.PLANTED_BOMB
    id: Count = 0
    pos: Vec = (0.0, 0.0, 0.0)
    item: Item = Item.NONE


class TeamView(Struct, array_like=True, gc=False):
    """All that one team senses. It reaches that team's mind alone."""

    team: Team = Team.NONE
    bodies: Annotated[list[Body], Meta(max_length=32)] = field(default_factory=list)
    mates: Annotated[list[Mate], Meta(max_length=32)] = field(default_factory=list)
    sightings: Annotated[list[Sighting], Meta(max_length=32)] = field(default_factory=list)
    sounds: Annotated[list[Sound], Meta(max_length=64)] = field(default_factory=list)
    things: Annotated[list[Thing], Meta(max_length=128)] = field(default_factory=list)
    events: Annotated[list[Event], Meta(max_length=512)] = field(default_factory=list)
    owner: Slot = 0


class TruePlayer(Struct, array_like=True, gc=False):
    """A living player as it really is."""

    slot: Slot = 0
    pos: Vec = (0.0, 0.0, 0.0)
    eye_height: Real = 0.0
    velocity: Vec = (0.0, 0.0, 0.0)
    pitch: Real = 0.0
    yaw: Real = 0.0
    fov: Real = 0.0
    health: Count = 0
    weapon: Item = Item.NONE
    buttons: Count = 0
    shots: Count = 0
    hits: Count = 0
    duel: Duel | None = None


class Command(Struct, array_like=True, gc=False):
    """One player command of a living bot."""

    slot: Slot = 0
    time: Real = 0.0
    msec: Count = 0
    pitch: Real = 0.0
    yaw: Real = 0.0
    buttons: Count = 0
    target: Slot = 0
    forced: bool = False
    inhuman: bool = False


class Glance(Struct, array_like=True, gc=False):
    """The moment an enemy came into a bot's view."""

    slot: Slot = 0
    target: Slot = 0
    time: Real = 0.0
    eye: Vec = (0.0, 0.0, 0.0)
    pitch: Real = 0.0
    yaw: Real = 0.0
    fov: Real = 0.0
    point: Vec = (0.0, 0.0, 0.0)


class Waypoint(Struct, array_like=True, gc=False):
    """One step of a route."""

    pos: Vec = (0.0, 0.0, 0.0)
    move: Move = Move.WALK
    facing: Real = 0.0
    gate: bool = False


class Path(Struct, array_like=True, gc=False):
    """Waypoints to follow; with none, the bot stands still."""

    id: Count = 0
    waypoints: Annotated[list[Waypoint], Meta(max_length=256)] = field(default_factory=list)


class Use(Struct, array_like=True, gc=False):
    """What to do with the hands on arrival."""

    kind: UseKind = UseKind.PRESS
    point: Vec = (0.0, 0.0, 0.0)
    urgent: bool = False


class Throw(Struct, array_like=True, gc=False):
    """A grenade to throw from where the bot stands."""

    grenade: Item = Item.NONE
    point: Vec = (0.0, 0.0, 0.0)


class Aim(Struct, array_like=True, gc=False):
    """An aim style's answer to a duel. It counts only once the bot has reacted to that target."""

    target: Slot = 0
    off_pitch: Real = 0.0
    off_yaw: Real = 0.0
    fire: bool = False
    weapon: Item = Item.NONE


class Hand(Struct, array_like=True, gc=False):
    """How a player moves his view: in strokes, with rests between. A scatter is the sd of a logarithm."""

    flick_speed: Real = 0.0
    flick_exponent: Real = 0.0
    speed_scatter: Real = 0.0
    miss: Real = 0.0
    rest: Real = 0.0
    rest_scatter: Real = 0.0
    adjustment: Real = 0.0
    adjustment_scatter: Real = 0.0
    pitch_share: Real = 0.0


class Order(Struct, array_like=True, gc=False):
    """One bot's orders. Path, buy, drop, toss, say and radio happen once; the rest stand until the next
    order.
    """

    slot: Slot = 0
    userid: Count = 0
    role: Role = Role.NONE
    pace: Pace = Pace.RUN
    look: Vec | None = None
    weapon: Item = Item.NONE
    use: Use | None = None
    path: Path | None = None
    buy: Annotated[list[Item], Meta(max_length=16)] = field(default_factory=list)
    drop: Item = Item.NONE
    toss: Throw | None = None
    say: Name = ""
    aim: Aim | None = None
    hand: Hand | None = None
    skill_offset: Real = 0.0
    alert: bool = False
    fire_at: Vec | None = None
    radio: Name = ""
    flash_calls: bool = False
    group: Bits = 0
    leader: Slot = 0


class Notice(Struct, array_like=True, gc=False):
    """Text for one human."""

    kind: NoticeKind = NoticeKind.CONSOLE
    slot: Slot = 0
    userid: Count = 0
    text: Text = ""
    speaker: Slot = 0


class NamedArea(Struct, array_like=True, gc=False):
    """A rectangle of floor to which the server's .nav file gives a place name."""

    name: Name = ""
    corner: Vec = (0.0, 0.0, 0.0)
    opposite: Vec = (0.0, 0.0, 0.0)


class Phrase(Struct, array_like=True, gc=False):
    """A whole line of chat that the bots understand. Letter case, spacing and punctuation do not count."""

    text: Name = ""


class CycleMap(Struct, array_like=True, gc=False):
    """A map that the server will play later."""

    name: Name = ""
    size: Count = 0


class Hello(Struct, array_like=True, gc=False, tag=1):
    """Opens a session: one server on one map. Repeated until it is answered."""

    epoch: Bits = 0
    map: Name = ""
    map_crc: Bits = 0
    map_bytes: Count = 0
    seed: Bits = 0
    lockstep: bool = False
    cycle: Annotated[list[CycleMap], Meta(max_length=128)] = field(default_factory=list)


class MapChunk(Struct, array_like=True, gc=False, tag=2):
    """Answers NeedMap."""

    epoch: Bits = 0
    offset: Count = 0
    data: Chunk = b""
    cycle_map: Count = 0


class Tick(Struct, array_like=True, gc=False, tag=3):
    """The percepts of all of a server's bots."""

    epoch: Bits = 0
    seq: Count = 0
    time: Real = 0.0
    game: Game = field(default_factory=Game)
    players: Annotated[list[Player], Meta(max_length=32)] | None = None
    alive: Bits = 0
    events: Annotated[list[Event], Meta(max_length=512)] = field(default_factory=list)
    views: Annotated[list[TeamView], Meta(max_length=32)] = field(default_factory=list)
    areas: Annotated[list[NamedArea], Meta(max_length=4096)] = field(default_factory=list)


class Truth(Struct, array_like=True, gc=False, tag=4):
    """True state, sent before its tick when cobot_truth is on. It is recorded and never reaches a mind."""

    epoch: Bits = 0
    time: Real = 0.0
    players: Annotated[list[TruePlayer], Meta(max_length=32)] = field(default_factory=list)
    commands: Annotated[list[Command], Meta(max_length=2048)] = field(default_factory=list)
    glances: Annotated[list[Glance], Meta(max_length=1024)] = field(default_factory=list)
    smokes: Annotated[list[Vec], Meta(max_length=64)] = field(default_factory=list)
    blind: Bits = 0


class Goodbye(Struct, array_like=True, gc=False, tag=5):
    """The map or the server ends."""

    epoch: Bits = 0


class NeedMap(Struct, array_like=True, gc=False, tag=16):
    """Asks for one chunk of a map that the brain has no atlas for."""

    epoch: Bits = 0
    offset: Count = 0
    cycle_map: Count = 0


class Welcome(Struct, array_like=True, gc=False, tag=17):
    """The brain is ready for ticks."""

    epoch: Bits = 0


class Orders(Struct, array_like=True, gc=False, tag=18):
    """Answers a tick, with only the orders that changed."""

    epoch: Bits = 0
    seq: Count = 0
    orders: Annotated[list[Order], Meta(max_length=32)] = field(default_factory=list)
    notices: Annotated[list[Notice], Meta(max_length=32)] = field(default_factory=list)
    phrases: Annotated[list[Phrase], Meta(max_length=1024)] | None = None


class Rejoin(Struct, array_like=True, gc=False, tag=19):
    """The brain does not know this session, as after a restart: say Hello again."""

    epoch: Bits = 0


class Refusal(Struct, array_like=True, gc=False, tag=20):
    """The brain will not serve this session."""

    epoch: Bits = 0
    reason: Text = ""


GUN_WORTH = {
    Item.AK47: 100,
    Item.M4A1: 88,
    Item.SG552: 84,
    Item.AUG: 82,
    Item.AWP: 80,
    Item.G3SG1: 74,
    Item.SG550: 72,
    Item.GALIL: 70,
    Item.FAMAS: 68,
    Item.M249: 60,
    Item.SCOUT: 55,
    Item.P90: 45,
    Item.MP5NAVY: 42,
    Item.DEAGLE: 40,
    Item.UMP45: 35,
    Item.XM1014: 30,
    Item.MAC10: 29,
    Item.TMP: 28,
    Item.M3: 25,
    Item.USP: 16,
    Item.P228: 15,
    Item.FIVESEVEN: 14,
    Item.ELITE: 13,
    Item.GLOCK18: 10,
}
"""Best first."""

FromBridge = Hello | MapChunk | Tick | Truth | Goodbye
FromBrain = NeedMap | Welcome | Orders | Rejoin | Refusal
