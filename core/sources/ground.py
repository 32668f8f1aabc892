"""Distances and directions between positions that lie close together, as a sequence's do.

These run several times for each of a million rows, where a geodesic would cost more than all the rest.
"""

import math

from ..capture import Position

METRES_PER_DEGREE = 111_195.0


def turn(degrees: float) -> float:
    """The same angle, within −180…180."""
    return (degrees + 180) % 360 - 180


def offset(start: Position, end: Position) -> tuple[float, float]:
    """Metres east and north."""
    east = turn(end.longitude - start.longitude) * math.cos(math.radians(start.latitude))
    return east * METRES_PER_DEGREE, (end.latitude - start.latitude) * METRES_PER_DEGREE


def distance(start: Position, end: Position) -> float:
    return math.hypot(*offset(start, end))


def bearing(start: Position, end: Position) -> float:
    return math.degrees(math.atan2(*offset(start, end))) % 360


def position_at(longitude: float, latitude: float) -> Position | None:
    """None if off the globe, or at 0, 0, which is what receivers write when they have no fix."""
    if abs(longitude) <= 180 and abs(latitude) <= 90 and (longitude or latitude):
        return Position(longitude, latitude)
    return None
