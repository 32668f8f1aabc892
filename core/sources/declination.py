"""Magnetic north, by the World Magnetic Model."""

from datetime import UTC, datetime
from functools import lru_cache

from pygeomag import GeoMag

from ..capture import Position

# The years that the library's models cover. The nearest serves for others: the pole drifts slowly.
_FIRST_YEAR, _LAST_YEAR = 2010, 2029


def declination(position: Position, time: datetime | None) -> float:
    """The degrees to add to a magnetic heading."""
    year = min(max((time or datetime.now(UTC)).year, _FIRST_YEAR), _LAST_YEAR)
    return _declination(round(position.latitude, 1), round(position.longitude, 1), year)


@lru_cache(maxsize=1024)
def _declination(latitude: float, longitude: float, year: int) -> float:
    return GeoMag(base_year=year).calculate(latitude, longitude, 0, year + 0.5).d
