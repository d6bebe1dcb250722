"""Writes protocol/golden/: one of each message with every field set, and messages that must be rejected.

With --check, only compares. Built from schema.toml alone, so the files test both languages' codecs.
"""

import itertools
import math
import sys
from collections.abc import Iterator
from typing import Any

import msgpack
from generate import RECORDS, ROOT, SCHEMA, fields, members

FOLDER = ROOT / "protocol" / "golden"


def sample(kind: str, numbers: Iterator[int]) -> Any:
    """Neighbouring fields get different values. No float is whole: msgpack-cxx packs those as integers."""
    if kind in RECORDS:
        values = [RECORDS[kind]["tag"]] if "tag" in RECORDS[kind] else []
        for field in fields(RECORDS[kind]):
            elements = [sample(field.element, numbers) for _ in range(2 if field.most else 1)]
            values.append(elements if field.most else elements[0])
        return values
    if kind == "Vec":
        return [sample("Coord", numbers) for _ in range(3)]
    number = next(numbers)
    if kind in SCHEMA["enums"]:
        choices = list(members(SCHEMA["enums"][kind]).values())
        return choices[number % len(choices)]
    scalar = SCHEMA["scalars"].get(kind, {"base": kind})
    return {
        "bool": True,
        "int": 1 + number * 101 % scalar.get("max", 1),
        "uint": 0x80000000 + number,
        "float": (number + 0.25) * (-1) ** number,
        "str": f"Глеб {number}",
        "bytes": bytes([0, 255, number % 256]),
    }[scalar["base"]]


def pack(body: Any, version: int = SCHEMA["version"]) -> bytes:
    return bytes(msgpack.packb([version, body], use_single_float=True))


def spoiled(kind: str, name: str, value: Any) -> Any:
    """A sample record with one field replaced."""
    record = sample(kind, itertools.count(1))
    record[[field.name for field in fields(RECORDS[kind])].index(name) + ("tag" in RECORDS[kind])] = value
    return record


def route(waypoints: list[Any]) -> bytes:
    return pack(spoiled("Orders", "orders", [spoiled("Order", "path", [1, waypoints])]))


def files() -> dict[str, bytes]:
    good = {name: sample(name, itertools.count(1)) for name in SCHEMA["messages"]}
    waypoint = sample("Waypoint", itertools.count(1))
    bad = {
        "next_version": pack(good["Welcome"], SCHEMA["version"] + 1),
        "unknown_tag": pack([99, 1]),
        "cut_short": pack(good["Orders"])[:-9],
        "nan_waypoint": route([spoiled("Waypoint", "pos", [math.nan, 0.5, 0.5])]),
        "far_waypoint": route([spoiled("Waypoint", "pos", [1e6, 0.5, 0.5])]),
        "unknown_move": route([spoiled("Waypoint", "move", 60)]),
        "long_route": route([waypoint] * (SCHEMA["limits"]["max_waypoints"] + 1)),
        "slot_33": pack(spoiled("Orders", "orders", [spoiled("Order", "slot", 33)])),
        "text_for_number": pack(spoiled("Orders", "seq", "1")),
        "infinite_time": pack(spoiled("Tick", "time", math.inf)),
        "long_map_name": pack(spoiled("Hello", "map", "x" * 129)),
    }
    return {f"{name}.msgpack": pack(body) for name, body in good.items()} | {
        f"bad/{name}.msgpack": data for name, data in bad.items()
    }


def main() -> None:
    for name, data in files().items():
        path = FOLDER / name
        if "--check" not in sys.argv:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        elif not path.exists() or path.read_bytes() != data:
            sys.exit(f"{name} is out of date: run python protocol/make_golden.py")


if __name__ == "__main__":
    main()
