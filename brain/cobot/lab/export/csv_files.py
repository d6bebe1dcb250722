"""Writes rows as CSV files, escaped so that a spreadsheet cannot read a player's name as a formula."""

import csv
import re
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from cobot.lab.export.rows import TABLES, Row
from cobot.support.errors import CobotError

ENCODING = "utf-8-sig"  # Excel recognises UTF-8 only by a byte order mark.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FORMULA = r"=+\-@\uff1d\uff0b\uff0d\uff20"  # the characters that can start a formula
_NOT_PLAINLY_TEXT = re.compile(
    rf"""[\s\x00-\x1f{_FORMULA}'"#,($%£€]"""  # a formula, an amount or an error
    r"|[\d.](?!.*\.cobot$)"  # a number or a date
    rf"|(?:true|false|n/?a|<na>|nan|null|none|inf(?:inity)?|{_MONTH}[\W\d]*\d)\s*$",
    re.IGNORECASE,
)
# In many countries a spreadsheet splits lines at semicolons, and then takes no notice of our quotes.
_FORMULA_WITHIN = re.compile(rf"""(?<=[;\t\r\n])(?=[ "]*[{_FORMULA}])""")


def as_text(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet or pandas would read as another type."""
    text = _FORMULA_WITHIN.sub("'", text)
    return f"'{text}" if _NOT_PLAINLY_TEXT.match(text) else text


def write_csv_files(rows: Iterable[Row], folder: Path, *, replace: bool = False) -> dict[Path, int]:
    """Returns each file with its number of rows. No file appears until all are complete."""
    files = {kind: folder / f"{name}.csv" for kind, name in TABLES.items()}
    if not replace and (taken := [file for file in files.values() if file.exists()]):
        raise CobotError(f"{taken[0]} exists: choose another --out, or replace it with --force")
    folder.mkdir(parents=True, exist_ok=True)
    counts = dict.fromkeys(files, 0)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
        with ExitStack() as stack:
            writers = {}
            for kind, file in files.items():
                stream = stack.enter_context(
                    Path(scratch, file.name).open("w", encoding=ENCODING, errors="replace", newline="")
                )
                writers[kind] = csv.writer(stream)
                writers[kind].writerow(kind._fields)
            for row in rows:
                writers[type(row)].writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
                counts[type(row)] += 1
        for file in files.values():
            Path(scratch, file.name).replace(file)
    return {files[kind]: count for kind, count in counts.items()}
