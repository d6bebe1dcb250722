"""Writes the Python and C++ message types from schema.toml. With --check, only compares them."""

import re
import sys
import textwrap
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SCHEMA = tomllib.loads((ROOT / "protocol" / "schema.toml").read_text(encoding="utf-8"))
RECORDS: dict[str, Any] = SCHEMA["records"] | SCHEMA["messages"]
GUNS_BEST_FIRST = sorted(SCHEMA["gun_worth"].items(), key=lambda gun: -gun[1])
BANNER = "Generated from protocol/schema.toml by protocol/generate.py. Edit those, not this."
CPP_BASES = {
    "int": "std::int32_t",
    "uint": "std::uint32_t",
    "float": "float",
    "str": "std::string",
    "bytes": "std::vector<char>",
}
CPP_VALID_LIST = """
template <class T>
bool valid(const std::vector<T>& list, std::size_t most) {
    return list.size() <= most &&
           std::all_of(list.begin(), list.end(), [](const T& it) { return valid(it); });
}"""


class Field(NamedTuple):
    name: str
    element: str
    most: str | None
    optional: bool
    doc: str


def fields(record: dict[str, Any]) -> list[Field]:
    parsed = []
    for name, spelling, doc in record["fields"]:
        match = re.fullmatch(r"(\w+)(?:\[(\d+)\])?(\?)?", spelling)
        if not match:
            raise ValueError(f"field {name} has the unreadable type {spelling}")
        parsed.append(Field(name, match[1], match[2], bool(match[3]), doc))
    return parsed


def members(enum: dict[str, Any]) -> dict[str, int]:
    if "flags" in enum:
        return {name: 1 << bit for bit, name in enumerate(enum["flags"])}
    values = enum["values"]
    return values if isinstance(values, dict) else {name: number for number, name in enumerate(values)}


def docstring(text: str) -> str:
    lines = textwrap.wrap(text, 98)
    return '    """' + "\n    ".join(lines) + ('"""\n' if len(lines) == 1 else '\n    """\n')


def python_field(field: Field) -> str:
    kind, default = field.element, "0"
    if field.most:
        kind, default = (
            f"Annotated[list[{kind}], Meta(max_length={field.most})]",
            "field(default_factory=list)",
        )
    elif kind in SCHEMA["enums"]:
        default = f"{kind}.{next(iter(members(SCHEMA['enums'][kind]))).upper()}"
    elif kind in RECORDS:
        default = f"field(default_factory={kind})"
    else:
        base = SCHEMA["scalars"].get(kind, {"base": kind})["base"]
        defaults = {"bool": "False", "Vec": "(0.0, 0.0, 0.0)", "float": "0.0", "str": '""', "bytes": 'b""'}
        default = defaults.get(base, default)
    if field.optional:
        kind, default = f"{kind} | None", "None"
    return f"    {field.name}: {kind} = {default}"


def python() -> str:
    out = [f'"""{BANNER}"""\n', "from enum import IntEnum", "from typing import Annotated\n"]
    out += ["from msgspec import Meta, Struct, field\n", f"VERSION = {SCHEMA['version']}"]
    out += [f"{name.upper()} = {value}" for name, value in SCHEMA["limits"].items()] + [""]
    for name, scalar in SCHEMA["scalars"].items():
        bounds = (
            f"ge={scalar['min']}, le={scalar['max']}" if "min" in scalar else f"max_length={scalar['max']}"
        )
        out.append(f"{name} = Annotated[{scalar['base'].removeprefix('u')}, Meta({bounds})]")
    out.append("Vec = tuple[Coord, Coord, Coord]")
    for name, enum in SCHEMA["enums"].items():
        out += [f"\n\nclass {name}(IntEnum):", docstring(enum["doc"])]
        out += [f"    {member.upper()} = {value}" for member, value in members(enum).items()]
    for name, record in RECORDS.items():
        tag = f", tag={record['tag']}" if "tag" in record else ""
        out += [f"\n\nclass {name}(Struct, array_like=True, gc=False{tag}):", docstring(record["doc"])]
        out += [python_field(field) for field in fields(record)]
    out.append("\n\nGUN_WORTH = {")
    out += [f"    Item.{gun.upper()}: {worth}," for gun, worth in GUNS_BEST_FIRST]
    out.append('}\n"""Best first."""\n')
    for sender in ("bridge", "brain"):
        names = [name for name, message in SCHEMA["messages"].items() if message["sender"] == sender]
        out.append(f"From{sender.title()} = {' | '.join(names)}")
    return "\n".join(out) + "\n"


