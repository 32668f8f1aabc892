"""Links neighbouring letters into lines."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ...camera import Floats
from ..lines import Quad
from .regions import Indices, Regions

# The paper's rules, in heights of the smaller of two letters.
MOST_HEIGHT_DIFFERENCE = 1.0
MOST_GAP = 1.1
MOST_OFFSET = 0.5
# Ours: the letters of a line share one paint and one pen.
MOST_INK_DIFFERENCE = 0.5  # of their contrast
MOST_STROKE_RATIO = 2.5
NEIGHBOURS = 4

# A line needs this much evidence: the sum of its letters' margins above the floor.
MARGIN_FLOOR, LEAST_EVIDENCE = -0.7, 1.0
# The paper drops lone regions. We keep those that are as wide as a word, or plainly a letter.
WORD_ASPECT, SURE_LETTER = 1.5, 0.8
_SLOPES = np.linspace(-0.4, 0.4, 81)[:, None]
# A tilt must earn itself, or "Ag" would be taken to run downhill. In heights of misfit for each unit of slope.
_TILT_COST = 2.0


@dataclass(frozen=True, eq=False)
class Group:
    quad: Quad
    letters: Floats  # their boxes, from left to right
    traits: Floats  # how sure, how alike and how well aligned they are


def group_letters(regions: Regions, margins: Floats) -> list[Group]:
    likely = np.flatnonzero(margins > MARGIN_FLOOR)
    if not len(likely):
        return []
    likely = likely[np.argsort(regions.boxes[likely, 0], kind="stable")]
    letters, margins = regions[likely], margins[likely]
    first, second = _links(letters)
    _, lines = connected_components(coo_array((np.ones(len(first)), (first, second)), (len(likely),) * 2))

    width, height = (letters.boxes[:, 2:] - letters.boxes[:, :2]).T
    counts = np.bincount(lines)
    can_stand_alone = (width >= WORD_ASPECT * height) | (margins > SURE_LETTER)
    plausible = (counts > 1) | (np.bincount(lines, can_stand_alone) > 0)
    plausible &= np.bincount(lines, margins - MARGIN_FLOOR) >= LEAST_EVIDENCE
    order, ends = np.argsort(lines, kind="stable"), np.cumsum(counts)
    members = (order[ends[line] - counts[line] : ends[line]] for line in np.flatnonzero(plausible))
    return [_group(letters[chosen], margins[chosen]) for chosen in members]


def _links(letters: Regions) -> tuple[Indices, Indices]:
    """Pairs of letters that may follow one another."""
    left, top, right, bottom = letters.boxes.T
    middle, height = (top + bottom) / 2, bottom - top
    # Stretched, so that the next letter is nearer than those of the lines above and below.
    beginnings, endings = np.column_stack([left, 2 * middle]), np.column_stack([right, 2 * middle])
    nearest = KDTree(beginnings).query(endings, min(NEIGHBOURS + 1, len(letters)))[1]
    first, second = np.repeat(np.arange(len(letters)), nearest.size // len(letters)), nearest.ravel()

    def difference(values: Floats) -> Floats:
        return np.abs(values[first] - values[second])

    smaller = np.minimum(height[first], height[second])
    gap = left[second] - right[first]
    linked = (
        (left[second] > left[first])
        & (right[second] > right[first])
        & (gap < MOST_GAP * smaller)
        & (difference(height) < MOST_HEIGHT_DIFFERENCE * smaller)
        & (difference(middle) < MOST_OFFSET * smaller)
        & (difference(letters.ink) < MOST_INK_DIFFERENCE * np.maximum(*letters.contrast[[first, second],]))
        & (difference(np.log(letters.stroke)) < np.log(MOST_STROKE_RATIO))
    )
    return first[linked], second[linked]


def _group(letters: Regions, margins: Floats) -> Group:
    left, top, right, bottom = letters.boxes.T
    widths, heights = right - left, bottom - top
    quad, misfit = fit_quad(letters.boxes)
    height = quad[3, 1] - quad[0, 1]
    length = quad[1, 0] - quad[0, 0]
    alike = (letters.shapes[1:] == letters.shapes[:-1]).mean() if len(letters) > 1 else 0.6
    traits = [
        np.log(len(letters)),
        np.log(length / height),
        np.log(height),
        margins @ widths / widths.sum(),
        margins.max(),
        margins.min(),
        misfit,
        abs(quad[1, 1] - quad[0, 1]) / length,
        heights.mean() / height,
        widths.sum() / length,
        alike,  # railings and windows repeat one shape
        np.log(letters.contrast.mean()),
        letters.ink.std() / letters.contrast.mean(),
        np.log(letters.stroke).std(),
    ]
    return Group(quad, letters.boxes, np.array(traits))


def fit_quad(boxes: Floats) -> tuple[Quad, float]:
    """The upright-sided band around boxes along which most tops and bottoms lie, and their misfit in heights."""
    left, top, right, bottom = boxes.T
    rises = _SLOPES * (left + right) / 2
    edges = np.stack([top - rises, bottom - rises])
    typical = np.sort(edges, axis=2)[:, :, len(boxes) // 2, None]
    misfits = np.abs(edges - typical).sum(axis=(0, 2)) / (bottom - top).mean()
    best = np.argmin(misfits + _TILT_COST * np.abs(_SLOPES[:, 0]))
    x = np.array([left.min(), right.max(), right.max(), left.min()])
    y = _SLOPES[best] * x + np.repeat([edges[0, best].min(), edges[1, best].max()], 2)
    return np.column_stack([x, y]), float(misfits[best]) / len(boxes)
