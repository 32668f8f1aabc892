"""Resampling an image at arbitrary positions, around a panorama's seam if need be."""

from collections.abc import Callable

import cv2
import numpy as np

from ..camera import Camera, Floats, Sphere
from .picture import Pixels

TRACING_STEP = 8


def pixel_centres(width: int, height: int) -> Floats:
    """The position of each pixel (height, width, 2)."""
    centres = np.empty((height, width, 2), np.float32)
    centres[..., 0], centres[..., 1] = np.arange(width) + 0.5, np.arange(height)[:, None] + 0.5
    return centres


def trace(to_image: Callable[[Floats], Floats], camera: Camera, width: int, height: int) -> Floats:
    """`to_image` of each pixel's centre, for a smooth mapping: worked out on a grid, then filled in."""
    step = TRACING_STEP
    # A cell of margin, since resizing doesn't extrapolate.
    grid = (pixel_centres(width // step + 3, height // step + 3) - 1) * step
    points: Floats = to_image(grid).astype(np.float32)
    x = points[..., 0]
    if crosses_seam := camera.wraps and np.ptp(x) > camera.width / 2:
        x[:, 0] = np.unwrap(x[:, 0], period=camera.width)
        x[:] = np.unwrap(x, period=camera.width)
    longest_step = max(np.abs(x[1:] - x[:-1]).max(), np.abs(x[:, 1:] - x[:, :-1]).max())
    if isinstance(camera.lens, Sphere) and longest_step > camera.width / 32:
        return to_image(pixel_centres(width, height))  # Nothing is smooth beside a sphere's pole.
    points = cv2.resize(points, None, fx=step, fy=step)[step : step + height, step : step + width]
    if crosses_seam:
        points[..., 0] -= np.floor(points[..., 0] / camera.width) * camera.width
    return points


def sample(pixels: Pixels, camera: Camera, points: Floats, interpolation: int = cv2.INTER_LINEAR) -> Pixels:
    """The image's values at `points` (rows, columns, 2). Beyond an edge, the edge goes on."""
    x, y = (np.subtract(points[..., axis], 0.5, dtype=np.float32) for axis in (0, 1))
    if camera.wraps:
        return cv2.remap(pixels, x, y.clip(0, camera.height - 1), interpolation, None, cv2.BORDER_WRAP)
    return cv2.remap(pixels, x, y, interpolation, None, cv2.BORDER_REPLICATE)


def unwrap(points: Floats, camera: Camera) -> Floats:
    """Make neighbouring points (n, 2) continuous across the seam, by letting x run past the width."""
    if not camera.wraps:
        return points
    x = np.unwrap(points[:, 0], period=camera.width)
    return np.column_stack([x - np.floor(x.min() / camera.width) * camera.width, points[:, 1]])
