"""The part of the world that the user asked for."""

import shapely

from ..capture import Position
from ..errors import UsageError

# West, south, east, north.
Box = tuple[float, float, float, float]

_FORM = "Give --area as west,south,east,north or a WKT polygon, in degrees of WGS 84."


class Area:
    def __init__(self, text: str) -> None:
        try:
            shape = shapely.from_wkt(text) if "(" in text else _box(*map(float, text.split(",")))
        except (shapely.errors.ShapelyError, ValueError, TypeError):
            raise UsageError(f"The area can't be read. {_FORM}") from None
        if not shapely.box(-180, -90, 180, 90).covers(shape.envelope):
            raise UsageError(f"The area is not on the globe. {_FORM}")
        self._shape = shapely.make_valid(shape)
        if not self._shape.area:
            raise UsageError(f"The area is empty. {_FORM}")
        shapely.prepare(self._shape)

    @property
    def bounds(self) -> Box:
        return self._shape.bounds

    def holds(self, position: Position) -> bool:
        return bool(shapely.intersects_xy(self._shape, position.longitude, position.latitude))

    def touches(self, box: Box) -> bool:
        return self._shape.intersects(shapely.box(*box))


def _box(west: float, south: float, east: float, north: float) -> shapely.Polygon:
    if west > east:
        raise UsageError("The area's west is past its east. Across 180°, give --area a WKT MULTIPOLYGON.")
    if not (west < east and south < north):
        raise ValueError
    return shapely.box(west, south, east, north)
