"""Rendering what one would see from a capture, looking any way."""

import math

import cv2
import numpy as np

from ..camera import Camera, Floats, Pinhole, Pose, Sphere, angles_of, rays_at, signed
from .picture import Pixels
from .sampling import sample, trace

WIDEST_VIEW = 110.0
# At the closest zoom, one pixel of the image covers this many of the screen's.
MOST_MAGNIFICATION = 4.0
_BEYOND_THE_IMAGE = 32


class Viewpoint:
    """A decoded image. Directions are level, and from north if the heading is known."""

    def __init__(self, pixels: Pixels, camera: Camera) -> None:
        self.camera = camera
        self._halvings = [pixels]

    def settle(
        self, pose: Pose, look: Pose, field_of_view: float, size: tuple[int, int]
    ) -> tuple[float, float, float]:
        """The nearest azimuth, elevation and field of view that stay on the image, at a useful zoom."""
        lens, rotation = self.camera.lens, pose.rotation()
        yaw, pitch = angles_of(rays_at(look.heading or 0.0, np.clip(look.pitch, -89, 89)) @ rotation)
        left, top, right, bottom = self._edges()
        middle = (left + right) / 2
        yaw = np.clip(signed(yaw - middle) + middle, left, right)
        azimuth, elevation = angles_of(rotation @ rays_at(yaw, np.clip(pitch, bottom, top)))

        closest = size[0] / self.camera.pixels_per_degree / MOST_MAGNIFICATION
        widest = WIDEST_VIEW if isinstance(lens, Sphere) else _fitting(self.camera, lens, size)
        return float(azimuth) % 360, float(elevation), min(max(field_of_view, closest), widest)

    def render(self, to_camera: Floats, eye: Camera) -> Pixels:
        """`to_camera` turns the eye's rays (rows) into the camera's."""
        level = max(0, round(math.log2(self.camera.pixels_per_degree / eye.pixels_per_degree) - 0.25))
        pixels = self._halving(level)
        camera = Camera(self.camera.lens, pixels.shape[1], pixels.shape[0])
        turn = to_camera.astype(np.float32)
        points = trace(
            lambda centres: camera.points(eye.rays(centres).astype(np.float32) @ turn),
            camera,
            eye.width,
            eye.height,
        )
        frame = sample(pixels, camera, points)
        if camera.lens != Sphere():
            reach = math.inf if camera.wraps else 0
            frame[cv2.inRange(points, (-reach, 0), (camera.width + reach, camera.height)) == 0] = (
                _BEYOND_THE_IMAGE
            )
        return frame

    def _halving(self, level: int) -> Pixels:
        while len(self._halvings) <= level and min(self._halvings[-1].shape[:2]) >= 4:
            self._halvings.append(cv2.resize(self._halvings[-1], None, None, 0.5, 0.5, cv2.INTER_AREA))
        return self._halvings[min(level, len(self._halvings) - 1)]

    def _edges(self) -> tuple[float, float, float, float]:
        """The yaw and pitch of the image's left, top, right and bottom."""
        lens, camera = self.camera.lens, self.camera
        if isinstance(lens, Sphere):
            return lens.left, lens.top, lens.right, lens.bottom
        top = float(angles_of(camera.rays([camera.width / 2, 0]))[1])
        return -lens.field_of_view / 2, top, lens.field_of_view / 2, -top


def _fitting(camera: Camera, lens: Pinhole, size: tuple[int, int]) -> float:
    """The field of view at which a whole flat photo fits."""
    stretch = max(1.0, (size[0] / size[1]) / (camera.width / camera.height))
    return math.degrees(2 * math.atan(math.tan(math.radians(lens.field_of_view) / 2) * stretch))
