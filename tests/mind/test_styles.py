"""How a bot's own tastes, and the team's view of saving, change single decisions."""

import pytest
from pydantic import ValidationError

from cobot.mind.settings import PlayStyle, Tactics
from cobot.wire.messages import Item, Pace, Phase, State, Team
from mind.scene import Scene, bot, carrying


def baskets(money, gun=Item.USP, seed=0, **tactics):
    full_buy = {"money": money, "weapon": gun, "weapons": carrying(gun), "state": State.BUY_ZONE}
    bots = [bot(slot, 128, 880 + 48 * slot, **full_buy) for slot in (1, 2)]
    scene = Scene(Team.T, bots, seed=seed, tactics=Tactics(**tactics))
    scene.game.phase, scene.game.can_buy = Phase.FREEZE, True
    return {order.slot: set(order.buy) for order in scene.tick()}


def test_a_named_bot_buys_to_its_own_taste_and_the_rest_to_the_teams():
    own = PlayStyle(weapons={"scout": 1}, grenades=("flashbang",))
    bought = baskets(9000, style=PlayStyle(weapons={"p90": 1}), styles={"Bot 2": own})
    assert {Item.P90, Item.VESTHELM, Item.HEGRENADE} <= bought[1]
    assert {Item.SCOUT, Item.FLASHBANG} <= bought[2]
    assert not {Item.AK47, Item.P90, Item.HEGRENADE} & bought[2]


def test_guns_are_drawn_by_their_odds():
    style = PlayStyle(weapons={"p90": 4, "m3": 1, "awp": 0})
    bought = [basket for seed in range(15) for basket in baskets(9000, seed=seed, style=style).values()]
    p90, m3 = (sum(gun in basket for basket in bought) for gun in (Item.P90, Item.M3))
    assert p90 + m3 == 30
    assert 0 < m3 < p90 / 2


@pytest.mark.parametrize(("money", "gun"), [(3700, Item.USP), (5600, Item.AK47)], ids=["poor", "armed"])
def test_a_taste_out_of_reach_changes_nothing(money, gun):
    assert baskets(money, gun, style=PlayStyle(weapons={"awp": 1, "m4a1": 9})) == baskets(money, gun)


def test_a_team_that_never_saves_buys_armour():
    assert Item.VESTHELM not in baskets(2400)[1]
    assert Item.VESTHELM in baskets(2400, saving=False)[1]


@pytest.mark.parametrize(("aggression", "waits"), [(0.5, True), (1, False)])
def test_an_aggressive_bot_does_not_wait_for_its_group(aggression, waits):
    bots = [bot(1, 1200, 1000), bot(2, 128, 960), bot(3, 128, 1040)]
    scene = Scene(Team.T, bots, tactics=Tactics(styles={"Bot 1": PlayStyle(aggression=aggression)}))
    scene.run(1)
    assert (scene.standing[1].pace == Pace.WAIT) == waits


def test_an_unknown_gun_is_refused():
    with pytest.raises(ValidationError, match=r"choose from .*ak47"):
        PlayStyle(weapons={"railgun": 1})
