"""Deltas and entity lists, which hold most of a demo's fields, so their loops are compiled.

A delta says which fields of a record changed, and their new values. The server first sends a table for each
kind of record, which gives each field's type, width and multiplier. Bits are read from the low end of each
byte. Past the end of the data they read as 0, which ends every loop here; the caller then finds that it has
read too far.
"""

from cobot.world.compiled import Array, compiled_helper, compiled_without_allocation

FLOAT, ANGLE, SHORT_TIME, LONG_TIME, STRING, SIGNED = 4, 16, 32, 64, 128, 1 << 31  # bits of a field's type
TYPE, WIDTH, MULTIPLIER, COLUMN = range(4)
"""A table has a row of these for each field. COLUMN says where its value is kept, or is UNUSED."""
UNUSED = -1
MAX_FIELDS = 56  # the seven bytes of a delta's mask
PRESENT = 0  # the column of a player's row that says whether the packet holds him


@compiled_helper
def _bits(data: bytes, at: int, count: int) -> int:
    """Up to 56 of them."""
    value = 0
    for index in range(at >> 3, min((at + count + 7) >> 3, len(data))):
        value |= data[index] << 8 * (index - (at >> 3))
    return value >> (at & 7) & (1 << count) - 1


@compiled_without_allocation
def read_delta(data: bytes, at: int, table: Array, record: Array) -> int:
    """Changes `record`, and returns the bit after the delta."""
    mask_bits = 8 * _bits(data, at, 3)
    mask = _bits(data, at + 3, mask_bits)
    at += 3 + mask_bits
    for field in range(min(len(table), mask_bits)):
        if not mask >> field & 1:
            continue
        kind, width = int(table[field, TYPE]), int(table[field, WIDTH])
        if kind & STRING:
            at += 8
            while _bits(data, at - 8, 8):
                at += 8
            continue
        if table[field, COLUMN] != UNUSED:
            value = _bits(data, at, width)
            if kind & SIGNED:  # The sign comes first.
                value = -(value >> 1) if value & 1 else value >> 1
            unit = 360 / (1 << width) if kind & ANGLE else 1 / table[field, MULTIPLIER]
            record[int(table[field, COLUMN])] = value * unit
        at += width
    return at


@compiled_without_allocation
def read_entities(
    data: bytes,
    at: int,
    whole: bool,
    has_templates: bool,
    tables: tuple[Array, Array, Array],
    baselines: Array,
    players: Array,
) -> int:
    """Applies a packet's list of entities to `players`, and returns the bit after the list.

    `players` has a row for each slot. Row 0 takes the writes of all other entities, and means nothing. A
    `whole` list gives every entity; any other gives changes to what `players` holds. The tables are those of
    players, of beams and of all else.
    """
    number = 0
    while _bits(data, at, 16):
        first = _bits(data, at, 1)  # In a whole list: it is the next number. Otherwise: it is removed.
        at += 1
        if whole and first:
            number += 1
        elif _bits(data, at, 1):
            number, at = _bits(data, at + 1, 11), at + 12
        else:
            number, at = number + _bits(data, at + 1, 6), at + 7
        slot = number if number < len(players) else 0
        if first and not whole:
            players[slot, PRESENT] = 0
            continue

        beam, templated, places_back = _bits(data, at, 1), 0, 0
        at += 1
        if has_templates:
            templated = _bits(data, at, 1)
            at += 1 + 6 * templated
        if (
            whole and not templated
        ):  # It may start from an earlier entity of this list, in place of its baseline.
            borrows = _bits(data, at, 1)
            places_back = _bits(data, at + 1, 6 * borrows)
            at += 1 + 6 * borrows
        if slot and not players[slot, PRESENT]:
            _start_player(players, slot, baselines, places_back)
        at = read_delta(data, at, tables[1 if beam else 0 if slot else 2], players[slot])
    return at + 16


@compiled_helper
def _start_player(players: Array, slot: int, baselines: Array, places_back: int) -> None:
    source = slot
    while places_back and source:
        source -= 1
        places_back -= int(players[source, PRESENT])
    for column in range(players.shape[1]):
        players[slot, column] = baselines[slot, column] if source == slot else players[source, column]
    players[slot, PRESENT] = 1
