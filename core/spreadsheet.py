"""Writing a table that a spreadsheet opens as it is meant."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from .output import replacing

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    # Excel takes a file without the byte order mark for the system's own encoding.
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(_inert, columns))
        writer.writerows(map(_inert, row) for row in rows)


def _inert(value: object) -> object:
    """A sign that reads =1+1 stays text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value
