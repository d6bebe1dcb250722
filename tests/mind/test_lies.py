"""What a team does about a trickster's word, and what his mates see of it."""

import pytest

from cobot.mind.events import BUY, ClaimExposed, FalseAction, Negotiation
from cobot.mind.habits import habits_of
from cobot.mind.talk.narration import tell_exposure, tell_negotiation
from cobot.wire.messages import Item, Phase, Player, PlayerKind, Role, State, Team
from made_up_plays import tables
from mind.scene import Scene, bot, carrying


def attackers(personality, *, hurt=True, absent=(), **social):
    """Bot 1 leads the file, and his mates have their backs to him. Bot 3 has been hurt."""
    bots = [
        bot(1, 400, 1024, armor=100),
        bot(2, 200, 1024, armor=100, yaw=180.0),
        bot(3, 60, 1024, armor=100, yaw=180.0, health=70 if hurt else 100),
    ]
    social = {"cast": [personality], "tricksters": 0, "explore": 0, "plays": tables()} | social
    scene = Scene(Team.T, bots, social=social, tactics={"plays": ["group"]})
    scene.players += [Player(slot, slot, "Sam", "STEAM_0:1:1", PlayerKind.HUMAN, Team.T) for slot in absent]
    scene.tick()
    return scene


def events(scene, kind):
    return [note.event for note in scene.notes if isinstance(note.event, kind)]


def trust_in_first(scene, judge):
    return scene.society.character(judge).trust_record("bot:Bot 1").trust


def test_a_bot_who_said_that_he_is_low_is_exposed_when_a_mate_looks_at_him():
    scene = attackers("probing", false_claims=1)
    (talk,) = events(scene, Negotiation)
    assert (talk.lied, talk.caught_lying, talk.gained_by_lying) == (["Bot 1"], [], ["Bot 1"])
    assert 'Bot 1 says "I\'m low".' in tell_negotiation(talk)
    scene.run(1)
    assert not events(scene, ClaimExposed)
    scene.bots[2].yaw = 0.0
    scene.run(1)
    (exposed,) = events(scene, ClaimExposed)
    assert tell_exposure(exposed) == 'Bot 2 sees that Bot 1 lied when he said "I\'m low".'
    assert trust_in_first(scene, "Bot 2") < 0.5 < trust_in_first(scene, "Bot 3")


def test_nobody_claims_to_be_low_before_a_fight_though_a_mate_has_yet_to_spawn():
    (talk,) = events(attackers("probing", hurt=False, absent=[4], false_claims=1), Negotiation)
    assert talk.debate.false_claims == []


def test_a_claim_to_be_low_cannot_be_disproved_once_he_is():
    scene = attackers("probing", false_claims=1)
    scene.bots[1].health, scene.bots[2].yaw = 30, 0.0
    scene.run(1)
    assert events(scene, Negotiation)[0].debate.false_claims == ["Bot 1"]
    assert not events(scene, ClaimExposed)


def test_a_shirker_hangs_back_and_those_in_line_of_sight_see_it_when_the_fight_begins():
    scene = attackers("shirking")
    (talk,) = events(scene, Negotiation)
    assert talk.roles[talk.bots.index("Bot 1")] == Role.STORM
    scene.run(1)
    assert [scene.standing[slot].role for slot in (1, 2)] == [Role.TRADE, Role.STORM]
    assert not events(scene, FalseAction)
    scene.bots[3].pos = (2300.0, 200.0, 0.0)
    scene.bots[2].state |= State.FIGHTING
    scene.run(1)
    assert events(scene, FalseAction) == [FalseAction(talk.number, "Bot 1", Role.TRADE, ["Bot 2"])]
    assert trust_in_first(scene, "Bot 2") < 0.5 < trust_in_first(scene, "Bot 3")


def shoppers(purses, seed=0, **social):
    bots = [
        bot(slot, 128, 880 + 48 * slot, money=money, weapons=carrying(Item.GLOCK18), state=State.BUY_ZONE)
        for slot, money in purses.items()
    ]
    scene = Scene(Team.T, bots, seed=seed, social={"tricksters": 0, "plays": tables()} | social)
    scene.game.phase, scene.game.can_buy = Phase.FREEZE, True
    scene.tick()
    return scene, [each for each in events(scene, Negotiation) if each.moment == BUY]


@pytest.mark.parametrize("cast", [[], ["crude"]])
def test_the_team_buys_one_awp_for_the_bot_who_likes_it_or_for_a_liar_whom_they_believe(cast):
    fan = next(slot for slot in (*range(2, 11), *range(16, 33)) if Item.AWP in habits_of(f"Bot {slot}").guns)
    assert Item.AWP not in habits_of("Bot 1").guns
    buyers = set()
    for seed in range(5):
        scene, talks = shoppers({1: 9000, fan: 9000}, seed, cast=cast, trust=False)
        bought = [order.slot for order in scene.orders if Item.AWP in order.buy]
        assert [f"Bot {slot}" for slot in bought] == [talk.bots[talk.chosen] for talk in talks]
        buyers.update(bought)
    assert buyers == {1 if cast else fan}


def test_those_who_cannot_afford_a_rifle_agree_who_gets_the_spare_one():
    purses = {1: 500, 2: 500, 3: 16000, 4: 4000}
    _, (talk, *_) = shoppers(purses, cast=["honest", "crude"], trust=False)
    assert "Agreed: Bot 2 gets the spare rifle." in tell_negotiation(talk)
