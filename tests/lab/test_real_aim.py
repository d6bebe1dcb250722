"""An aim style on a real server, where the game's own recoil moves the view."""

from pathlib import Path

import numpy as np

from cobot.lab.aiming.fitting import random_mixture
from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.mind.agent.aiming.features import TRIGGER
from cobot.mind.agent.aiming.style import FORMAT, AimStyle
from cobot.wire.messages import Orders, Tick
from cobot.wire.recording import Recording

RUSH = Path(__file__).resolve().parents[2] / "examples/rush.py"
RIFLES = {"mp_freezetime": "0", "mp_t_default_weapons_primary": "ak47", "mp_free_armor": "2"}


def test_a_team_brains_bots_look_where_their_style_says_in_spite_of_recoil(server_dir, tmp_path):
    sprayer = random_mixture(np.random.default_rng(0))
    sprayer.expert_second[:] = 0
    sprayer.expert_second[:, -1, TRIGGER] = 9
    FORMAT.save(tmp_path / "aim.npz", AimStyle(sprayer, "expert").arrays)
    us = parse_who(f"cobot:brain={RUSH}:Rush,aim={tmp_path / 'aim.npz'}")
    them = parse_who("cobot:level=beginner")
    play_match(MatchSpec(server_dir, "de_dust", them, us, size=3, rounds=3, cvars=RIFLES, record=tmp_path))

    asked, strays = {}, []
    for message in Recording(next(tmp_path.glob("*.cobot"))).messages():
        if isinstance(message, Orders):
            asked = {order.slot: order.aim for order in message.orders}
        elif isinstance(message, Tick):
            for body in (body for view in message.views for body in view.bodies):
                duel, aim = body.duel, asked.get(body.slot)
                if duel and aim and duel.target == aim.target and duel.kick_pitch < -2:
                    strays.append((duel.off_pitch - aim.off_pitch) / duel.kick_pitch)
    assert len(strays) >= 5
    assert abs(np.median(strays)) < 0.4  # of the kick
