"""What the sandbox's bots sense, as the Tick that a bridge would send."""

import math

from cobot.lab.sandbox.game import Sandbox
from cobot.lab.sandbox.player import SandboxPlayer
from cobot.wire import messages as wire
from cobot.wire.messages import Item, Pace, Sound, SoundKind, State, Team, TeamView, Thing, ThingKind, Vec
from cobot.world import rules
from cobot.world.rules import SIDES

ALL_WEAPONS = 0xFFFFFFFF
ROUNDS_IN_GUN = 30  # ammunition never runs out
LISTENING_TICKS = 4  # about one footstep
SHOT_RANGE = 2500.0
SOUND_ERROR = 0.1  # of the distance

# Looking an enum's member up is slow, and these are wanted for each bot on each tick.
_BUY_ZONE, _IN_SITE, _HAS_BOMB = State.BUY_ZONE, State.IN_SITE, State.HAS_BOMB
_FIGHTING, _TRAVELLING, _BUSY = State.FIGHTING, State.TRAVELLING, State.BUSY
_C4 = 1 << Item.C4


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
        players=[_player(game, player) for player in game.players] if game.ticks == 1 else None,
        alive=sum(1 << player.slot - 1 for player in game.living),
        events=game.events[Team.NONE],
        views=[_view(game, team) for team in SIDES if team not in game.dummies],
    )


def _player(game: Sandbox, player: SandboxPlayer) -> wire.Player:
    kind = wire.PlayerKind.DUMMY if player.team in game.dummies else wire.PlayerKind.COBOT
    return wire.Player(player.slot, player.slot, player.name, player.name, kind, player.team)


def _view(game: Sandbox, team: Team) -> TeamView:
    ours = [player for player in game.living if player.team == team]
    sightings: dict[int, wire.Sighting] = {}
    for player in ours:
        for enemy in player.in_view:
            if enemy.health:
                seen = sightings.setdefault(
                    enemy.slot, wire.Sighting(enemy.slot, game.time, enemy.pos, enemy.gun)
                )
                seen.seen_by |= 1 << player.slot - 1
    things = []
    if game.bomb and (team == Team.T or any(game.atlas.sees[player.spot, game.bomb_spot] for player in ours)):
        things.append(
            Thing(ThingKind.PLANTED_BOMB if game.explodes else ThingKind.DROPPED_BOMB, 1, game.bomb)
        )
    sounds = _sounds(game, ours) if ours and game.ticks % LISTENING_TICKS == 0 else []
    bodies = [_body(game, player) for player in ours]
    return TeamView(team, bodies, [], list(sightings.values()), sounds, things, game.events[team])


def _body(game: Sandbox, player: SandboxPlayer) -> wire.Body:
    state = player.gear_state | (_FIGHTING if player.in_view else _TRAVELLING if player.moving else 0)
    if game.may_buy(player):
        state |= _BUY_ZONE
    if player.spot in game.site_spots:
        state |= _IN_SITE
    if player.weapons & _C4:
        state |= _HAS_BOMB
    if player.busy_for:
        state |= _BUSY
    if game.time < player.blind_until:
        state |= State.BLIND
    return wire.Body(
        slot=player.slot,
        pos=player.pos,
        yaw=player.yaw,
        health=player.health,
        armor=player.armor,
        money=player.money,
        weapon=player.gun,
        weapons=player.weapons,
        clip=ROUNDS_IN_GUN,
        reserve=3 * ROUNDS_IN_GUN,
        state=state,
        route=player.path.id,
        waypoint=player.waypoint,
    )


def _sounds(game: Sandbox, ours: list[SandboxPlayer]) -> list[Sound]:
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
        if hearers := {player.slot: gap for player in ours if (gap := math.dist(player.pos, pos)) < carries}:
            error = SOUND_ERROR * min(hearers.values())
            x, y = (axis + game.random.uniform(-error, error) for axis in pos[:2])
            sounds.append(Sound(kind, (x, y, pos[2]), error, sum(1 << slot - 1 for slot in hearers)))
    return sounds
