"""Server folders that look right to the installer: real text files, and binaries that are only a header."""

import pytest

from cobot.admin.targets import PLATFORMS

HEADERS = {
    "linux-i386": b"\x7fELF" + bytes(14) + b"\x03\0",
    "linux-amd64": b"\x7fELF" + bytes(14) + b"\x3e\0",
    "linux-arm64": b"\x7fELF" + bytes(14) + b"\xb7\0",
    "win32": b"MZ" + bytes(58) + b"\x40\0\0\0PE\0\0\x4c\x01",
}
LAYOUTS = {  # the program, the game, Metamod, and Metamod as liblist.gam names it
    "linux-i386": ("hlds_linux", "cs.so", "metamod.so", "metamod.so"),
    "linux-amd64": ("xash", "cs_amd64.so", "metamod_amd64.so", "metamod.so"),
    "linux-arm64": ("xash3d", "cs_arm64.so", "metamod_arm64.so", "metamod.so"),
    "win32": ("hlds.exe", "mp.dll", "metamod.dll", "metamod.dll"),
}


class Folder:
    def __init__(self, root, target, metamod):
        self.root = root / "my sérver"
        self.game = self.root / "cstrike"
        self.platform = PLATFORMS[target]
        self.library = root / "bridge"
        self.library.write_bytes(HEADERS[target])
        program, game, real_name, listed_name = LAYOUTS[target]
        self.binary(f"dlls/{game}")
        self.binary(f"../{program}").chmod(0o755)
        windows, linux = "dlls\\mp.dll", "dlls/cs.so"
        if metamod:
            windows = linux = f"addons/metamod/dlls/{listed_name}"
            self.binary(f"addons/metamod/dlls/{real_name}")
            self.binary("addons/other/other.so")
            self.write(
                "addons/metamod/plugins.ini", f"{self.platform.plugins_ini_key} addons/other/other.so\n"
            )
        self.write("liblist.gam", f'game "Counter-Strike"\ngamedll "{windows}"\ngamedll_linux "{linux}"\n')

    def write(self, name, content):
        file = self.game / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def binary(self, name, target=None, more=b""):
        return self.write(name, HEADERS[target or self.platform.name] + more)

    def read(self, name):
        return (self.game / name).read_bytes()

    def snapshot(self):
        return {
            path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in self.root.rglob("*")
        }


@pytest.fixture(scope="session")
def make_server(tmp_path_factory):
    return lambda target="linux-i386", metamod=True: Folder(tmp_path_factory.mktemp("admin"), target, metamod)
