"""Runs a network over an image of any size, in bounded memory."""

import cv2
import numpy as np

from ...camera import Floats
from ...pixels.picture import Pixels
from ..network import Network
from .maps import GLANCE_STRIDE

# Both are whole cells of every network, so that the tiles' maps fit together.
TILE, CONTEXT = 1536, 32


def answers(network: Network, pixels: Pixels, stride: int) -> Floats:
    """The network's maps (channels, rows, columns), with a cell for each `stride` pixels begun."""
    height, width = pixels.shape

    def tile(top: int, left: int) -> Floats:
        above, before = min(top, CONTEXT), min(left, CONTEXT)
        part = pixels[top - above : top + TILE + CONTEXT, left - before : left + TILE + CONTEXT]
        below, after = (-side % GLANCE_STRIDE for side in part.shape)
        maps = network(cv2.copyMakeBorder(part, 0, below, 0, after, cv2.BORDER_REPLICATE)[None, None])[0]
        rows, columns = (-(-min(TILE, side) // stride) for side in (height - top, width - left))
        return maps[:, above // stride :, before // stride :][:, :rows, :columns]

    strips = [
        np.concatenate([tile(top, left) for left in range(0, width, TILE)], axis=2)
        for top in range(0, height, TILE)
    ]
    return np.concatenate(strips, axis=1)
