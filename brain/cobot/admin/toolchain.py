"""Finds the compilers and runs CMake."""

import importlib.util
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from cobot.admin.targets import Platform
from cobot.support.errors import CobotError

INSTALL_NATIVE = "sudo apt-get install g++ cmake ninja-build libzmq3-dev libmsgpack-cxx-dev"
INSTALL_CROSS = "pip install cmake ninja ziglang==0.14.1"


def native_options() -> list[str]:
    """CMake's options for a build with this machine's own compiler and libraries."""
    compiler = _program(os.environ.get("CXX", "c++"), INSTALL_NATIVE)
    for header in ("zmq.h", "msgpack.hpp"):
        probe = f"#if !__has_include(<{header}>)\n#error\n#endif\n".encode()
        if subprocess.run([compiler, "-E", "-x", "c++", "-"], input=probe, capture_output=True).returncode:
            raise _missing(header, INSTALL_NATIVE)
    _program("cmake", INSTALL_NATIVE)
    _program("ninja", INSTALL_NATIVE)
    return []


def cross_options(platform: Platform, recipe: Path, prefix: Path) -> list[str]:
    """CMake's options for a self-contained build. The first call puts a static libzmq in `prefix`."""
    ziglang = importlib.util.find_spec("ziglang")
    if not ziglang or not ziglang.origin:
        raise _missing("the cross compiler", INSTALL_CROSS)
    zig = shutil.which("zig", path=Path(ziglang.origin).parent)
    options = [f"--toolchain={recipe / 'zig.cmake'}", f"-DZIG={zig}", f"-DZIG_TARGET={platform.zig}"]
    if not prefix.is_dir():
        work = prefix.with_name("libzmq-work")
        archives = f"-DARCHIVES={os.environ.get('COBOT_ARCHIVES', '')}"
        cmake(recipe, work, [*options, archives, f"--install-prefix={work / 'done'}"], ["install"])
        (work / "done").rename(prefix)
        shutil.rmtree(work)
    return [*options, f"-DCMAKE_PREFIX_PATH={prefix}"]


def cmake(source: Path, work: Path, options: Sequence[str], targets: Sequence[str]) -> None:
    """Configures and builds. The tools' output goes to a log, which a failure names."""
    program = _program("cmake", INSTALL_CROSS)
    generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={_program('ninja', INSTALL_CROSS)}"]
    configure = [program, f"-S{source}", f"-B{work}", *generator, "-DCMAKE_BUILD_TYPE=Release", *options]
    # CMake remembers tools and libraries by path, so other options need a clean folder.
    stamp = work / "configured-with.txt"
    if stamp.is_file() and stamp.read_text("utf-8") != repr(configure):
        shutil.rmtree(work)
    work.mkdir(parents=True, exist_ok=True)
    stamp.write_text(repr(configure), "utf-8")
    log = work / "build.log"
    with log.open("wb") as output:
        for command in (configure, [program, "--build", str(work), "--target", *targets]):
            if subprocess.run(command, stdout=output, stderr=subprocess.STDOUT).returncode:
                raise CobotError(f"the build failed{_first_error(log)}; see {log}")


def _first_error(log: Path) -> str:
    lines = log.read_text("utf-8", errors="replace").splitlines()
    return next((f" ({line.strip()})" for line in lines if "error:" in line), "")


def _program(name: str, install: str) -> str:
    """Looks beside this Python first: pip puts tools there, and its environment may not be activated."""
    found = shutil.which(name, path=os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]))
    if not found:
        raise _missing(name, install)
    return found


def _missing(what: str, install: str) -> CobotError:
    return CobotError(f"building the bridge needs {what}; install it with: {install}")
