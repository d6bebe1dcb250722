"""`./run`, with a stand-in for pip."""

import runpy
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_first_runs_at_the_same_time_install_once(tmp_path):
    for name in ("run", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    install = runpy.run_path(str(tmp_path / "run"))["install"]
    script, installed = install.__globals__, []

    def pip_install(extra):
        installed.append(extra)
        time.sleep(0.1)
        script["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
        script["PYTHON"].touch()

    script["pip_install"] = pip_install
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(install, ["all"] * 3))
    install("")
    assert installed == ["all"]
    install("test")
    assert installed == ["all", "test"]
