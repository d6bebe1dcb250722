"""Squads fed scripted ticks: two bots and a human at the origin, and two enemies down the x axis."""

from types import SimpleNamespace

import numpy as np
import pytest

from cobot.mind.events import (
    EncounterBegan,
    EncounterEnded,
    FalseAction,
    Negotiation,
    NegotiationEnded,
    readable_fields,
)
from cobot.mind.mind_setup import MindSetup
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.settings import TeamSettings
from cobot.mind.squads import Squads
from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import Outcome
from cobot.social.diagrams.tables import RoleTables
from cobot.social.settings import SocialSettings
from cobot.social.society import Society
from cobot.wire.messages import (
    Body,
    Event,
    EventKind,
    Game,
    Item,
    Mate,
    Order,
    Phase,
    Player,
    PlayerKind,
    Role,
    Sighting,
    Team,
    TeamView,
    Tick,
)

ASH, BOLT, HUMAN, ENEMY, OTHER_ENEMY = range(1, 6)
ID = "STEAM_0:1:42"
THERE = (1000.0, 0.0, 0.0)


def one_stormer_is_best():
    """The group does best with exactly one stormer, and each bot does best by suppressing."""
    tables = RoleTables.blank()
    for row, lineup in enumerate(cells.LINEUPS):
        tables.worth[cells.GROUP[row]] = 0.6 * (sum(role == cells.STORM for _, role in lineup) == 1)
    for row, ((_, role), _) in enumerate(cells.SEATS):
        tables.worth[cells.OWN[row]] = 0.5 * role
    return tables


class Scene:
    def __init__(self, human=True, in_sight=True, play_roles=(), **settings):
        self.society, self.notes = Society(one_stormer_is_best(), b"salt"), []
        atlas = SimpleNamespace(places=["Long A"], spot_place=[0], sees=np.array([[in_sight]]))
        settings = TeamSettings(
            social=SocialSettings(**{"menu": "thesis", "tricksters": 0, "explore": 0} | settings)
        )
        setup = MindSetup(Team.T, atlas, settings, self.society, np.random.default_rng(0), self.notes.append)
        self.squads = Squads(setup, SimpleNamespace(roles=dict(play_roles)))
        self.beliefs = Beliefs(Team.T, SimpleNamespace(spot_at=lambda pos: 0))
        self.players = [
            Player(ASH, 11, "Ash", "Ash", PlayerKind.COBOT, Team.T),
            Player(BOLT, 12, "Bolt", "Bolt", PlayerKind.COBOT, Team.T),
            Player(HUMAN, 13, "Sam\n", ID, PlayerKind.HUMAN, Team.T if human else Team.NONE),
            *(Player(n, 10 + n, "Foe", "BOT", PlayerKind.OTHER_BOT, Team.CT) for n in (ENEMY, OTHER_ENEMY)),
        ]
        self.alive = {player.slot for player in self.players if player.team}
        self.time, self.human_x, self.hurried = 0.0, 0.0, set()
        self.tick()

    def tick(self, *events, enemy=False, seconds=0.5, phase=Phase.LIVE):
        self.time += seconds
        self.alive -= {event.target for event in events if event.kind == EventKind.KILL}
        rifle = 1 << Item.AK47
        view = TeamView(
            team=Team.T,
            bodies=[Body(slot, health=100, weapons=rifle) for slot in (ASH, BOLT) if slot in self.alive],
            mates=[Mate(HUMAN, (self.human_x, 0.0, 0.0))] * (HUMAN in self.alive),
            sightings=[Sighting(ENEMY, self.time, THERE, Item.M4A1, seen_by=0b11)] * enemy,
            events=list(events),
        )
        alive = sum(1 << slot - 1 for slot in self.alive)
        self.beliefs.revise(
            Tick(time=self.time, game=Game(1, phase), players=self.players, alive=alive), view
        )
        given = self.squads.update(self.beliefs)
        roles = {slot: role for slot, role in given.roles.items() if slot not in self.hurried}
        self.squads.note_orders(Order(slot, role=roles.get(slot, Role.NONE)) for slot in (ASH, BOLT))
        return given

    def fight(self, answer=None, advance=0.0):
        """One whole encounter, and a pause. Returns the orders on contact and after the answer."""
        opening = self.tick(enemy=True)
        answered = self.tick(*[answer] * bool(answer), enemy=True)
        for _ in range(6):
            self.human_x += advance / 6
            self.tick(enemy=True)
        self.tick(seconds=60)
        self.human_x = 0.0
        return opening, answered

    def trust(self):
        return self.society.character("Ash").trust_record(self.society.human_key(ID)).trust

    def noted(self, kind):
        return [note.event for note in self.notes if isinstance(note.event, kind)]


def menu(key):
    return Event(EventKind.ANSWER, actor=HUMAN, value=key)


def radio(call):
    return Event(EventKind.RADIO, actor=HUMAN, text=call)


def kill(actor, target):
    return Event(EventKind.KILL, actor=actor, target=target)


def test_roles_last_from_contact_until_the_fight_breaks_off():
    scene = Scene(human=False)
    orders = scene.tick(enemy=True)
    assert sorted(orders.roles.values()) == [Role.STORM, Role.SUPPRESS]
    assert orders.focus == {ASH: THERE, BOLT: THERE}
    assert scene.tick(seconds=2).roles == orders.roles
    assert scene.tick(seconds=2).roles == {}
    assert len(scene.noted(Negotiation)) == 1


