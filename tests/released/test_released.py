"""What a release wrote still opens, whole.

The files beside this one were written by that release's own commands, and are never written again. A change
of format brings a migration that passes these tests.

Both recordings show the same ten seconds of four CO-Bots on a real server. For 0.2.0's, the ticks were sent
to its daemon again with Moss relabelled as a human whom Cedar trusts 12%, and a `cobot_trust` query added.
"""

import json
import shutil
import sqlite3
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np
import pytest

import cobot
from cobot.lab.matches.contestants import parse_who
from cobot.lab.playback.replay import daemon_for, exchanges, replay
from cobot.lab.tuning.problem import TuningPlan
from cobot.lab.tuning.run import TuningRun
from cobot.mind.agent.aiming.style import FORMAT as AIM_FORMAT
from cobot.mind.agent.aiming.style import AimStyle
from cobot.mind.settings import TeamSettings, overlaid
from cobot.service.settings import load_settings
from cobot.service.storage.store import Store
from cobot.service.storage.store_exchange import merge_exports, read_exports
from cobot.social.detection.clues import INPUTS
from cobot.social.detection.detector import Detector
from cobot.social.diagrams.cells import CELLS
from cobot.social.diagrams.tables import RoleTables
from cobot.social.society import POOL, Society
from teachers import duel


@pytest.fixture(params=["0.1.0", "0.2.0"])
def release(request):
    return request.param


@pytest.fixture
def files(release, tmp_path):
    return shutil.copytree(Path(__file__).with_name(release), tmp_path / release)


def exported(files):
    return json.loads((files / "export.json").read_text())


def holds(loaded, written):
    """Whether all that was written is there. A later release may add to it."""
    loaded = json.loads(json.dumps(loaded))
    return overlaid(loaded, written) == loaded


def test_a_store_keeps_its_characters_cases_sources_and_tables(files, release):
    with closing(sqlite3.connect(files / "store.sqlite")) as raw:
        traits = dict(raw.execute("SELECT name, traits FROM characters"))
        cases = raw.execute("SELECT * FROM cases").fetchall()
        meta = dict(raw.execute("SELECT * FROM meta"))
    with closing(Store(files / "store.sqlite")) as store:
        society, own, sources = store.load(), store.own_cases(), store.source_weights()

    def cases_of(owner):
        return [row[1:] for row in cases if row[0] == owner]

    assert society.characters.keys() == traits.keys() >= {"Ash", "Quill"}
    for name, bot in society.characters.items():
        assert holds(msgspec.to_builtins(bot.traits), json.loads(traits[name]))
        assert bot.cases.rows() == cases_of(bot.key) != []
    assert society.characters["Ash"].traits.dossiers
    assert release != "0.1.0" or society.characters["Quill"].traits.probes
    assert own == (meta["source"].hex(), cases_of(POOL))
    assert list(sources) == [exported(files)["source"]]
    assert society.salt == meta["salt"]
    assert (society.tables.worth == RoleTables.from_bytes((files / "roles.tables").read_bytes()).worth).all()


@pytest.mark.parametrize("release", ["0.2.0"])
def test_a_store_keeps_the_rounds_that_a_killed_brain_left_in_its_wal_file(files):
    with closing(Store(files / "killed/store.sqlite")) as store:
        society = store.load()
    assert (society.characters["Ash"].traits.encounters, society.pool.rows()) == (4, [(5, 1, 3)])


def test_a_stores_export_merges(files):
    with closing(Store(files / "new.sqlite")) as store:
        weight = merge_exports(store, read_exports([files / "export.json"]))[exported(files)["source"]]
        merged = np.array(store.load().pool.rows())
    assert merged / [1, 1, weight] == pytest.approx(np.array(exported(files)["cases"]))


def test_a_recording_keeps_its_start_and_every_message(files, release):
    recording = cobot.Recording(files / "game.cobot")
    header = recording.header
    kinds = Counter(type(message).__name__ for message in recording.messages(truth=True))
    assert kinds == {"Truth": 103, "Tick": 103, "Orders": 103}
    assert (header.hello.map, header.seed, header.release) == ("fy_pool_day", 1223258, release)
    assert len(cobot.Atlas.from_bytes(header.atlas).node_pos) == 1085
    assert Society.from_bytes(header.society).characters["Bolt"].traits.encounters == 6
    social = TeamSettings.model_validate_json(header.settings["T"]).social
    assert (social.tricksters, social.detector) == (0.7, Detector.load(files / "detector.npz"))