def cpp_valid(kind: str, value: str) -> str | None:
    scalar = SCHEMA["scalars"].get(kind)
    if scalar is None:
        return None if kind == "bool" else f"valid({value})"
    if "min" in scalar:
        return None if scalar["base"] == "uint" else f"within({value}, {scalar['min']}, {scalar['max']})"
    return f"{value}.size() <= {scalar['max']}"


def cpp_record(name: str, record: dict[str, Any]) -> list[str]:
    out = [f"\n// {record['doc']}", f"struct {name} {{"]
    names, checks = [], []
    if "tag" in record:
        out += [f"    static constexpr int kTag = {record['tag']};", "    int tag = kTag;"]
        names.append("tag")
    for field in fields(record):
        kind, value = field.element, f"{'*' if field.optional else ''}it.{field.name}"
        check = cpp_valid(kind, value)
        if field.most:
            kind, check = f"std::vector<{kind}>", f"valid({value}, {field.most})"
        if field.optional:
            kind, check = f"std::optional<{kind}>", f"(!it.{field.name} || {check})"
        out.append(f"    {kind} {field.name}{{}};" + (f"  // {field.doc}" if field.doc else ""))
        names.append(field.name)
        checks += [check] if check else []
    out += [f"    MSGPACK_DEFINE_ARRAY({', '.join(names)})", "};"]
    body = " &&\n           ".join(checks) or "true"
    return [*out, f"inline bool valid([[maybe_unused]] const {name}& it) {{\n    return {body};\n}}"]


def cpp() -> str:
    out = [f"// {BANNER}", "#pragma once\n"]
    out += [
        f"#include <{header}>" for header in ("algorithm", "array", "cstdint", "optional", "string", "vector")
    ]
    out += ['\n#include "link/packing.h"\n', "namespace cobot::wire {\n"]
    out.append(f"constexpr int kVersion = {SCHEMA['version']};")
    for name, value in SCHEMA["limits"].items():
        out.append(f"constexpr int k{name.title().replace('_', '')} = {value};")
    for name, scalar in SCHEMA["scalars"].items():
        out.append(f"using {name} = {CPP_BASES[scalar['base']]};  // {scalar['doc']}")
    out += ["using Vec = std::array<Coord, 3>;\n", "inline bool valid(const Vec& it) {"]
    out += [
        "    return " + " && ".join(str(cpp_valid("Coord", f"it[{axis}]")) for axis in range(3)) + ";",
        "}",
    ]
    out.append(CPP_VALID_LIST)
    for name, enum in SCHEMA["enums"].items():
        out += ["", *textwrap.wrap(enum["doc"], 110, initial_indent="// ", subsequent_indent="// ")]
        values = ", ".join(f"{member}={value}" for member, value in members(enum).items())
        listing = textwrap.fill(values, 100, initial_indent="    ", subsequent_indent="    ").replace(
            "=", " = "
        )
        if "flags" in enum:
            out.append(f"namespace {name.lower()} {{\nenum : Bits {{\n{listing}\n}};\n}}")
            continue
        mask = sum(1 << value for value in members(enum).values())
        out.append(f"enum class {name} : std::int32_t {{\n{listing}\n}};")
        out.append(f"inline bool valid({name} it) {{ return among(static_cast<int>(it), {mask:#x}ULL); }}")
    guns = ", ".join(f"Item::{gun}" for gun, _ in GUNS_BEST_FIRST)
    out.append(f"\nconstexpr std::array<Item, {len(GUNS_BEST_FIRST)}> kGunsBestFirst{{")
    out += [textwrap.fill(guns, 100, initial_indent="    ", subsequent_indent="    "), "};"]
    out.append("\n}  // namespace cobot::wire\n")
    out += [
        f"MSGPACK_ADD_ENUM(cobot::wire::{name})" for name, e in SCHEMA["enums"].items() if "flags" not in e
    ]
    out.append("\nnamespace cobot::wire {")
    for name, record in RECORDS.items():
        out += cpp_record(name, record)
    return "\n".join([*out, "\n}  // namespace cobot::wire\n"])


def main() -> None:
    for name, text in {"brain/cobot/wire/messages.py": python(), "bridge_dll/link/messages.h": cpp()}.items():
        if "--check" not in sys.argv:
            (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
        elif (ROOT / name).read_text(encoding="utf-8") != text:
            sys.exit(f"{name} is out of date: run python protocol/generate.py")


if __name__ == "__main__":
    main()
