"""Adding, correcting and removing captures."""

import enum
import json
import sqlite3
from collections.abc import Iterable
from functools import cache
from typing import Any

from ..capture import Capture
from .file import Survey
from .rows import row_of
from .words import delete_words, derive_directions, note_change

_PLACEMENT = (
    *("longitude", "latitude", "recorded_heading", "heading_source", "pitch", "roll"),
    *("taken_at", "clock", "sequence", "note"),
)


class Arrival(enum.Enum):
    NEW = enum.auto()
    CHANGED = enum.auto()
    KNOWN = enum.auto()


def add_capture(survey: Survey, capture: Capture, overrule: bool = False) -> Arrival:
    """Add a capture, or bring the one for the same image up to date.

    A stored position gives way only to `overrule`: a plain run over a folder must not undo its pose table.
    """
    new = row_of(capture, survey)
    old = _same_image(survey, new)
    if old is None:
        survey.connection.execute(_insertion(tuple(new)), tuple(new.values()))
        return Arrival.NEW

    changes = {name: new[name] for name in ("fingerprint", "lens") if new[name] and not old[name]}
    if new["service"] or not survey.real_path(old["path"]).exists():
        changes |= {"path": new["path"], "name": new["name"]}
    is_changed = old["fingerprint"] and new["fingerprint"] not in (None, old["fingerprint"])
    if is_changed or (overrule and old["lens"] and new["lens"] not in (None, old["lens"])):
        delete_words(survey, old["fid"])
        changes |= {"fingerprint": new["fingerprint"] or old["fingerprint"], "lens": new["lens"]}
        changes |= {"status": "pending", "error": None, "engine": None, "words": None, "word_count": None}
    if new["longitude"] is not None and (overrule or is_changed or old["longitude"] is None):
        changes |= {name: new[name] for name in _PLACEMENT}
    changes = {name: value for name, value in changes.items() if value != old[name]}
    if not changes:
        return Arrival.KNOWN
    _update(survey, old["fid"], changes)
    return Arrival.CHANGED


def correct_heading(survey: Survey, capture_ids: Iterable[int], offset: float, mirrored: bool) -> None:
    """Replace any earlier correction, so that 0 and False restore the recorded heading."""
    for capture_id in capture_ids:
        _update(survey, capture_id, {"heading_offset": offset, "heading_mirrored": mirrored})


def whole_sequences(survey: Survey, capture_ids: Iterable[int]) -> list[int]:
    """These captures and the others of their sequences."""
    rows = survey.connection.execute(
        """WITH given AS (SELECT fid, sequence FROM captures WHERE fid IN (SELECT value FROM json_each(?)))
           SELECT fid FROM captures
           WHERE fid IN (SELECT fid FROM given) OR sequence IN (SELECT sequence FROM given)""",
        (json.dumps(list(capture_ids)),),
    )
    return [row["fid"] for row in rows]


def remove_capture(survey: Survey, capture_id: int) -> bool:
    delete_words(survey, capture_id)
    return survey.connection.execute("DELETE FROM captures WHERE fid = ?", (capture_id,)).rowcount > 0


def _same_image(survey: Survey, new: dict[str, Any]) -> sqlite3.Row | None:
    """The capture at this path; or with these contents, if its file was moved, or copied under its name."""
    execute = survey.connection.execute
    at = (new["path"], new["seconds"])
    old = execute("SELECT * FROM captures WHERE path = ? AND seconds IS ?", at).fetchone()
    if old or not new["fingerprint"]:
        return old
    contents = (new["fingerprint"], new["seconds"])
    for old in execute("SELECT * FROM captures WHERE fingerprint = ? AND seconds IS ? LIMIT 20", contents):
        same_name = old["path"].rpartition("/")[2] == new["path"].rpartition("/")[2]
        if old["service"] or same_name or not survey.real_path(old["path"]).exists():
            return old
    return None


def _update(survey: Survey, capture_id: int, changes: dict[str, Any]) -> None:
    execute = survey.connection.execute
    note_change(survey, capture_id)
    assignments = ", ".join(f"{name} = ?" for name in changes)
    execute(f"UPDATE captures SET {assignments} WHERE fid = ?", (*changes.values(), capture_id))  # nosec B608
    derive_directions(survey, capture_id)
    note_change(survey, capture_id)


@cache
def _insertion(columns: tuple[str, ...]) -> str:
    at = {name: f"?{number}" for number, name in enumerate(columns, 1)}
    return f"""INSERT INTO captures (geom, status, heading, {", ".join(at)})
               VALUES (point({at["longitude"]}, {at["latitude"]}), 'pending', {at["recorded_heading"]},
                       {", ".join(at.values())})"""  # nosec B608
