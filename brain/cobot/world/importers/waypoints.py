"""Reads YaPB's .graph and its ancestor, POD-Bot's .pwf: nodes, each with up to eight links."""

import numpy as np

from cobot.support.errors import CobotError
from cobot.wire.messages import Move
from cobot.world.atlas import WORLD_EDGE
from cobot.world.compiled import Array
from cobot.world.importers.cursor import Cursor, text
from cobot.world.importers.hints import HintedLink, HintFile, Hints

GRAPH_MAGICS = (b"BPAY", b"UBOT")
PWF_MAGIC = b"PODWAY!\0"
MAX_NODES = 4096
_IS_GRAPH, _HAS_TRAILER = 8, 64  # a .graph's options
_BUTTON, _LIFT, _CROUCH, _GOAL, _LADDER, _RESCUE, _CAMP, _BOOST, _SNIPER = (
    1 << bit for bit in (0, 1, 2, 4, 5, 6, 7, 9, 28)
)
_HEAD: list[tuple[object, ...]] = [("index", "<i4"), ("flags", "<u4"), ("pos", "<f4", 3)]
_GRAPH_LINK = [("unused", "V16"), ("flags", "<u2"), ("target", "<i2")]
_GRAPH_NODE = np.dtype([*_HEAD, ("unused", "V36"), ("links", _GRAPH_LINK, 8), ("seen", "V4")])
_PWF_NODES = {
    7: np.dtype(
        [*_HEAD, ("unused", "V20"), ("targets", "<i2", 8), ("link_flags", "<u2", 8), ("rest", "V132")]
    ),
    6: np.dtype([*_HEAD, ("unused", "V20"), ("targets", "<i2", 8), ("rest", "V36")]),
    5: np.dtype([*_HEAD, ("unused", "V20"), ("targets", "<i2", 4), ("rest", "V20")]),
}


def read_graph(data: bytes) -> HintFile:
    file = Cursor(data)
    _, version, options = file.read("<4sii")
    if version < 1 or not options & _IS_GRAPH:
        raise CobotError("one of YaPB's files, but not a graph")
    count = file.count("<i", "nodes", MAX_NODES)
    packed, size = file.read("<ii")
    if size != count * _GRAPH_NODE.itemsize:
        raise CobotError(f"damaged: {count} nodes do not take {size} bytes")
    nodes = np.frombuffer(_unpack(file.take(packed), size), _GRAPH_NODE)
    author, bsp_size = file.read("<32si") if options & _HAS_TRAILER and file.left >= 36 else (b"", 0)
    facts, hints = _summarise(nodes, nodes["links"]["target"], nodes["links"]["flags"])
    about = {"version": version, "author": text(author), "bsp_size": bsp_size}
    return HintFile("graph", about | facts, hints, bsp_size)


def read_pwf(data: bytes) -> HintFile:
    file = Cursor(data)
    _, version = file.read("<8si")
    if version not in _PWF_NODES:
        raise CobotError(f"a POD-Bot file of version {version}; versions 5 to 7 can be read")
    count = file.count("<i", "nodes", MAX_NODES)
    map_name, author = file.read("<32s32s")
    nodes = np.frombuffer(file.take(count * _PWF_NODES[version].itemsize), _PWF_NODES[version])
    link_flags = nodes["link_flags"] if version == 7 else np.zeros_like(nodes["targets"])
    facts, hints = _summarise(nodes, nodes["targets"], link_flags)
    return HintFile(
        "pwf", {"version": version, "map_name": text(map_name), "author": text(author)} | facts, hints
    )


def _summarise(nodes: Array, targets: Array, link_flags: Array) -> tuple[dict[str, object], Hints]:
    if not len(nodes):
        raise CobotError("it has no nodes")
    flags, used, jumps = nodes["flags"], targets != -1, link_flags & 1 > 0
    facts: dict[str, object] = {
        "node_count": len(nodes),
        "link_count": int(used.sum()),
        "jump_link_count": int((used & jumps).sum()),
    }
    for name, flag in {"goal": _GOAL, "rescue": _RESCUE, "camp": _CAMP, "ladder": _LADDER}.items():
        facts[f"{name}_count"] = int(np.count_nonzero(flags & flag))

    sound = np.asarray((abs(nodes["pos"]) < WORLD_EDGE).all(axis=1))
    centres = np.where(sound[:, None], nodes["pos"], 0).tolist()
    feet = [(x, y, z - (18 if low else 36)) for (x, y, z), low in zip(centres, flags & _CROUCH, strict=True)]
    # Ladders, lifts and doors come from the map itself, and our bots do not stand on each other.
    on_foot = sound & (flags & (_BUTTON | _LIFT | _LADDER | _BOOST) == 0)
    links = [
        HintedLink(feet[node], feet[target], Move.JUMP if jumps[node, slot] else None)
        for node, slot in np.argwhere(used & on_foot[:, None])
        if 0 <= (target := targets[node, slot]) < len(nodes) and on_foot[target]
    ]
    camps = np.flatnonzero(sound & (flags & _CAMP > 0))
    sniping = [feet[node] for node in camps if flags[node] & _SNIPER]
    return facts, Hints(links=links, cover=[feet[node] for node in camps], sniping=sniping)


def _unpack(packed: bytes, size: int) -> bytes:
    """Decodes Ilya Muravyov's ULZ: runs of literal bytes, each followed by a copy of earlier output."""
    out, at = bytearray(), 0

    def lengthen(length: int) -> int:
        nonlocal at
        for shift in (0, 7, 14, 21):  # The top bit says that more follows, and counts as well.
            length, at = length + (packed[at] << shift), at + 1
            if packed[at - 1] < 128:
                break
        return length

    try:
        while at < len(packed):
            token, at = packed[at], at + 1
            literals = lengthen(7) if token >> 5 == 7 else token >> 5
            out += packed[at : at + literals]
            at += literals
            if literals and at >= len(packed):
                break
            length = lengthen(19) if token & 15 == 15 else (token & 15) + 4
            back, at = (token & 16) << 12 | packed[at] | packed[at + 1] << 8, at + 2
            if not 0 < back <= len(out) or len(out) + length > size:
                raise IndexError
            piece = out[len(out) - back : len(out) - back + length]
            out += piece if back >= length else (piece * (length // back + 1))[:length]
    except IndexError:
        raise CobotError(f"damaged: its nodes do not unpack, at byte {at} of them") from None
    if len(out) != size:
        raise CobotError(f"damaged: its nodes unpack to {len(out)} bytes, not {size}")
    return bytes(out)
