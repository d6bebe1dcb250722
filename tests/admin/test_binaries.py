"""Field faults 1 to 3, on the cross builds in the user's cache."""

import pefile
import pytest
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

from cobot.admin.targets import PLATFORMS
from cobot.support.home import home


def last_built(target):
    """The library last built for a target, from whatever sources."""
    libraries = home().glob(f"bridge/{target}/built/*/{PLATFORMS[target].library}")
    return max(libraries, key=lambda library: library.parent.stat().st_mtime_ns, default=None)


BUILT = {target: last_built(target) for target in PLATFORMS}  # read before the tests get a scratch home
MACHINES = {"linux-i386": "EM_386", "linux-amd64": "EM_X86_64", "linux-arm64": "EM_AARCH64"}
GLIBC_PARTS = ("libc.so", "libm.so", "libdl.so", "libpthread.so", "librt.so", "ld-linux")
ENTRY_POINTS = {
    *("Meta_Init", "Meta_Query", "Meta_Attach", "Meta_Detach", "GiveFnptrsToDll"),
    *("GetEntityAPI2", "GetNewDLLFunctions", "Server_GetBlendingInterface", "custom"),
}


def built(target):
    if not BUILT[target]:
        pytest.skip(f"needs a cached cross build: cobot bridge build --target {target}")
    return BUILT[target]


@pytest.fixture(params=MACHINES)
def elf(request):
    with built(request.param).open("rb") as file:
        library = ELFFile(file)
        assert library["e_machine"] == MACHINES[request.param]
        yield library


def test_it_needs_no_glibc_after_2_17(elf):
    needs = elf.get_section_by_name(".gnu.version_r").iter_versions()
    versions = {version.name for _, versions in needs for version in versions}
    assert max(tuple(map(int, name.removeprefix("GLIBC_").split("."))) for name in versions) <= (2, 17)


def test_it_needs_only_glibc_and_exports_only_its_entry_points(elf):
    needed = [tag.needed for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]
    assert [name for name in needed if not name.startswith(GLIBC_PARTS)] == []
    symbols = elf.get_section_by_name(".dynsym").iter_symbols()
    assert {symbol.name for symbol in symbols if symbol["st_shndx"] != "SHN_UNDEF"} == ENTRY_POINTS


def test_it_leaves_no_exit_handler_behind_when_unloaded(elf):
    assert elf.get_section_by_name(".dynsym").get_symbol_by_name("__cxa_finalize")


def test_its_stack_is_not_executable(elf):
    [stack] = elf.iter_segments("PT_GNU_STACK")
    assert not stack["p_flags"] & P_FLAGS.PF_X


def test_the_windows_library_needs_only_the_system_and_exports_plain_names():
    library = pefile.PE(data=built("win32").read_bytes())
    assert pefile.MACHINE_TYPE[library.FILE_HEADER.Machine] == "IMAGE_FILE_MACHINE_I386"
    system = ("kernel32", "ws2_32", "advapi32", "iphlpapi", "api-ms-win-crt-")
    needed = [entry.dll.decode().lower() for entry in library.DIRECTORY_ENTRY_IMPORT]
    assert [name for name in needed if not name.startswith(system)] == []
    assert {symbol.name.decode() for symbol in library.DIRECTORY_ENTRY_EXPORT.symbols} == ENTRY_POINTS
