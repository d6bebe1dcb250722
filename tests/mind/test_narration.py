"""Each negotiation in one sentence."""

import pytest
from msgspec.structs import replace

from cobot.mind.events import BUY, Option
from cobot.mind.talk.narration import summarise_negotiation
from cobot.wire.messages import Role
from talks import FLASHES, baiting

WAIT = Option("wait", 1, [Role.SUPPRESS, Role.PEEK, Role.SUPPRESS])
AWP = [Option("awp", seat, [Role.NONE] * 3) for seat in (1, 0)]


def changed(event, **debate):
    return replace(event, debate=replace(event.debate, **debate))


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        (
            changed(baiting(caught=False), claims={"Ash": "I'm low"}, false_claims=["Ash"]),
            'Ash wants Bo to go first in his place, so he falsely says "I\'m low"; nobody notices, '
            "and the lie works: Bo goes first instead of Ash.",
        ),
        (
            baiting(caught=True, options=[FLASHES[0], WAIT]),
            "Ash wants the squad to wait for the enemy to come out, which spares him going first, "
            "so he sends a false list; Bo and Cy catch him, and the lie changes nothing.",
        ),
        (
            baiting(caught=False, options=AWP, moment=BUY),
            "Ash wants the AWP, so he sends a false list; nobody notices, "
            "and the lie works: Ash gets the AWP instead of Bo.",
        ),
        (
            changed(baiting(caught=False, options=[*FLASHES, WAIT]), favourites=[2, 0, 0], wanted={"Ash": 2}),
            "Ash wants the squad to wait for the enemy to come out, which spares him going first, "
            "so he sends a false list; nobody notices, and the lie partly works: "
            "Bo goes first instead of Ash.",
        ),
        (
            changed(baiting(caught=True), lied=[]),
            "Nobody lies; Bo and Cy wrongly suspect Ash; Bo and Cy win the argument with Ash: "
            "go in behind flashes, Ash first.",
        ),
        (
            replace(baiting(caught=True), debate=None),
            "The call is made without a vote: go in behind flashes, Ash first.",
        ),
    ],
)
def test_a_sentence_says_who_wanted_what_who_noticed_and_what_changed(event, sentence):
    assert summarise_negotiation(event) == sentence
