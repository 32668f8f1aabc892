"""Which regions may follow one another in a line, and the evidence that they do."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ...camera import Floats
from .regions import Indices, Regions

# The paper's three rules, in heights of the smaller of two letters. They are loose: an SVM decides.
MOST_HEIGHT_DIFFERENCE = 1.1
MOST_GAP = 2.0
MOST_OFFSET = 0.6
NEIGHBOURS = 5
# An "I" or a blurred "t" looks like clutter until it is seen beside a plain letter.
POSSIBLE_LETTER, LIKELY_LETTER = -1.1, -0.6


@dataclass(frozen=True)
class Pairs:
    first: Indices
    second: Indices
    traits: Floats


def neighbouring_pairs(regions: Regions, margins: Floats) -> Pairs:
    first, second = _nearest(regions.boxes, np.flatnonzero(margins > POSSIBLE_LETTER))
    (left, top, right, bottom), after = regions.boxes[first].T, regions.boxes[second].T
    heights = np.array([bottom - top, after[3] - after[1]])
    smaller = heights.min(axis=0)
    gap, rise, fall = np.array([after[0] - right, after[1] - top, after[3] - bottom]) / smaller
    obeys = (
        (after[0] > left)
        & (after[2] > right)
        & (gap < MOST_GAP)
        & (np.abs(rise - fall) < MOST_HEIGHT_DIFFERENCE)
        & (np.abs(rise + fall) / 2 < MOST_OFFSET)
        & (np.maximum(margins[first], margins[second]) > LIKELY_LETTER)
    )
    both = np.array([first[obeys], second[obeys]])
    contrast = regions.contrast[both]
    traits = [
        *np.sort(margins[both], axis=0),
        np.log(smaller[obeys]),
        gap[obeys],
        *np.sqrt(np.abs([rise[obeys], fall[obeys], (rise - fall)[obeys]])),
        *(
            np.sqrt(np.ptp(values, axis=0))
            for values in (
                regions.ink[both] / contrast.max(axis=0),
                (regions.ink[both] + contrast) / contrast.max(axis=0),
                np.log(regions.stroke[both]),
            )
        ),
    ]
    return Pairs(both[0], both[1], np.column_stack(traits))


def _nearest(boxes: Floats, among: Indices) -> tuple[Indices, Indices]:
    """Pairs each of some boxes with those that begin nearest to its end."""
    if len(among) < 2:
        return among, among
    left, top, right, bottom = boxes[among].T
    # Twice the middle, so that the next letter is nearer than those of the lines above and below.
    beginnings, endings = np.column_stack([left, top + bottom]), np.column_stack([right, top + bottom])
    _, nearest = KDTree(beginnings, balanced_tree=False).query(endings, min(NEIGHBOURS, len(among)))
    return np.repeat(among, nearest.shape[1]), among[nearest.ravel()]