@pytest.mark.parametrize(
    ("kills", "group", "own"),
    [
        ([(ASH, ENEMY)], "total_win", ["total_win", "partial_win"]),
        ([(ENEMY, BOLT), (ASH, ENEMY)], "partial_win", ["total_win", "total_loss"]),
        ([(ASH, OTHER_ENEMY), (ENEMY, ASH), (ENEMY, BOLT)], "partial_loss", ["partial_loss", "total_loss"]),
        ([(ENEMY, ASH), (ENEMY, BOLT)], "total_loss", ["total_loss", "total_loss"]),
    ],
)
def test_the_outcome_is_learned_but_only_once_the_round_is_over(kills, group, own):
    scene = Scene(human=False)
    scene.tick(enemy=True)
    for pair in kills:
        scene.tick(kill(*pair))
    (outcome,) = map(readable_fields, scene.noted(EncounterEnded))
    assert (outcome["group"], outcome["own"]) == (group, own)
    (ended,) = scene.noted(NegotiationEnded)
    assert ended.died == [name for name, slot in (("Ash", ASH), ("Bolt", BOLT)) if (ENEMY, slot) in kills]
    assert scene.society.pool.rows() == []
    scene.tick(phase=Phase.OVER)
    for cases in (scene.society.pool, scene.society.character("Bolt").cases):
        assert cases.counts[cells.GROUP.ravel(), Outcome[group.upper()]].sum() == 1


def test_a_crude_trickster_hangs_back_until_its_mate_judges_lists():
    assert Scene(cast=["crude"], trust=False).tick(enemy=True).roles[ASH] == Role.SUPPRESS
    scene = Scene(cast=["crude"], false_actions=0)
    assert scene.tick(enemy=True).roles[ASH] == Role.STORM
    assert scene.noted(Negotiation)[0].excluded == ["Ash"]


@pytest.mark.parametrize("in_sight", [True, False])
def test_a_false_action_costs_trust_only_with_those_who_saw_it(in_sight):
    scene = Scene(human=False, in_sight=in_sight, cast=["crude"], false_actions=1)
    opening, _ = scene.fight()
    agreed = scene.noted(Negotiation)[0]
    assert (agreed.roles[0], opening.roles[ASH]) == (Role.STORM, Role.SUPPRESS)
    assert (
        scene.society.character("Bolt").trust_record("bot:Ash").trust < agreed.debate.trust[1][0]
    ) == in_sight


def test_a_trickster_too_hurried_to_play_any_role_commits_no_false_action():
    scene = Scene(human=False, cast=["crude"], false_actions=1)
    scene.hurried = {ASH}
    scene.fight()
    events = [note.event for note in scene.notes]
    assert [event.played for event in events if isinstance(event, EncounterEnded)] == [
        [Role.NONE, Role.SUPPRESS]
    ]
    assert not any(isinstance(event, FalseAction) for event in events)


@pytest.mark.parametrize(
    ("answer", "advance", "change"),
    [
        (menu(1), 0, 1),
        (menu(1), -600, -1),
        (menu(2), 400, 1),
        (menu(2), 0, -1),
        (menu(4), -600, 0),
        (menu(9), -600, 0),
        (radio("roger"), 0, 1),
        (radio("roger"), 600, -1),
        (radio("coverme"), 400, 1),
        (radio("coverme"), -200, -1),
        (radio("negative"), 600, 0),
        (None, 600, 0),
    ],
)
def test_a_player_gains_or_loses_trust_by_what_it_does_after_answering(answer, advance, change):
    scene = Scene()
    scene.fight(answer, advance)
    assert np.sign(scene.trust() - 0.5) == change


def test_bots_cover_a_player_who_storms_until_it_lets_them_down():
    scene = Scene()
    _, answered = scene.fight(radio("coverme"), advance=0)
    assert set(answered.roles.values()) == {Role.SUPPRESS}
    opening, answered = scene.fight(radio("coverme"), advance=0)
    assert answered.roles == opening.roles


def test_with_plays_an_encounter_is_followed_but_not_negotiated_or_learned_from():
    scene = Scene(human=False, menu="plays", play_roles={ASH: Role.TRADE, BOLT: Role.STORM})
    orders = scene.tick(enemy=True)
    assert (orders.roles, orders.focus) == ({}, {ASH: THERE, BOLT: THERE})
    scene.tick(kill(ASH, ENEMY))
    scene.tick(phase=Phase.OVER)
    assert [event.agreed for event in scene.noted(EncounterBegan)] == [[Role.TRADE, Role.STORM]]
    assert [event.kills for event in scene.noted(EncounterEnded)] == [1]
    assert scene.noted(Negotiation) == scene.society.pool.rows() == []


def test_with_plays_a_player_is_asked_covered_and_judged_too():
    scene = Scene(menu="plays", play_roles={ASH: Role.STORM, BOLT: Role.SUPPRESS})
    opening, answered = scene.fight(radio("coverme"), advance=0)
    assert (opening.roles, answered.roles) == ({}, {ASH: Role.SUPPRESS, BOLT: Role.SUPPRESS})
    assert scene.trust() < 0.5


def test_a_baseline_of_one_role_holds_with_plays_too():
    assert Scene(menu="plays", roles="storm").tick(enemy=True).roles == {ASH: Role.STORM, BOLT: Role.STORM}


def test_the_society_holds_no_id_or_name_of_a_player():
    scene = Scene()
    scene.fight(menu(1))
    stored = str(scene.society.take_changes())
    assert "human:" in stored and ID not in stored and "Sam" not in stored


@pytest.mark.parametrize(("answer", "offers"), [(menu(4), 10), (None, 4), (menu(5), 1)])
def test_a_player_who_ignores_offers_gets_fewer_and_he_can_stop_them(answer, offers):
    scene = Scene()
    for _ in range(10):
        scene.fight(answer)
    assert len(scene.squads.offers.offered) == offers
