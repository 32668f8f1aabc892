"""Resampling an image at arbitrary positions, around a panorama's seam if need be."""

import cv2
import numpy as np

from ..camera import Camera, Floats
from .picture import Pixels


def pixel_centres(width: int, height: int) -> Floats:
    """The position of each pixel (height, width, 2)."""
    columns, rows = np.arange(width, dtype=np.float32) + 0.5, np.arange(height, dtype=np.float32) + 0.5
    return np.stack(np.meshgrid(columns, rows), axis=-1)


def sample(pixels: Pixels, camera: Camera, points: Floats, interpolation: int = cv2.INTER_LINEAR) -> Pixels:
    """The image's values at `points` (rows, columns, 2). Beyond an edge, the edge goes on."""
    x, y = np.moveaxis((points - 0.5).astype(np.float32), -1, 0)
    if camera.wraps:
        return cv2.remap(pixels, x, y.clip(0, camera.height - 1), interpolation, None, cv2.BORDER_WRAP)
    return cv2.remap(pixels, np.ascontiguousarray(x), y.copy(), interpolation, None, cv2.BORDER_REPLICATE)


def unwrap(points: Floats, camera: Camera) -> Floats:
    """Make neighbouring points (n, 2) continuous across the seam, by letting x run past the width."""
    if not camera.wraps:
        return points
    x = np.unwrap(points[:, 0], period=camera.width)
    return np.column_stack([x - np.floor(x.min() / camera.width) * camera.width, points[:, 1]])
