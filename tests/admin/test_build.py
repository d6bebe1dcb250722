"""The build's cache and errors, on a toy source tree; and what a release holds."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cobot.admin import build, release, settings, toolchain
from cobot.admin.targets import PLATFORMS
from cobot.support.errors import CobotError
from cobot.support.home import home

ROOT = Path(__file__).resolve().parents[2]
TOY = """cmake_minimum_required(VERSION 3.18)
project(toy NONE)
add_custom_target(cobot COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/code cobot.so)
add_custom_target(cobot_clock COMMAND ${CMAKE_COMMAND} -E touch cobot_clock.so)
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    try:
        toolchain.native_options()
    except CobotError as missing:
        pytest.skip(str(missing))
    source = tmp_path / "source"
    source.mkdir()
    (source / "CMakeLists.txt").write_text(TOY)
    (source / "code").write_text("one")
    monkeypatch.setattr(build, "source_folder", lambda: source)
    monkeypatch.setenv("COBOT_HOME", str(tmp_path / "my home"))
    return source


def test_builds_follow_content_and_the_cache_is_bounded(toy, monkeypatch):
    monkeypatch.setattr(build, "BUILDS_KEPT", 2)
    with ThreadPoolExecutor() as pool:
        [first] = set(pool.map(lambda _: build.build_bridge(), range(3)))
    (toy / "code").write_text("two")
    second = build.build_bridge()
    assert (first.library.read_text(), second.library.read_text()) == ("one", "two")
    (toy / "code").write_text("three")
    third = build.build_bridge()
    assert not first.library.exists()
    monkeypatch.setattr(toolchain, "cmake", None)
    assert build.build_bridge() == third


def test_a_failed_build_names_its_log_and_is_not_cached(toy):
    (toy / "code").unlink()
    with pytest.raises(CobotError, match=r"build\.log"):
        build.build_bridge()
    assert not list(home().glob("bridge/native/built/*"))


def test_a_missing_tool_gives_the_command_that_installs_it(toy, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(CobotError, match=r"no-such-compiler; install it with: sudo apt-get install g\+\+"):
        build.build_bridge()
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(CobotError, match=r"pip install .*ziglang"):
        build.build_bridge("win32")


def test_bad_arguments_are_refused(tmp_path):
    with pytest.raises(CobotError, match="choose native, linux-i386"):
        build.build_bridge("../dos")
    with pytest.raises(CobotError, match="not the Half-Life SDK"):
        build.build_bridge("win32", tmp_path)


def test_a_release_carries_binaries_and_sources_and_no_file_an_admin_edits(tmp_path, monkeypatch):
    pytest.importorskip("hatchling")
    libraries = {platform: tmp_path / platform.library for platform in PLATFORMS.values()}
    for platform, library in libraries.items():
        library.write_text(platform.name)
    _, wheel, addon = release.package(libraries, tmp_path / "out")
    with zipfile.ZipFile(addon) as archive:
        assert archive.read("addons/cobot/cobot.so") == b"linux-i386"
        assert all(name.startswith("addons/cobot/") for name in archive.namelist())
        assert "addons/cobot/cobot.cfg" not in archive.namelist()
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    monkeypatch.setattr(build, "PACKAGE", tmp_path / "site" / "cobot")
    assert build.ready_library(PLATFORMS["win32"]).read_text() == "win32"
    assert (tmp_path / "site" / "cobot" / "bridge_dll" / "CMakeLists.txt").is_file()
    assert "cobot_quota" in settings.settings()


def test_the_settings_reference_is_current():
    assert (ROOT / "docs" / "settings.md").read_text("utf-8") == settings.reference()
