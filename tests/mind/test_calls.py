"""Each radio call and each word does what a player means by it, and is answered."""

import re
from math import dist

import pytest

from cobot.admin.build import source_folder
from cobot.mind.talk.language import HEAR, shipped
from cobot.wire.messages import Event, EventKind, Item, Pace, Phase, State, Team, Thing, ThingKind
from mind.scene import SITE_A, SITE_B, bot, carrying
from mind.scripted_player import SAM, START, Game

RADIO = sorted(set(re.findall(r'", "(\w+)"}', (source_folder() / "engine/radio.h").read_text())))
WORDS = [wordings[0] for (section, _), wordings in shipped()["en"].items() if section == HEAR]


@pytest.mark.parametrize("team", [Team.T, Team.CT])
@pytest.mark.parametrize("state", ["live", "freeze", "planted", "dead"])
def test_every_call_and_word_is_answered_within_a_second(team, state):
    game = Game(team).settled()
    game.game.phase = Phase.FREEZE if state == "freeze" else Phase.LIVE
    if state == "planted":
        game.game.bomb_planted, game.game.bomb_time_left = True, 35.0
        game.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    if state == "dead":
        game.mates.clear()
    game.run(3)
    assert len(RADIO) == 21
    for call in RADIO:
        assert any(game.radio(call, seconds=1)), call
    for word in WORDS:
        assert game.say(word.format(site="b", bot="Bot 2"), seconds=1)[1], word
    assert not any(re.search("[{}]", line) for line in game.chat())


@pytest.mark.parametrize(
    ("call", "count"), [("followme", 2), ("coverme", 2), ("sticktog", 4), ("regroup", 4), ("needbackup", 2)]
)
def test_bots_go_with_a_player_until_he_dies(call, count):
    game = Game().settled()
    assert game.radio(call)[0] == ["roger"]
    followers = game.doing("follow")
    game.sam.pos = (900.0, 1000.0, 0.0)
    game.walk(5)
    assert len(followers) == count
    assert all(dist(game.bots[slot].pos, game.sam.pos) < 300 for slot in followers)
    game.mates.clear()
    game.run(0.5)
    assert game.doing("follow") == []


def test_a_follower_who_lags_runs_with_his_knife_until_he_has_caught_up():
    game = Game().settled()
    game.radio("coverme")
    game.sam.pos = (1200.0, 1000.0, 0.0)
    game.run(0.5)
    assert game.standing[1].weapon == Item.KNIFE
    game.walk(8)
    assert game.standing[1].weapon == Item.NONE


def test_they_hold_where_he_stood_until_he_says_go():
    game = Game().settled()
    game.radio("holdpos")
    game.sam.pos = SITE_B
    game.run(5)
    assert all(dist(game.goal(slot), START) < 400 for slot in game.bots)
    game.radio("go")
    assert all(game.goal(slot)[0] > 2000 for slot in game.bots)


def test_falling_back_leads_towards_their_own_spawn():
    game = Game(at=(1700.0, 1800.0, 0.0)).settled()
    game.radio("fallback")
    assert all(game.goal(slot)[0] < 1400 for slot in game.bots)


@pytest.mark.parametrize("team", [Team.T, Team.CT])
@pytest.mark.parametrize(("phrase", "site"), [("rush b", SITE_B), ("go a", SITE_A), ("раш б", SITE_B)])
def test_a_player_calls_the_site(team, phrase, site):
    game = Game(team).settled()
    assert game.say(phrase)[0] == ["roger"]
    assert all(dist(game.goal(slot), site) < 600 for slot in game.bots)


def test_enemy_spotted_turns_the_helpers_to_where_he_faces():
    game = Game().settled()
    game.radio("enemyspot", yaw=0)
    assert [game.standing[slot].look[0] > START[0] + 200 for slot in game.doing("follow")] == [True, True]


def test_they_save_a_lost_round_but_not_one_that_they_can_win():
    game = Game().settled()
    radio, chat = game.say("save")
    assert radio == ["negative"] and re.search("win|numbers", chat[0])
    del game.bots[4]
    assert game.say("save")[0] == ["roger"] and game.doing("save") == [1, 2, 3]


def test_they_get_out_of_the_bombs_blast():
    game = Game(at=SITE_A).settled()
    game.game.bomb_planted, game.game.bomb_time_left = True, 30.0
    game.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    game.run(1)
    game.radio("getout")
    assert all(dist(game.goal(slot), SITE_A) > 1500 for slot in game.bots)


def test_an_eco_is_for_the_next_round_alone():
    game = Game(bots=[bot(1, 340, 1000, money=4000, weapons=carrying(Item.GLOCK18), state=State.BUY_ZONE)])
    game.settled().say("eco")
    game.game.can_buy = True
    for buys in (False, True):
        game.next_round(Team.CT)
        assert any(order.buy for order in game.run(2)) == buys


def test_the_carrier_brings_the_bomb_and_leaves_it_to_the_player():
    game = Game(bots=[bot(1, 340, 1000), bot(2, 900, 1000, state=State.HAS_BOMB)]).settled()
    game.say("bomb")
    game.radio("sticktog")
    game.walk(4)
    (throw,) = [order for order in game.orders if order.drop]
    assert (throw.slot, throw.drop, throw.look[:2]) == (2, Item.C4, START[:2])
    assert 100 < dist(game.bots[2].pos, START) < 160
    game.bots[2].state, game.things = 0, [Thing(ThingKind.DROPPED_BOMB, 1, START)]
    game.run(1)
    assert game.doing("fetch bomb") == []


@pytest.mark.parametrize(("money", "answer"), [(5000, "roger"), (900, "negative")])
def test_a_bot_gives_a_stranger_its_gun_only_if_it_can_buy_another(money, answer):
    game = Game(bots=[bot(1, 432, 1008, money=money, armor=100, state=State.BUY_ZONE)])
    game.game.can_buy = True
    assert game.settled().say("drop")[0] == [answer]
    game.walk(3)
    thrown = [(order.drop, order.buy[0]) for order in game.orders if order.drop]
    assert thrown == [(Item.AK47, Item.AK47)] * (answer == "roger")


def test_a_carrier_is_escorted_unasked_while_he_moves():
    game = Game()
    game.sam.state = State.HAS_BOMB
    assert len(game.settled().doing("follow")) == 2
    game.run(11)
    assert game.doing("follow") == []
    game.sam.pos = (500.0, 1000.0, 0.0)
    game.radio("followme")
    assert len(game.doing("follow")) == 4


def test_a_hurt_bot_will_not_take_the_point_and_a_mate_does():
    game = Game(bots=[bot(1, 340, 1000, health=15), bot(2, 500, 1000)]).settled()
    radio, chat = game.radio("takepoint")
    assert radio == ["roger"] and re.search("low|nearly dead", chat[0])
    assert game.standing[2].pace == Pace.RUN and game.goal(2)[0] > 2000


def test_a_team_killer_is_refused_and_told_why():
    game = Game().settled()
    del game.bots[4]
    _, (blame,) = game.hears(Event(EventKind.KILL, game.time, SAM, 4))
    radio, (why,) = game.radio("followme")
    assert "Bot 4" in blame and radio == ["negative"] and re.search("trust|what you did", why)
    assert game.doing("follow") == []


def test_a_defuser_is_not_called_away():
    game = Game(Team.CT, bots=[bot(1, *SITE_A[:2], state=State.BUSY)], at=(2200.0, 1800.0, 0.0)).settled()
    radio, chat = game.radio("followme")
    assert radio == ["negative"] and "objective" in chat[0]
