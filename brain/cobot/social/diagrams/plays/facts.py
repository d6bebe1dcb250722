"""What a squad knows when it calls a play, what came of the call, and the diagram's states for both."""

from bisect import bisect
from enum import StrEnum

from msgspec import Struct

from cobot.social.diagrams.cells import MAX_SQUAD, Outcome


class Moment(StrEnum):
    """The parts of a round at which a squad calls a play."""

    OPENING = "opening"
    ENTRY = "entry"
    POSTS = "posts"
    ROTATION = "rotation"
    RETAKE = "retake"
    OUTNUMBERED = "outnumbered"


MOMENTS = tuple(Moment)
ROLES = ("storm", "suppress", "trade", "flank", "anchor", "peek")

STATES = {
    # What the whole squad knows.
    "side": ("counter-terrorists", "terrorists"),
    "numbers": ("behind", "level", "ahead"),
    "guns": ("pistols", "rifles"),
    "ground": ("close", "wide"),
    "squad": ("alone", "part of the team", "whole team"),
    "signs": ("few", "some", "many"),
    "usual_count": ("few", "many"),
    "usual_pace": ("quiet", "running"),
    # What only one bot knows.
    "heard": ("nothing", "someone"),
    "fitness": ("poor", "fair", "good"),
    # What nobody knows beforehand.
    "enemies_there": ("one", "two", "more"),
    "enemy_pace": ("quiet", "running"),
}
SITUATION = ("side", "numbers", "guns", "ground", "squad")
"""The known parents of a play's outcome. Its hidden ones are `enemies_there` and `enemy_pace`."""


class RoundState(Struct, frozen=True, array_like=True):
    """What the chance of winning the round rests on, as one team knows it."""

    attacking: bool
    ours: int  # living players, without any who keep back
    theirs: int
    health: float  # our bots' mean, from 0 to 1
    guns: float  # their guns' mean worth, from 0 to 1
    progress: (
        float  # 0 until attackers are at the objective, 0.5 there, 1 with the bomb down or a hostage taken
    )
    seconds_left: float  # on the bomb if it is planted, and otherwise on the round's clock


class Facts(Struct, frozen=True, array_like=True):
    """What the whole squad knows."""

    moment: Moment
    state: RoundState
    size: int  # of the squad
    expected: float  # enemies at the place, by sightings and sounds
    wide: bool  # At an entry, the enemy is likely far from the doorway; otherwise objectives lie far apart.
    usual_count: float  # enemies met at this moment of earlier rounds
    usual_running: float  # the share of them who were heard running
    terrorists: bool = False

    def states(self) -> dict[str, int]:
        state = self.state
        return {
            "side": int(self.terrorists),
            "numbers": 1 + (state.ours > state.theirs) - (state.ours < state.theirs),
            "guns": int(state.guns >= 0.55),
            "ground": int(self.wide),
            "squad": 0 if self.size == 1 else 1 + (self.size >= min(state.ours, MAX_SQUAD)),
            "signs": bisect((1.3, 2.3), self.expected),
            "usual_count": int(self.usual_count >= USUALLY_MANY[self.moment]),
            "usual_pace": int(self.usual_running >= USUALLY_RUNNING),
        }


USUALLY_RUNNING = 0.6
USUALLY_MANY = {
    Moment.OPENING: 2.6,
    Moment.ENTRY: 1.8,
    Moment.POSTS: 2.6,
    Moment.ROTATION: 2.7,
    Moment.RETAKE: 2.0,
    Moment.OUTNUMBERED: 2.0,
}


class Private(Struct, frozen=True, array_like=True):
    """What only one bot knows."""

    fitness: float  # for a fight: 1 with full health, armour, clip and skill, and a gun made for the range
    heard: bool  # It alone has just heard someone near the place.
    needs_gun: bool  # It would keep its gun by living, and could not buy another.

    @property
    def fitness_state(self) -> int:
        return bisect((0.65, 0.95), self.fitness)


class PlayCase(Struct, frozen=True, array_like=True):
    """One call and what came of it. Lists are in the order of the play's ranks."""

    play: str
    facts: Facts
    roles: list[str]
    private: list[Private]
    after: RoundState
    won: bool | None  # None if the round went on
    own: list[Outcome]
    enemies_met: int  # the most who showed at the place at one time
    enemies_running: int  # those of them who were heard running

    @property
    def hidden_states(self) -> tuple[int, int]:
        """`enemies_there` and `enemy_pace`, with hindsight."""
        return min(max(self.enemies_met, 1), 3) - 1, int(2 * self.enemies_running > self.enemies_met)


class Example(Struct, frozen=True, array_like=True):
    """A case to train on."""

    case: PlayCase
    round_won: bool
    # Against a weak enemy, or on a map's easier side, every play gains by no merit of its own.
    handicaps: tuple[str, ...]
