"""Making one line of the two pieces that a detector finds on either side of a panorama's seam."""

import numpy as np

from ..camera import Camera
from .lines import Quad, bounds_of


def join_across_seam(quads: list[Quad], camera: Camera) -> list[Quad]:
    """Merge each quad that runs past the width with its repeat at the left edge."""
    if not camera.wraps:
        return quads
    turn = np.array([camera.width, 0])
    joined = [quad for quad in quads if quad[:, 0].max() <= camera.width]
    for quad in (quad for quad in quads if quad[:, 0].max() > camera.width):
        repeats = [_same_line(quad, other + turn) for other in joined]
        pieces = [quad] + [other + turn for other, repeat in zip(joined, repeats, strict=True) if repeat]
        joined = [other for other, repeat in zip(joined, repeats, strict=True) if not repeat]
        first = min(pieces, key=lambda piece: piece[:, 0].min())
        last = max(pieces, key=lambda piece: piece[:, 0].max())
        whole = np.array([first[0], last[1], last[2], first[3]])
        joined.append(whole - turn if whole[:, 0].min() >= camera.width else whole)
    return joined


def _same_line(first: Quad, second: Quad) -> bool:
    left, top, right, bottom = np.transpose([bounds_of(first), bounds_of(second)])
    return bool(right.min() > left.max() and bottom.min() - top.max() > (bottom - top).max() / 2)
