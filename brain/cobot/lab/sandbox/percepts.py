"""What the sandbox's bots sense, as the Tick that a bridge would send."""

import math

from cobot.lab.sandbox.game import Sandbox
from cobot.lab.sandbox.pawn import Pawn
from cobot.wire import messages as wire
from cobot.wire.messages import Item, Pace, Sound, SoundKind, State, Team, TeamView, Thing, ThingKind, Vec
from cobot.world import rules

ALL_WEAPONS = 0xFFFFFFFF
ROUNDS_IN_GUN = 30  # ammunition never runs out
LISTENING_TICKS = 4  # about one footstep
SHOT_RANGE = 2500.0
SOUND_ERROR = 0.1  # of the distance


def sense(game: Sandbox) -> wire.Tick:
    state = wire.Game(
        round=game.round,
        phase=game.phase,
        time_left=max(0.0, game.phase_ends - game.time),
        bomb_planted=game.explodes is not None,
        bomb_time_left=max(0.0, (game.explodes or 0.0) - game.time),
        can_buy=game.time < game.buy_ends,
        allowed=ALL_WEAPONS,
    )
    return wire.Tick(
        seq=game.ticks,
        time=game.time,
        game=state,
        players=[_player(pawn) for pawn in game.pawns] if game.ticks == 1 else None,
        alive=sum(1 << pawn.slot - 1 for pawn in game.living),
        events=game.events[Team.NONE],
        views=[_view(game, Team.T), _view(game, Team.CT)],
    )


def _player(pawn: Pawn) -> wire.Player:
    return wire.Player(pawn.slot, pawn.slot, pawn.name, pawn.name, wire.PlayerKind.COBOT, pawn.team)


def _view(game: Sandbox, team: Team) -> TeamView:
    ours = [pawn for pawn in game.living if pawn.team == team]
    sightings: dict[int, wire.Sighting] = {}
    for pawn in ours:
        for enemy in pawn.in_view:
            if enemy.health:
                seen = sightings.setdefault(
                    enemy.slot, wire.Sighting(enemy.slot, game.time, enemy.pos, enemy.gun)
                )
                seen.seen_by |= 1 << pawn.slot - 1
    things = []
    if game.bomb and (team == Team.T or any(game.atlas.sees[pawn.spot, game.bomb_spot] for pawn in ours)):
        things.append(
            Thing(ThingKind.PLANTED_BOMB if game.explodes else ThingKind.DROPPED_BOMB, 1, game.bomb)
        )
    sounds = _sounds(game, ours) if ours and game.ticks % LISTENING_TICKS == 0 else []
    bodies = [_body(game, pawn) for pawn in ours]
    return TeamView(team, bodies, [], list(sightings.values()), sounds, things, game.events[team])


def _body(game: Sandbox, pawn: Pawn) -> wire.Body:
    state = (
        State.BUY_ZONE * game.may_buy(pawn)
        | State.IN_SITE * (pawn.spot in game.site_spots)
        | State.HAS_BOMB * rules.holds(pawn.weapons, Item.C4)
        | State.HELMET * (Item.VESTHELM in pawn.gear)
        | State.KIT * (Item.DEFUSER in pawn.gear)
        | State.FIGHTING * bool(pawn.in_view)
        | State.TRAVELLING * (pawn.moving and not pawn.in_view)
        | State.BUSY * bool(pawn.busy_for)
    )
    return wire.Body(
        slot=pawn.slot,
        pos=pawn.pos,
        yaw=pawn.yaw,
        health=pawn.health,
        armor=100 * (Item.VEST in pawn.gear or Item.VESTHELM in pawn.gear),
        money=pawn.money,
        weapon=pawn.gun,
        weapons=pawn.weapons,
        clip=ROUNDS_IN_GUN,
        reserve=3 * ROUNDS_IN_GUN,
        state=state,
        route=pawn.path.id,
        waypoint=pawn.waypoint,
    )


def _sounds(game: Sandbox, ours: list[Pawn]) -> list[Sound]:
    noises: list[tuple[SoundKind, Vec, float]] = []
    if game.bomb and game.explodes:
        noises.append((SoundKind.BOMB_BEEP, game.bomb, rules.STEP_RANGE))
    for enemy in game.living:
        if enemy.team == ours[0].team:
            continue
        if enemy.busy_for:
            kind = SoundKind.DEFUSING if game.explodes else SoundKind.PLANTING
            noises.append((kind, enemy.pos, rules.STEP_RANGE))
        elif enemy.in_view:
            noises.append((SoundKind.SHOT, enemy.pos, SHOT_RANGE))
        elif enemy.moving and enemy.order.pace == Pace.RUN:
            noises.append((SoundKind.STEP, enemy.pos, rules.STEP_RANGE))
    sounds = []
    for kind, pos, carries in noises:
        if hearers := {pawn.slot: gap for pawn in ours if (gap := math.dist(pawn.pos, pos)) < carries}:
            error = SOUND_ERROR * min(hearers.values())
            x, y = (axis + game.random.uniform(-error, error) for axis in pos[:2])
            sounds.append(Sound(kind, (x, y, pos[2]), error, sum(1 << slot - 1 for slot in hearers)))
    return sounds
