"""An aim style, from the setting that names it to the bots' orders."""

from pathlib import Path

import numpy as np
import pytest

from cobot.lab.aiming.fitting import random_mixture
from cobot.lab.matches.contestants import parse_who
from cobot.mind.agent.aiming.style import FORMAT, AimStyle
from cobot.mind.settings import TeamSettings
from cobot.service.settings import load_settings
from cobot.support.errors import CobotError
from cobot.wire.messages import Hand, Item, Team
from mind.scene import Scene, bot
from teachers import duel


@pytest.fixture
def model(tmp_path):
    FORMAT.save(tmp_path / "aim.npz", AimStyle(random_mixture(np.random.default_rng(0)), "easy").arrays)
    return tmp_path / "aim.npz"


def test_every_duel_is_answered_and_only_with_a_style(model):
    styled, usual = (Scene(Team.T, [bot(1, 200, 200)], aim=aim) for aim in (model, None))
    assert {order.aim.target for order in styled.run(1)} == {0}
    styled.bots[1].duel = duel(500, 1, 2)
    assert [order.aim.target for order in styled.run(1)] == [9] * 10
    assert {order.aim for order in usual.run(1)} == {None}


def test_every_order_carries_the_styles_hand(model):
    hand = Hand(180, 0.9, 0.3, 0.25, 0.1, 0.9, 1.3, 1.2, 0.4)
    FORMAT.save(model, AimStyle(random_mixture(np.random.default_rng(0)), "easy", hand=hand).arrays)
    orders = Scene(Team.T, [bot(1, 200, 200)], aim=model).run(1)
    assert orders and all(order.hand == hand for order in orders)


def test_a_style_plays_at_its_nearest_level_unless_told_otherwise(model):
    assert [parse_who(f"cobot:aim={model}{more}").level for more in ("", ",level=hard")] == ["easy", "hard"]


def test_the_brains_settings_find_a_style_beside_them_and_a_recording_needs_no_file(model):
    model.with_name("brain.toml").write_text('[bots]\naim = "aim.npz"')
    recorded = load_settings(model.with_name("brain.toml")).bots.model_dump_json()
    whole = model.read_bytes()
    model.unlink()
    assert FORMAT.pack(TeamSettings.model_validate_json(recorded).aim.arrays) == whole


def test_a_damaged_style_is_refused_with_the_reason(model):
    model.write_bytes(model.read_bytes()[:500])
    with pytest.raises(CobotError, match=r"aim\.npz is damaged"):
        parse_who(f"cobot:aim={model}")


def test_a_released_style_aims_as_it_did():
    style = AimStyle.from_arrays(FORMAT.load(Path(__file__).parents[1] / "released/0.1.0/aim.npz"))
    rng = np.random.default_rng(0)
    aims = [style.aim(duel(*facing), rng) for facing in [(200, 0.1, 0.2), (700, 0.1, -0.2), (700, -2, 8)]]
    assert (style.level, style.spread, style.hand) == ("normal", pytest.approx(1.245316), None)
    assert [(aim.weapon, aim.fire) for aim in aims] == [
        (Item.GLOCK18, True),
        (Item.AK47, True),
        (Item.AK47, False),
    ]
    assert [aim.off_pitch for aim in aims] == pytest.approx([0.138005, 0.107937, -0.959355], abs=1e-6)
    assert [aim.off_yaw for aim in aims] == pytest.approx([0.126200, -0.130635, 4.078789], abs=1e-6)
