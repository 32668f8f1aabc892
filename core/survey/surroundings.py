"""Captures by place, through the spatial index."""

import math
import sqlite3

from ..capture import Position
from ..sources.ground import METRES_PER_DEGREE, distance
from .file import Survey


def captures_around(survey: Survey, centre: Position, metres: float) -> list[sqlite3.Row]:
    tall = metres / METRES_PER_DEGREE
    wide = tall / max(math.cos(math.radians(centre.latitude)), 1e-6)
    rows = survey.connection.execute(
        """SELECT c.* FROM rtree_captures_geom r CROSS JOIN captures c ON c.fid = r.id
           WHERE maxx >= ? AND minx <= ? AND maxy >= ? AND miny <= ?""",
        (centre.longitude - wide, centre.longitude + wide, centre.latitude - tall, centre.latitude + tall),
    )
    return [row for row in rows if distance(centre, Position(row["longitude"], row["latitude"])) <= metres]


def count_captures(survey: Survey, area: str | None) -> tuple[int, int]:
    """How many captures lie within an area's bounds, and how many of those have been read."""
    execute = survey.connection.execute
    if area is None:
        unread = execute("SELECT count(*) FROM captures WHERE status IN ('pending', 'failed')").fetchone()[0]
        return survey.count("captures"), survey.count("captures") - unread

    from ..sources.area import Area

    total, read = execute(
        """SELECT count(*), total(status = 'done') FROM rtree_captures_geom CROSS JOIN captures ON fid = id
           WHERE maxx >= ? AND maxy >= ? AND minx <= ? AND miny <= ?""",
        Area(area).bounds,
    ).fetchone()
    return total, int(read)
