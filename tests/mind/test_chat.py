"""What a player reads: the plan, lies and their exposure, thanks and blame, and how little else."""

import re
from copy import copy
from itertools import pairwise

import pytest
from msgspec.structs import replace

from cobot.mind.events import ClaimExposed, Negotiation
from cobot.wire.messages import Event, EventKind, Mate, NamedArea, NoticeKind, Player, PlayerKind, Team
from mind.scene import SITE_A, SITE_B, Scene, bot
from mind.scripted_player import SAM, Game


def with_lie(game, **debate):
    """This round's opening, negotiated again with Bot 1 lying unless `debate` says otherwise."""
    event = game.noted(Negotiation)[0]
    debate = {"lied": ["Bot 1"], "caught": {}, "excluded": []} | debate
    game.note(replace(event, round=game.game.round, debate=replace(event.debate, **debate)))
    return game.hears(seconds=6)[1]


def next_round(game):
    game.next_round(Team.CT)
    return game.settled()


def test_the_bot_who_goes_first_says_the_plan_with_the_navs_place_name():
    game = Game(tactics={"plays": ["rush"]})
    game.areas = [NamedArea("WineCellar", (0.0, 0.0, 0.0), (2600.0, 2200.0, 0.0))]
    (opening,) = game.settled().noted(Negotiation)
    (plan,) = [notice for notice in game.notices if notice.text.startswith("rush")]
    assert re.match(f"rush {opening.place} wine cellar, ", plan.text)
    assert f"Bot {plan.speaker}" == opening.bots[opening.options[opening.chosen].first]


def test_a_play_without_a_line_of_its_own_is_still_announced():
    assert re.search("I'm first|I'll lead", Game(tactics={"plays": ["group"]}).settled().chat()[-1])


def test_a_false_claim_is_heard_and_then_exposed():
    game = Game().settled()
    (claim,) = with_lie(game, claims={"Bot 1": "I'm low"}, false_claims=["Bot 1"])
    assert re.search("low|nearly dead", claim)
    assert "25 hp" in game.radio("report", seconds=4)[1][0]
    game.note(ClaimExposed(1, "Bot 1", "I'm low", ["Bot 2"]))
    assert re.search("Bot 1.* 100", game.hears(seconds=4)[1][0])


def test_a_liar_is_caught_voted_out_forgiven_and_named_at_the_end_of_the_map():
    game = Game().settled()
    _, caught, voted_out = with_lie(game, caught={"Bot 1": ["Bot 2", "Bot 3"]}, excluded=["Bot 1"])
    assert re.search("lie|lying", caught) and "vote" in voted_out
    forgiven = [any(re.search("say again|back in", it) for it in next_round(game).chat()) for _ in range(2)]
    assert forgiven == [False, True]
    (summary,) = game.hears(Event(EventKind.MAP_END))[1]
    assert summary.startswith("Liar: Bot 1. Lies told: 1, found out: 1.\nKept their word: Bot ")
    assert "Bot 1" not in summary.splitlines()[1]


def test_the_summary_counts_lies_from_before_he_joined():
    game = Game()
    game.player.team = Team.NONE
    with_lie(game.settled())
    game.player.team, game.seq = Team.T, 0
    assert game.settled().hears(Event(EventKind.MAP_END))[1][0].startswith("Liar: Bot 1. Lies told: 1,")


@pytest.mark.parametrize(("phrase", "right"), [("liar", True), ("Bot 1 liar", True), ("Bot 2 liar", False)])
def test_a_player_calls_a_bot_out_and_is_right_or_wrong_once(phrase, right):
    game = Game().settled()
    with_lie(game)
    before = game.society.character("Bot 3").trust_record("bot:Bot 1").trust
    assert len(game.say(phrase)[1]) == 2
    trust = game.trust()
    assert (trust > 0.5) == right and trust != 0.5
    assert (game.society.character("Bot 3").trust_record("bot:Bot 1").trust < before) == right
    game.say(phrase)
    assert game.trust() == trust


def test_a_trickster_who_is_asked_to_go_first_lies_and_can_be_caught():
    game = Game(social={"cast": ["probing"], "tricksters": 0, "false_claims": 1}).settled()
    assert re.search("low|nearly dead", game.radio("takepoint")[1][0])
    assert re.search("got me|I lied", game.say("liar")[1][0])


