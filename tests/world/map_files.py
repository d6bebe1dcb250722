"""Writes other bots' waypoint files, from their published layouts."""

import struct


def _slots(targets):
    return [*targets, *[-1] * (8 - len(targets))]


def graph_file(nodes):
    """Each node is (feet, flags, targets), and every link is a jump."""
    payload = b"".join(
        struct.pack("<iI3f36x", index, flags, x, y, z + 36)
        + b"".join(struct.pack("<16xHh", 1, target) for target in _slots(targets))
        + bytes(4)
        for index, ((x, y, z), flags, targets) in enumerate(nodes)
    )
    # One run of literals, and then the last three bytes as a run of the one before.
    more = len(payload) - 4 - 7 - 128
    packed = bytes([0xE0, 128 + more % 128, more // 128]) + payload[:-4] + b"\x01\x00"
    return struct.pack("<4s5i", b"BPAY", 2, 8, len(nodes), len(packed), len(payload)) + packed


def pwf_file(nodes):
    return struct.pack("<8s2i32s32s", b"PODWAY!", 7, len(nodes), b"tiny", b"me") + b"".join(
        struct.pack("<iI3f20x8h8H132x", index, flags, x, y, z + 36, *_slots(targets), *[1] * 8)
        for index, ((x, y, z), flags, targets) in enumerate(nodes)
    )


def nav_file(areas):
    """Each area is (west, east, place name), 256 deep; it leads to the next and has a sniping spot."""
    data = struct.pack("<3IH", 0xFEEDFACE, 5, 0, len(areas))
    for _, _, name in areas:
        data += struct.pack("<H", len(name) + 1) + name.encode() + b"\0"
    data += struct.pack("<I", len(areas))
    for number, (west, east, _) in enumerate(areas, 1):
        data += struct.pack("<IB8f5I", number, 0, west, 0, 0, east, 256, 0, 0, 0, 0, 1, number + 1, 0, 0)
        data += struct.pack("<BI3fB", 1, number, west + 64, 96, 0, 2)
        data += struct.pack("<BI10xB5xH", 0, 1, 1, number)
    return data
