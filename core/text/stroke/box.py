"""Upright rectangles of whole pixels."""

from typing import NamedTuple

from ...pixels.picture import Pixels


class Box(NamedTuple):
    """The right and bottom edges lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[self.top : self.bottom, self.left : self.right]

    def within(self, pixels: Pixels) -> "Box":
        rows, columns = pixels.shape[:2]
        return Box(max(self.left, 0), max(self.top, 0), min(self.right, columns), min(self.bottom, rows))

    def moved(self, across: int, down: int) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def scaled(self, across: int, down: int) -> "Box":
        return Box(self.left * across, self.top * down, self.right * across, self.bottom * down)

    def grown(self, across: int, down: int) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def overlap(self, other: "Box") -> int:
        """The area that the two share."""
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(across, 0) * max(down, 0)
