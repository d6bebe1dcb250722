"""Makes a release: a wheel that carries the bridge for every platform, and a zip to upload by hand."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from cobot.admin.build import source_folder
from cobot.admin.install import CONFIG
from cobot.admin.settings import shipped_config
from cobot.admin.targets import ADDON, Platform
from cobot.support.errors import CobotError


def checkout() -> Path:
    root = source_folder().parent
    if not (root / "pyproject.toml").is_file() or not find_spec("hatchling"):
        raise CobotError("a release is made from a checkout: in one, run pip install -e '.[build]'")
    return root


def package(libraries: Mapping[Platform, Path], out: Path) -> list[Path]:
    """Writes the sdist, the wheel and the zip. The checkout stays free of binaries."""
    out.mkdir(parents=True, exist_ok=True)
    sdist = _hatch("sdist", checkout(), out)
    release = sdist.name.removesuffix(".tar.gz")
    notices = Path(__file__).with_name("notices.txt").read_text("utf-8")
    notices += "\n" + (checkout() / "LICENSE").read_text("utf-8")
    for licence in sorted(next(iter(libraries.values())).with_name("licences").glob("*")):
        notices += f"\n\n======== {licence.stem} ========\n\n{licence.read_text('utf-8')}"

    with tempfile.TemporaryDirectory() as scratch:
        shutil.unpack_archive(sdist, scratch)
        binaries = Path(scratch, release, "brain", "cobot", "binaries")
        binaries.mkdir()
        (binaries / "NOTICES.txt").write_text(notices, "utf-8")
        for platform, library in libraries.items():
            shutil.copy(library, binaries / platform.library)
        wheel = _hatch("wheel", Path(scratch, release), out)

    addon = out / f"{release}-addon.zip"
    with zipfile.ZipFile(addon, "w", zipfile.ZIP_DEFLATED) as archive:
        for platform, library in libraries.items():
            archive.write(library, platform.installed_path)
        # Under another name, so that unpacking an upgrade cannot overwrite the admin's settings.
        archive.writestr(f"{CONFIG}.example", shipped_config())
        archive.writestr(f"{ADDON}/NOTICES.txt", notices)
        archive.write(checkout() / "docs" / "install.md", f"{ADDON}/install.md")
    return [sdist, wheel, addon]


def _hatch(kind: str, project: Path, out: Path) -> Path:
    command = [sys.executable, "-X", "utf8", "-m", "hatchling", "build", "-t", kind, "-d", str(out.resolve())]
    done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise CobotError(f"hatchling could not make the {kind}: {done.stderr.splitlines()[-1]}")
    return out / Path(done.stderr.splitlines()[-1]).name