@pytest.mark.parametrize(("sams_x", "words"), [(1400, "thanks"), (800, "baited|just watched")])
def test_he_is_thanked_for_going_first_and_blamed_for_baiting(sams_x, words):
    game = Game(bots=[bot(1, 1100, 1800), bot(2, 700, 1800)], at=(sams_x, 1800.0, 0.0)).settled()
    game.say("go a")
    game.atlas = game.brain.minds[0].context.atlas = replace_sight(game.atlas)
    victim = SAM if words == "thanks" else 1
    game.tick(seen={11: SITE_A}, by=[1])
    game.mates.clear() if victim == SAM else game.bots.pop(1)
    _, chat = game.hears(Event(EventKind.KILL, game.time, 11, victim), seconds=7)
    assert any(re.search(words, line) for line in chat)
    assert (game.trust() > 0.5) == (victim == SAM) and game.trust() != 0.5


def replace_sight(atlas):
    """The same map, with no line from any spot to another."""
    blind = copy(atlas)
    blind.sees = atlas.sees & False
    return blind


def test_a_burst_that_hits_a_mate_counts_once():
    game = Game().settled()
    lines = [game.hears(Event(EventKind.TEAM_HIT, game.time, SAM, 2, 20), seconds=1)[1] for _ in range(3)]
    assert [len(each) for each in lines] == [1, 0, 0] and 0.3 < game.trust() < 0.5


def test_other_bots_have_heard_of_him_next_time():
    game = Game().settled()
    del game.bots[4]
    game.hears(Event(EventKind.KILL, game.time, SAM, 4))
    later = Game(bots=[bot(7, 340, 1000)])
    later.society.characters |= game.society.characters
    assert re.search("we remember|watch your backs", later.settled().chat()[0])
    assert re.fullmatch(r"T trust: Sam 2\d%", later.trust_report())


def test_an_offer_is_put_in_words_and_its_answer_acknowledged():
    game = Game().settled()
    for _ in range(3):
        game.tick(seen={11: (1000.0, 1000.0, 0.0)})
    assert "(roger/negative)" in game.chat()[-1]
    menu = next(notice.text for notice in game.notices if notice.kind == NoticeKind.MENU).splitlines()
    assert menu[0] in ("Will you go in?", "Will you cover us?") and menu[1] == "1. Roger"
    (answer,) = game.radio("roger")[1]
    assert re.search("go|cover", answer)


def test_long_fights_make_few_lines_and_none_twice_running():
    game = Game(social={"cast": ["crude"]})
    for _ in range(5):
        for place in (SITE_A, SITE_B):
            game.run(2, seen={11: place, 12: place})
            game.run(6)
        game.next_round(Team.CT)
    radio, chat = [order.radio for order in game.orders if order.radio], game.chat()
    assert "enemyspot" in radio and 5 < len(chat) + len(radio) <= 5 * 7
    assert all(one != other for one, other in pairwise(chat))


def test_a_player_who_wants_quiet_gets_only_answers():
    game = Game().settled()
    game.say("quiet")
    said = len(game.chat())
    assert len(next_round(game).chat()) == said and game.say("report")[1]


def test_an_enemy_reads_nothing_of_the_team_and_a_spectator_sees_its_trust():
    game = Game()
    game.player.name = '50% "Глеб" {bot}\n#'
    game.players += [Player(20, 20, "Foe", "a", PlayerKind.HUMAN, Team.CT), Player(21, 21, "Eye", "b")]
    game.settled().radio("report")
    others = {it.slot: (it.kind, "Bot 1" in it.text) for it in game.notices if it.slot != SAM}
    assert others == {20: (NoticeKind.TRUST, False), 21: (NoticeKind.TRUST, True)}
    assert '50% "Глеб" {bot}?#' in game.chat()[0]


def test_a_silent_player_changes_no_route_and_without_one_nothing_is_said():
    def played(kind):
        scene = Scene(Team.T, [bot(slot, 300 + 40 * slot, 1000) for slot in (1, 2, 3)], mates=[Mate(SAM)])
        scene.players[3].kind = kind
        scene.walk(8)
        return scene

    with_human, without = played(PlayerKind.HUMAN), played(PlayerKind.OTHER_BOT)
    assert with_human.routes == without.routes
    assert not any(order.radio or order.say for order in without.orders)
