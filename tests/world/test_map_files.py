"""The readers of maps, atlases and other bots' files, and what an admin's files do to a bake."""

import contextlib
import json
import struct
from pathlib import Path

import pytest
import zstandard
from hypothesis import given
from hypothesis import settings as tuned
from hypothesis import strategies as st
from typer.testing import CliRunner

from cobot.cli.admin.map import app
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.support.errors import CobotError
from cobot.world.atlas import MAGIC, Atlas
from cobot.world.bake.atlas_builder import bake
from cobot.world.importers.files import MAX_BYTES, read_hint_file
from cobot.world.navigation.navigator import Navigator
from tiny_maps import TinyMap
from world.map_files import graph_file, nav_file, pwf_file

# The site is on a ledge just higher than the bake trusts a jump to reach.
LEDGE = TinyMap(512, 256).spawns((64, 128, 0), (96, 64, 0)).box((320, 0, 0), (512, 256, 62))
LEDGE_MAP = LEDGE.brush("func_bomb_target", (416, 64, 62), (512, 192, 128)).to_bytes()
JUMP_UP = [((288, 128, 0), 0, [1]), ((352, 128, 62), 0, [0])]
FILES = {
    "graph": graph_file(JUMP_UP),
    "pwf": pwf_file(JUMP_UP),
    "nav": nav_file([(0, 160, "CTSpawn"), (160, 304, "BackYard")]),
}
NOTES = """
[[place]]
name = "Café"
at = [220, 128, 0]
radius = 60

[[link]]
from = [288, 200, 0]
to = [352, 200, 62]

[[forbid]]
at = [192, 200, 0]
"""


def cobot_map(*words):
    return json.loads(
        CliRunner().invoke(app, ["map", *map(str, words), "--json"], catch_exceptions=False).stdout
    )


def written(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


def test_real_samples_give_the_known_counts(shared):
    folder = shared / "facts" / "data"
    for name, known in json.loads((folder / "expected.json").read_text())["files"].items():
        if "error" in known:
            with pytest.raises(CobotError, match=f"{name}: {known['error']}"):
                cobot_map("info", folder / name)
            continue
        known.setdefault("node_count", known.get("area_count"))
        facts = cobot_map("info", folder / name)
        del facts["format"]
        assert facts == {key: known[key] for key in facts}, name


@pytest.mark.parametrize("kind", ["graph", "pwf"])
def test_an_imported_jump_opens_a_way_that_the_bake_lacks(tmp_path, kind):
    assert bake(LEDGE_MAP).unreachable == ["A"]
    assert bake(LEDGE_MAP, [written(tmp_path, f"ledge.{kind}", FILES[kind])]).unreachable == []


def test_an_imported_link_through_a_wall_is_left_out(tmp_path):
    level = TinyMap(512, 256).spawns((64, 128, 0), (96, 64, 0)).wall(312)
    level.brush("func_bomb_target", (416, 64, 0), (512, 192, 128))
    file = written(tmp_path, "old.graph", graph_file([((288, 128, 0), 0, [1]), ((352, 128, 0), 0, [0])]))
    assert bake(level.to_bytes(), [file]).unreachable == ["A"]


def test_a_mesh_names_places_and_marks_spots(tmp_path):
    atlas = bake(LEDGE_MAP, [written(tmp_path, "ledge.NAV", FILES["nav"])])
    spot = Navigator(atlas).spot_at((224, 96, 0))
    assert (atlas.places[atlas.spot_place[spot]], atlas.sniping[spot]) == ("Back Yard", 1)
    assert "CT Spawn" in atlas.places


@pytest.mark.parametrize("saved", [NOTES.encode(), NOTES.replace("\n", "\r\n").encode("utf-8-sig")])
def test_notes_name_add_and_forbid(tmp_path, saved):
    atlas = bake(LEDGE_MAP, [written(tmp_path, "ledge.toml", saved), written(tmp_path, "ledge.bak", b"\0")])
    route = Navigator(atlas).route((64, 200, 0), atlas.objectives[0].nodes[0], 0.0)
    assert "Café" in atlas.places
    assert all(max(abs(x - 192), abs(y - 200)) > 36 for x, y, _ in atlas.node_pos[route.nodes])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"[[place]\n", "line 1"),
        (b"[[plcae]]\n", "unknown field `plcae`"),
        (b"[[forbid]]\nat = [1, 2]\n", r"forbid\[0\].at"),
        (b"[[forbid]]\nat = [1, 2, nan]\n", r"forbid\[0\].at"),
        (b"version = 2\n", "version"),
        (NOTES.encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 9000, "recursion"),
    ],
    ids=range(7),
)
def test_bad_notes_name_the_file_and_the_fault(tmp_path, text, cause):
    with pytest.raises(CobotError, match=f"bad.toml: .*{cause}"):
        read_hint_file(written(tmp_path, "bad.toml", text))


