"""What a team buys with the money it has."""

import pytest

from cobot import Command
from cobot.wire.messages import Item, Phase, State, Team
from cobot.world.rules import GEAR_PRICES, GUNS
from mind.scene import Scene, bot, carrying
from tiny_maps import bomb_map, hostage_map


def shopping(team, *purses, make_map=bomb_map, gun=Item.USP, allowed=2**32 - 1, **settings):
    x = 128 if team == Team.T else 2944
    bots = [
        bot(slot, x, 880 + 48 * slot, money=money, weapon=gun, weapons=carrying(gun), state=State.BUY_ZONE)
        for slot, money in enumerate(purses, 1)
    ]
    scene = Scene(team, bots, make_map, **settings)
    scene.game.phase, scene.game.can_buy, scene.game.allowed = Phase.FREEZE, True, allowed
    return scene


def basket(scene, slot=1):
    return [item for order in scene.tick() if order.slot == slot for item in order.buy]


def serve(scene, seconds, refused=()):
    """Plays the game's part: hands over what is paid for, unless a plugin refuses it."""
    for _ in range(round(seconds * 10)):
        for order in scene.tick():
            body = scene.bots[order.slot]
            body.weapons &= ~(1 << order.drop)
            for item in order.buy:
                price = GUNS[item].price if item in GUNS else GEAR_PRICES.get(item, 0)
                if item not in refused and price <= body.money:
                    body.money -= price
                    body.weapons |= (item < Item.VEST) << item
                    body.armor = 100 if item in (Item.VEST, Item.VESTHELM) else body.armor


@pytest.mark.parametrize(
    ("team", "money", "wanted", "unwanted"),
    [
        (Team.T, 800, {Item.DEAGLE}, {Item.VEST}),
        (Team.CT, 1500, {Item.DEAGLE, Item.VEST}, {Item.MP5NAVY, Item.TMP}),
        (Team.T, 2400, {Item.DEAGLE}, {Item.VEST, Item.VESTHELM, Item.GALIL}),
        (Team.T, 3900, {Item.AK47, Item.VESTHELM, Item.PRIMAMMO}, {Item.DEAGLE, Item.HEGRENADE}),
        (Team.CT, 3400, {Item.M4A1, Item.FLASHBANG}, {Item.FAMAS, Item.VEST}),
        (Team.CT, 9000, {Item.M4A1, Item.VESTHELM, Item.DEFUSER, Item.HEGRENADE}, {Item.AK47}),
    ],
    ids=["pistol round", "force", "save", "rifles", "rifles before armour", "everything"],
)
def test_the_money_decides_the_buy(team, money, wanted, unwanted):
    bought = set(basket(shopping(team, money, money, tactics={"style": {"weapons": {"m4a1": money > 5500}}})))
    assert wanted <= bought
    assert not unwanted & bought


@pytest.mark.parametrize("team", [Team.T, Team.CT])
def test_no_basket_costs_more_than_the_bot_has(team):
    purses = range(0, 7000, 700)
    for order in shopping(team, *purses).tick():
        cost = sum(GUNS[item].price if item in GUNS else GEAR_PRICES.get(item, 0) for item in order.buy)
        assert cost <= purses[order.slot - 1]


@pytest.mark.parametrize(("cheap_rifles", "gun"), [(True, Item.FAMAS), (False, Item.DEAGLE)])
def test_a_bot_short_of_a_good_rifle_buys_what_its_tactics_say(cheap_rifles, gun):
    scene = shopping(Team.CT, 3300, 3300, tactics={"cheap_rifles": cheap_rifles, "armour_first": True})
    assert GUNS.keys() & set(basket(scene)) == {gun}


@pytest.mark.parametrize(("armour_first", "gun"), [(True, Item.FAMAS), (False, Item.M4A1)])
def test_a_bot_with_the_price_of_a_good_rifle_but_no_vest_buys_what_its_tactics_say(armour_first, gun):
    scene = shopping(Team.CT, 3300, 3300, tactics={"armour_first": armour_first, "cheap_rifles": True})
    assert GUNS.keys() & set(basket(scene)) == {gun}


def test_kits_are_only_for_bomb_maps():
    assert Item.DEFUSER not in basket(shopping(Team.CT, 9000, make_map=hostage_map))


def test_a_rifle_is_kept_and_a_cheap_one_replaced_only_by_the_rich():
    assert not GUNS.keys() & set(basket(shopping(Team.CT, 16000, gun=Item.AK47)))
    assert not GUNS.keys() & set(basket(shopping(Team.T, 4000, gun=Item.GALIL)))
    assert Item.AK47 in basket(shopping(Team.T, 9000, gun=Item.GALIL))


def test_only_what_the_admin_allows_is_bought():
    allowed = carrying(Item.USP, Item.DEAGLE, Item.M3)
    assert {item for item in basket(shopping(Team.T, 4000, allowed=allowed)) if item < Item.VEST} == {Item.M3}


def test_a_refused_gun_is_replaced_by_another_and_not_asked_for_next_round():
    scene = shopping(Team.T, 6000)
    serve(scene, 3, refused={Item.AK47})
    assert scene.bots[1].weapons >> Item.SG552 & 1
    scene.next_round(Team.CT)
    scene.bots[1].weapons, scene.bots[1].money = carrying(Item.USP), 6000
    assert Item.SG552 in basket(scene)


def test_an_order_that_came_too_soon_is_repeated():
    scene = shopping(Team.T, 5000)
    scene.tick()
    serve(scene, 2)
    assert scene.bots[1].weapons >> Item.AK47 & 1


def test_a_rich_bot_drops_a_rifle_for_a_poor_mate_and_buys_another():
    scene = shopping(Team.T, 14000, 1000, tactics={"style": {"weapons": {"ak47": 1}}})
    serve(scene, 3)
    (gift,) = [order for order in scene.orders if order.drop]
    assert (gift.slot, gift.drop, gift.look[:2]) == (1, Item.AK47, scene.bots[2].pos[:2])
    assert scene.bots[1].weapons >> Item.AK47 & 1
    assert scene.bots[2].armor == 100


@pytest.mark.parametrize(("command", "bought"), [(Command(), True), (Command("A"), False)])
def test_a_bot_that_will_make_no_entry_buys_no_flashbang(command, bought):
    items = basket(shopping(Team.T, 16000, command=command))
    assert Item.HEGRENADE in items
    assert (Item.FLASHBANG in items) == bought