def test_a_recording_replays_and_exports(files):
    assert replay(files / "game.cobot").ticks == 103
    kills = cobot.read_tables(files / "game.cobot")["kills"]
    assert [(row["killer"], row["victim"], row["weapon"]) for row in kills] == [
        ("Cedar", "Yarrow", "g3sg1"),
        ("Laurel", "Cedar", "ak47"),
        ("Moss", "Laurel", "tmp"),
    ]


@pytest.mark.parametrize("release", ["0.2.0"])
def test_a_recording_replays_with_the_trust_that_its_human_had(files):
    recording = cobot.Recording(files / "game.cobot")
    with daemon_for(recording) as daemon:
        told = [notice.text for _, orders, _ in exchanges(recording, daemon) for notice in orders.notices]
    assert any("Moss 12%" in text for text in told)


@pytest.mark.parametrize("release", ["0.2.0"])
def test_expected_orders_are_read_and_compared(files):
    assert replay(files / "game.cobot").compared


@pytest.mark.parametrize("release", ["0.2.0"])
def test_an_aim_style_aims_as_it_did(files):
    """0.1.0's is in mind/test_aiming.py."""
    style, rng = AimStyle.from_arrays(AIM_FORMAT.load(files / "aim.npz")), np.random.default_rng(0)
    aims = [style.aim(duel(*facing), rng) for facing in [(200, 0.1, 0.2), (700, 0.1, -0.2), (700, -2, 8)]]
    assert [aim.fire for aim in aims] == [True, True, False]
    assert [aim.off_pitch for aim in aims] == pytest.approx([0.475228, 0.290292, -1.151473], abs=1e-6)
    assert [aim.off_yaw for aim in aims] == pytest.approx([0.357574, -0.181544, 3.681932], abs=1e-6)


@pytest.mark.parametrize(
    ("release", "beliefs"),
    [("0.1.0", [0.035178, 0.568509, 0.989779]), ("0.2.0", [0.017751, 0.065019, 0.082557])],
)
def test_a_detector_believes_what_it_did(files, beliefs):
    inputs = np.outer([0, 0.1, 0.2], np.ones(INPUTS))
    assert Detector.load(files / "detector.npz").belief(inputs) == pytest.approx(beliefs, abs=1e-6)


@pytest.mark.parametrize(("release", "checksum"), [("0.1.0", 10606202742), ("0.2.0", 29337731147)])
def test_role_tables_keep_each_value_in_its_cell(files, checksum):
    tables = RoleTables.from_bytes((files / "roles.tables").read_bytes())
    arrays = (tables.worth, tables.friendly_danger, tables.enemy_danger)
    assert (tables.sample, len(tables.worth)) == (40, CELLS)
    assert [round(1000 * array.ravel() @ np.arange(array.size)) for array in arrays] == [
        checksum,
        3004467,
        35709,
    ]


@pytest.mark.parametrize("preset", ["general", "paper"])
def test_a_profile_sets_up_a_brain_and_a_match(files, preset):
    profile = files / preset / "profile.toml"
    team = load_settings(profile).bots
    assert holds(team.model_dump(mode="json"), tomllib.loads(profile.read_text())["bots"])
    assert parse_who(f"cobot:profile={profile}").settings == team


@pytest.mark.parametrize(
    ("preset", "first_child"),
    [
        (
            "general",
            {
                "stealth": 0.5,
                "spacing": 600,
                "support_range": 0,
                "post_radius": 400,
                "post_range": 300,
                "rotate_at": 1.5,
                "grenades": False,
                "saving": True,
                "armour_first": False,
                "cheap_rifles": True,
                "splitting": False,
                "stacking": 0.5,
                "style": {"aggression": 0.75, "weapons": {"g3sg1": 1, "sg550": 1}},
            },
        ),
        (
            "paper",
            {"style": {"weapons": {"scout": 0.1353, "p90": 47.8683}, "aggression": 0.8991, "grenades": []}},
        ),
    ],
)
def test_a_tuning_run_resumes_and_its_chromosomes_mean_the_same(files, preset, first_child):
    written = json.loads((files / preset / "run.json").read_text())
    run = TuningRun(msgspec.convert(written["plan"], TuningPlan), None, files / preset)
    assert [each.scores for each in run.generations] == [each["scores"] for each in written["generations"]]
    assert len(run.best) == run.problem.bits
    bits = np.array([bit == "1" for bit in run.generations[0].children[0]])
    assert holds(run.problem.settings(bits)["tactics"], first_child)