def test_an_import_reaches_the_brain_and_overwrites_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path / "home"))
    level = written(tmp_path, "De_Ledge.bsp", LEDGE_MAP)
    assert cobot_map("build", level)["unreachable"] == ["A"]
    cobot_map("import", written(tmp_path, "a.graph", FILES["graph"]), "--bsp", level)
    assert AtlasCache().prepare(level).unreachable == []
    with pytest.raises(CobotError, match="--replace"):
        cobot_map("import", written(tmp_path, "de_ledge.graph", graph_file(JUMP_UP[::-1])))
    with pytest.raises(CobotError, match="not a map's name"):
        cobot_map("import", tmp_path / "a.graph", "--map", "../elsewhere")


def test_an_import_that_does_not_bake_leaves_the_earlier_file(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path / "home"))
    level = written(tmp_path, "de_ledge.bsp", LEDGE_MAP)
    kept = cobot_map("import", written(tmp_path, "good.toml", NOTES.encode()), "--bsp", level)["kept_as"]
    astray = written(tmp_path, "astray.toml", b"[[link]]\nfrom = [9000, 0, 0]\nto = [0, 0, 0]\n")
    with pytest.raises(CobotError, match="no one can stand"):
        cobot_map("import", astray, "--bsp", level, "--replace")
    assert Path(kept).read_text() == NOTES


def test_an_editors_backup_is_no_reason_to_bake_again(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path))
    before = AtlasCache().entry_for("de_ledge", 1, 1)
    (tmp_path / "maps").mkdir()
    written(tmp_path / "maps", "de_ledge.toml~", NOTES.encode())
    assert AtlasCache().entry_for("de_ledge", 1, 1) == before


def test_an_import_is_baked_into_a_map_whose_file_has_another_name(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path / "home"))
    level, graph = written(tmp_path, "download.bsp", LEDGE_MAP), written(tmp_path, "a.graph", FILES["graph"])
    assert cobot_map("import", graph, "--map", "de_ledge", "--bsp", level)["atlas"]["unreachable"] == []


def test_a_map_is_baked_once_and_never_overwritten(tmp_path, monkeypatch):
    level = written(tmp_path, "de_ledge.bsp", LEDGE_MAP)
    built = cobot_map("build", level)
    with pytest.raises(CobotError, match=r"would overwrite .*de_ledge\.bsp"):
        cobot_map("build", level, "--out", level)
    monkeypatch.delattr("cobot.world.bake.atlas_builder.bake")
    assert cobot_map("info", level) | {"seconds": built["seconds"]} == built


