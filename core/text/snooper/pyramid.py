"""The image at halving sizes. Each level looks for letters of one range of heights."""

import math
from collections.abc import Iterator

import cv2

from ...camera import Sphere
from ..scene import Scene, Sheet

SMALLEST_SIDE = 12
# Of a sphere, the finest levels cover the pitches where distant signs stand. Close ones are large.
NEAR_HORIZON, AROUND = (32.0, -20.0), (65.0, -40.0)
FINE_LEVELS = 2
SPHERE_PIXELS_PER_DEGREE = 8192 / 360
MOST_PHOTO_PIXELS = 13e6
# Enlarging parts the letters of small print. Up to this size it costs next to nothing.
SMALL_PHOTO_PIXELS = 0.5e6


def pyramid(scene: Scene, thorough: bool = False) -> Iterator[Sheet]:
    """The levels, finest first. A thorough search has more between them, and starts larger."""
    yield from _halvings(scene, _finest_scale(scene))
    if thorough:
        yield from _halvings(scene, _finest_scale(scene) * math.sqrt(2))


def _finest_scale(scene: Scene) -> float:
    camera = scene.camera
    if isinstance(camera.lens, Sphere):
        return min(1.0, SPHERE_PIXELS_PER_DEGREE / camera.pixels_per_degree)
    area = camera.width * camera.height
    return 2.0 if area <= SMALL_PHOTO_PIXELS else min(1.0, math.sqrt(MOST_PHOTO_PIXELS / area))


def _halvings(scene: Scene, scale: float) -> Iterator[Sheet]:
    sheet, level = scene.sheet(scale, *NEAR_HORIZON), 0
    while min(sheet.pixels.shape) >= SMALLEST_SIDE:
        yield sheet
        level += 1
        widens = level == FINE_LEVELS and isinstance(scene.camera.lens, Sphere)
        sheet = scene.sheet(scale / 2**level, *AROUND) if widens else _halved(sheet)


def _halved(sheet: Sheet) -> Sheet:
    rows, columns = (side // 2 for side in sheet.pixels.shape)
    even = sheet.pixels[: 2 * rows, : 2 * columns]
    pixels = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
    return Sheet(pixels, (sheet.scale[0] / 2, sheet.scale[1] / 2), sheet.top)
