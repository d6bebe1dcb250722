"""A negotiation made by hand, for the tests of whatever tells of one."""

from msgspec.structs import replace

from cobot.mind.events import DebateRecord, Negotiation, Option
from cobot.wire.messages import Role

FLASHES = [
    Option("flash", 0, [Role.STORM, Role.TRADE, Role.SUPPRESS]),
    Option("flash", 1, [Role.SUPPRESS, Role.STORM, Role.TRADE]),
]


def baiting(*, caught, place="B", options=FLASHES, moment="entry"):
    """Ash ought to go first, and lies to have Bo do it."""
    debate = DebateRecord(
        lists=[[2.0, 1.0]] * 3,
        selfish={"Ash": [0.0, 5.0]},
        told=[[0.0, 9.0], [2.0, 1.0], [2.0, 1.0]],
        favourites=[1, 0, 0],
        proposed=[1, 0, 0],
        votes=[[True] * 3] + [[not caught, True, True]] * 2,
        honest_choice=0,
        wanted={"Ash": 1},
        lied=["Ash"],
        probing=[],
        caught={},
        excluded=[],
        trust=[[0.5] * 3] * 3,
    )
    if caught:
        debate = replace(debate, caught={"Ash": ["Bo", "Cy"]}, excluded=["Ash"])
    bots, personalities = ["Ash", "Bo", "Cy"], ["crude", "honest", "honest"]
    return Negotiation(1, 1, moment, place, bots, personalities, options, int(not caught), False, debate)