@pytest.mark.parametrize("kind", ["nav", "atlas"])
def test_show_draws_a_picture(tmp_path, kind):
    data = bake(LEDGE_MAP).to_bytes() if kind == "atlas" else FILES[kind]
    cobot_map("show", written(tmp_path, f"ledge.{kind}", data), "--out", tmp_path / "ledge.svg")
    assert "</svg>" in (tmp_path / "ledge.svg").read_text()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<html>Not found</html>", "does not begin as"),
        (FILES["nav"] + bytes(MAX_BYTES), "larger than the limit"),
        (struct.pack("<4s5i", b"BPAY", 2, 8, 1 << 30, 0, 0), "claims 1073741824 nodes"),
        (struct.pack("<4s5i", b"BPAY", 2, 8, 1, 8, 220) + b"\x2fa\xff\xff\xff\xff\x01\x00", "do not unpack"),
        (struct.pack("<3I", 0xFEEDFACE, 3, 0xFFFFFFFF), "claims 4294967295 areas"),
        *((data[:-9], "truncated") for data in FILES.values()),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, data, cause):
    with pytest.raises(CobotError, match=f"bad.graph: .*{cause}"):
        read_hint_file(written(tmp_path, "bad.graph", data))


def test_a_map_whose_tree_loops_is_refused():
    data = bytearray(LEDGE_MAP)
    struct.pack_into("<h", data, struct.unpack_from("<i", data, 4 + 8 * 9)[0] + 4, 0)
    with pytest.raises(CobotError, match="loops"):
        bake(bytes(data))


@st.composite
def damaged(draw, data):
    data = bytearray(data)
    nasty = st.sampled_from([b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\0", b"\0\0\x80\x7f", b"9e99"])
    for at, patch in draw(
        st.lists(st.tuples(st.integers(0, len(data)), nasty | st.binary(max_size=2)), max_size=5)
    ):
        data[at : at + len(patch)] = patch
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


@tuned(max_examples=60)
@given(damaged(LEDGE_MAP))
def test_a_damaged_map_bakes_or_is_refused(data):
    with contextlib.suppress(CobotError):
        assert len(Atlas.from_bytes(bake(data).to_bytes()).spot_node)


@tuned(max_examples=300)
@given(st.one_of(*map(damaged, FILES.values())))
def test_damaged_waypoints_are_read_or_refused(tmp_path_factory, data):
    with contextlib.suppress(CobotError):
        hints = read_hint_file(written(tmp_path_factory.getbasetemp(), "fuzzed", data)).hints
        assert all(abs(axis) < 65536 for way in hints.links for axis in way.start + way.end)


@pytest.fixture(scope="module")
def stored():
    return bake(LEDGE_MAP).to_bytes()


def test_an_atlas_survives_storing(stored):
    assert Atlas.from_bytes(stored).to_bytes() == stored
    with pytest.raises(CobotError, match="version 99"):
        Atlas.from_bytes(MAGIC + b"\x63" + stored[len(MAGIC) + 1 :])


@tuned(max_examples=150)
@given(st.data())
def test_a_damaged_atlas_is_safe_to_use_or_refused(stored, data):
    head = len(MAGIC) + 1
    inside = data.draw(damaged(zstandard.decompress(stored[head:])))
    with contextlib.suppress(CobotError):
        atlas = Atlas.from_bytes(stored[:head] + zstandard.compress(inside))
        route = Navigator(atlas).route((64, 128, 0), atlas.spot_node[-1], 0.0)
        assert route is None or route.nodes[-1] == atlas.spot_node[-1]


def test_a_servers_maps_are_all_baked_even_if_one_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("COBOT_HOME", str(tmp_path / "home"))
    (maps := tmp_path / "server/cstrike/maps").mkdir(parents=True)
    level, again = written(maps, "de_ledge.bsp", LEDGE_MAP), written(maps, "de_again.BSP", LEDGE_MAP + b"\0")
    assert list(cobot_map("build", level, again)["maps"]) == ["de_ledge", "de_again"]
    written(maps, "bad.bsp", b"rubbish")
    result = CliRunner().invoke(app, ["map", "build", str(tmp_path / "server"), "--json"])
    report = json.loads(result.stdout)
    assert (list(report["maps"]), list(report["failed"])) == (["de_again", "de_ledge"], ["bad"])
    assert "1 of 3 maps" in str(result.exception)
    assert all(AtlasCache().seems_to_hold(bsp.stem, bsp.stat().st_size) for bsp in (level, again))
