"""Adding, correcting and removing captures."""

import enum
import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from ..capture import Capture
from .awaited import join_awaited
from .file import Survey
from .rows import row_of
from .words import delete_words, derive_directions, note_change

_PLACEMENT = (
    *("longitude", "latitude", "position_source", "recorded_heading", "heading_source", "pitch", "roll"),
    *("taken_at", "clock", "sequence", "note"),
)


class Arrival(enum.Enum):
    NEW = enum.auto()
    CHANGED = enum.auto()
    KNOWN = enum.auto()


def add_captures(survey: Survey, captures: Sequence[Capture], overrule: bool = False) -> list[Arrival]:
    """Add captures, or bring those for the same images up to date.

    A stored pose gives way only to `overrule`, and that of a table or a track never to an image's own tags.
    """
    rows = [row_of(capture, survey) for capture in captures]
    join_awaited(survey, rows)
    # Nearly all are plainly new, and going in together is three times as fast.
    met = _stored_keys(survey, rows)
    arrivals, fresh = [], list[dict[str, Any]]()
    for row in rows:
        keys = {row["path"], row["fingerprint"]} - {None}
        old = None
        if not met.isdisjoint(keys):
            _insert(survey, fresh)
            fresh.clear()
            old = _same_image(survey, row)
        if old is None:
            fresh.append(row)
        arrivals.append(Arrival.NEW if old is None else _bring_up_to_date(survey, old, row, overrule))
        met |= keys
    _insert(survey, fresh)
    return arrivals


def correct_heading(survey: Survey, capture_id: int, offset: float, mirrored: bool) -> None:
    """Replace any earlier correction, so that 0 and False restore the recorded heading."""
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


def remove_capture(survey: Survey, capture_id: int) -> None:
    delete_words(survey, capture_id)
    survey.connection.execute("DELETE FROM captures WHERE fid = ?", (capture_id,))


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


def _bring_up_to_date(survey: Survey, old: sqlite3.Row, new: dict[str, Any], overrule: bool) -> Arrival:
    changes = {name: new[name] for name in ("fingerprint", "lens") if new[name] and not old[name]}
    if "fingerprint" in changes and old["status"] == "failed":  # It failed for want of its file.
        changes |= {"status": "pending", "error": None}
    if new["service"] or not survey.real_path(old["path"]).exists():
        changes |= {"path": new["path"], "name": new["name"]}
    is_changed = old["fingerprint"] and new["fingerprint"] not in (None, old["fingerprint"])
    if is_changed or (overrule and old["lens"] and new["lens"] not in (None, old["lens"])):
        delete_words(survey, old["fid"])
        changes |= {"fingerprint": new["fingerprint"] or old["fingerprint"], "lens": new["lens"]}
        changes |= {"status": "pending", "error": None, "engine": None, "words": None, "word_count": None}
    is_worse = new["position_source"] == "image" and old["position_source"] in ("table", "track")
    if is_changed and _has_moved(old, new) and not is_worse:  # Another photo has taken its name.
        survey.connection.execute("DELETE FROM anchors WHERE capture_id = ?", (old["fid"],))
    if new["longitude"] is not None and not is_worse and (overrule or is_changed or old["longitude"] is None):
        changes |= {name: new[name] for name in _PLACEMENT}
    changes = {name: value for name, value in changes.items() if value != old[name]}
    if not changes:
        return Arrival.KNOWN
    _update(survey, old["fid"], changes)
    return Arrival.CHANGED


def _has_moved(old: sqlite3.Row, new: dict[str, Any]) -> bool:
    return (old["longitude"], old["latitude"]) != (new["longitude"], new["latitude"])


def _update(survey: Survey, capture_id: int, changes: dict[str, Any]) -> None:
    execute = survey.connection.execute
    note_change(survey, capture_id)
    assignments = ", ".join(f"{name} = ?" for name in changes)
    execute(f"UPDATE captures SET {assignments} WHERE fid = ?", (*changes.values(), capture_id))  # nosec B608
    derive_directions(survey, capture_id)
    note_change(survey, capture_id)


def _stored_keys(survey: Survey, rows: list[dict[str, Any]]) -> set[str]:
    """Those of these rows' paths and fingerprints that the survey has."""
    found = survey.connection.execute(
        """SELECT c.path FROM json_each(?) j CROSS JOIN captures c ON c.path = j.value UNION ALL
           SELECT c.fingerprint FROM json_each(?) j CROSS JOIN captures c ON c.fingerprint = j.value""",
        [json.dumps(list({row[key] for row in rows})) for key in ("path", "fingerprint")],
    )
    return {row[0] for row in found}


def _insert(survey: Survey, rows: list[dict[str, Any]]) -> None:
    """By way of a table with no triggers, since each statement that fires one has a high fixed cost."""
    if not rows:
        return
    connection, columns, marks = survey.connection, ", ".join(rows[0]), ", ".join("?" * len(rows[0]))
    connection.execute(f"CREATE TEMP TABLE IF NOT EXISTS arrivals ({columns})")
    connection.executemany(f"INSERT INTO arrivals VALUES ({marks})", (tuple(row.values()) for row in rows))  # nosec B608
    connection.execute(
        f"""INSERT INTO captures (geom, status, heading, {columns})
            SELECT point(longitude, latitude), 'pending', recorded_heading, * FROM arrivals"""  # nosec B608
    )
    connection.execute("DELETE FROM arrivals")
