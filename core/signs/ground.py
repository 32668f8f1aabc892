"""Metres east and north of a place. Within some kilometres, lengths are good to a part in a thousand."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..camera import Floats, signed

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669438  # WGS 84


@dataclass(frozen=True)
class Ground:
    longitude: float
    latitude: float

    @property
    def metres_a_degree(self) -> Floats:
        """Of longitude and of latitude."""
        latitude = math.radians(self.latitude)
        bulge = 1 - _ECCENTRICITY_SQUARED * math.sin(latitude) ** 2
        across = math.radians(_EQUATOR_RADIUS) / math.sqrt(bulge)
        return np.array(
            [across * max(math.cos(latitude), 1e-6), across * (1 - _ECCENTRICITY_SQUARED) / bulge]
        )

    def to_metres(self, degrees: ArrayLike) -> Floats:
        """Both have the shape (…, 2)."""
        return signed(np.subtract(degrees, (self.longitude, self.latitude))) * self.metres_a_degree

    def to_degrees(self, metres: ArrayLike) -> Floats:
        return signed(np.add(np.divide(metres, self.metres_a_degree), (self.longitude, self.latitude)))
