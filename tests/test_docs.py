"""What the manual points at exists."""

import pkgutil
import re
import tomllib
from pathlib import Path

import pytest

from cobot.admin.levels_table import levels_table, with_levels_table
from cobot.lab.matches.contestants import LEVELS

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted(page for pattern in ("*.md", "docs/*.md", "protocol/*.md") for page in ROOT.glob(pattern))
SOURCES = [ROOT, ROOT / "brain" / "cobot", ROOT / "bridge_dll"]
FOLDERS = {"benchmarks", "brain", "bridge_dll", "docker", "docs", "examples", "protocol", "tests"} | {
    folder.name for source in SOURCES[1:] for folder in source.iterdir() if folder.is_dir()
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name} has no #{anchor}"


@each_page
def test_quoted_paths_and_modules_exist(page):
    text = page.read_text("utf-8")
    for path, folder in re.findall(r"(?<![\w/.-])((\w+)/[\w/.*-]*)", text):
        if folder in FOLDERS or path.endswith((".py", ".cpp", ".h")):
            assert any(any(source.glob(path.rstrip("./"))) for source in [*SOURCES, page.parent]), path
    for name in re.findall(r"(?<![\w/.-])cobot(?:\.\w+){2,}", text):
        if name.split(".")[1] in FOLDERS:
            assert pkgutil.resolve_name(name)


def test_the_readme_lists_every_page():
    readme = prose(ROOT / "README.md")
    names = [page.relative_to(ROOT).as_posix() for page in PAGES]
    assert [name for name in names if f"({name})" not in readme] == ["README.md"]


def test_the_table_of_levels_is_the_bridge_s():
    page = (ROOT / "docs" / "fairness.md").read_text("utf-8")
    assert page == with_levels_table(page), "run python -m cobot.admin.levels_table docs/fairness.md"
    assert tuple(re.findall(r"`(\w+)`", levels_table())) == LEVELS
    assert levels_table() in page


def test_the_package_the_bridge_and_the_changelog_have_one_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f'kVersion = "{version}"' in (ROOT / "bridge_dll" / "host.h").read_text("utf-8")
    assert re.findall(r"(?m)^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[0] == version
