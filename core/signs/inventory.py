"""A survey's signs as rows for people: each with its date, its source, and a link that looks at it."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..survey.file import Survey

Row = dict[str, Any]

SIGN_COLUMNS = (
    *("sign_id", "text", "longitude", "latitude", "placed_by", "error_m", "azimuth", "height_m", "facing"),
    *("sightings", "first_seen", "last_seen", "review"),
)
COLUMNS = (*SIGN_COLUMNS, "source", "image", "author", "licence", "link")

_SIGNS = """
    SELECT s.fid AS sign_id, s.text, s.longitude, s.latitude, s.placed_by, s.error_m, s.azimuth, s.height_m,
           s.facing, s.sightings, s.first_seen, s.last_seen, s.review, s.line_id, l.quad,
           c.name, c.path, c.seconds, c.service, c.author, c.licence, c.link, c.width, c.height,
           (SELECT w.elevation FROM words w WHERE w.sign_id = s.fid AND w.line_id = s.line_id) AS elevation
    FROM signs s LEFT JOIN captures c ON c.fid = s.capture_id LEFT JOIN lines l ON l.id = s.line_id
    WHERE s.review IS NOT 'rejected' AND (s.review NOT NULL OR NOT ?)
    ORDER BY s.text COLLATE NOCASE, s.fid
"""


def list_signs(survey: Survey, reviewed_only: bool = False) -> Iterator[Row]:
    """In the order of their text, without the rejected ones. A row has `COLUMNS`, and its `line_id`."""
    for row in survey.connection.execute(_SIGNS, (reviewed_only,)):
        yield {name: row[name] for name in (*SIGN_COLUMNS, "author", "licence", "line_id")} | {
            "placed_by": row["placed_by"] or "unplaced",
            "source": row["service"] or "file",
            "image": row["name"],
            "link": _link(row, survey),
        }


def _link(row: sqlite3.Row, survey: Survey) -> str | None:
    """To a service's viewer, turned to the sign; or to a file, with a W3C media fragment that frames it."""
    if row["quad"] is None:
        return row["link"]
    quad = np.array(json.loads(row["quad"]))
    if row["service"] == "panoramax" and row["link"]:
        return f"{row['link']}&xyz={row['azimuth']:.1f}/{row['elevation'] or 0:.1f}/70"
    if row["service"] == "mapillary" and row["link"]:
        x, y = quad.mean(axis=0) / (row["width"], row["height"])
        return f"{row['link']}&x={x % 1:.4f}&y={y:.4f}&zoom=2"
    if row["service"]:
        return row["link"]
    box = ",".join(f"{each:.0f}" for each in (*quad.min(axis=0).clip(0), *np.ptp(quad, axis=0)))
    moment = "" if row["seconds"] is None else f"t={row['seconds']:.2f}&"
    return f"{survey.real_path(row['path']).as_uri()}#{moment}xywh={box}"
