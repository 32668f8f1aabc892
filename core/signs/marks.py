"""A mark is one physical word: a track's spelling, its place, and how well that is known."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ..camera import Floats
from .grouping import Indices, Mask, mean_of, numbered, variance_of
from .intersection import Misses, Rays, intersect, normals_of, radius_95
from .settings import PlacingSettings
from .sightings import DRIVE_GAP, Sightings, Texts
from .spelling import FRAGMENT_LIKENESS, likeness_of, vote
from .tracks import find_tracks

# Rays count as parallel if their deviation is under this many heading errors.
LEAST_PARALLAX = 1.4
# A place says no more than a direction once its error is this many times its distance.
MOST_ERROR = 1.5
LEAST_SPREAD_FOR_FACING = np.radians(8)
# Two drives past a sign disagree by more than two captures of one drive: so many position errors.
DRIFT = 2.0
# Two marks are twins within so many deviations, of their places, heights (metres) and sizes (a fraction).
TWIN_MISS, TWIN_HEIGHT_ERROR, TWIN_SIZE_ERROR = 3.0, 0.7, 0.35
TWINS_TRIED = 6


@dataclass(frozen=True, eq=False)
class Marks:
    of: Indices  # each sighting's mark
    text: Texts
    term: Texts
    count: Indices
    spots: Floats  # (4, n)
    error: Floats  # a 95% radius
    is_placed: Mask
    normals: Floats  # (2, n); zero where unknown


def find_marks(sightings: Sightings, settings: PlacingSettings) -> Marks:
    rays = Rays.of(sightings, settings)
    marks = _measure(sightings, rays, *find_tracks(sightings, rays), settings)
    elder = _find_twins(sightings, marks, settings)
    return _measure(sightings, rays, numbered(elder)[marks.of], marks.spots[:, np.unique(elder)], settings)


def _measure(
    sightings: Sightings, rays: Rays, mark: Indices, spots: Floats, settings: PlacingSettings
) -> Marks:
    order, count = np.argsort(mark, kind="stable"), np.bincount(mark)
    spots, covariance = intersect(rays.take(order), mark[order], spots)
    misses = Misses(rays, spots[:, mark])
    # Rays that agree better than the settings say may share one error, so the radius only ever grows.
    scatter = (np.bincount(mark, misses.misses[0] ** 2) + 4) / (count + 2.5)
    error = radius_95(covariance) * np.sqrt(scatter.clip(1))
    spread = np.sqrt(variance_of(mark, rays.east, rays.north))
    is_placed = spread > LEAST_PARALLAX * np.radians(settings.heading_error)
    is_placed &= error < MOST_ERROR * mean_of(mark, misses.distance)
    normals = normals_of(rays, mark, misses.distance) * (spread > LEAST_SPREAD_FOR_FACING)
    winner = vote(sightings, mark)
    return Marks(
        mark, sightings.text[winner], sightings.term[winner], count, spots, error, is_placed, normals
    )


def _find_twins(sightings: Sightings, marks: Marks, settings: PlacingSettings) -> Indices:
    """For each mark, the one to merge it into: alike, close by, and never seen beside it."""
    elder = np.arange(len(marks.count))
    placed = np.flatnonzero(marks.is_placed)
    if len(placed) < 2:
        return elder
    x, y, height, size = marks.spots
    # The first letter keeps a crowded shop front's other words from filling the list of neighbours.
    initial = np.array([ord(term[:1] or " ") for term in marks.term[placed]])
    places = np.column_stack([x[placed], y[placed], 5.0 * numbered(initial)])
    near = KDTree(places).query(places, min(TWINS_TRIED, len(placed)))[1]
    first, second = np.repeat(placed, near.shape[1]), placed[near.ravel()]
    moment = mean_of(marks.of, sightings.capture)
    drift = DRIFT * settings.position_error * (np.abs(moment[first] - moment[second]) >= DRIVE_GAP)
    deviation = np.hypot(np.hypot(marks.error[first], marks.error[second]) / 2.2, drift)
    miss = np.linalg.norm(
        [
            (x[first] - x[second]) / deviation,
            (y[first] - y[second]) / deviation,
            (height[first] - height[second]) / TWIN_HEIGHT_ERROR,
            np.log(size[first] / size[second]) / TWIN_SIZE_ERROR,
        ],
        axis=0,
    )
    chosen = np.flatnonzero((first != second) & (miss < TWIN_MISS))
    chosen = chosen[likeness_of(marks.term[first[chosen]], marks.term[second[chosen]]) >= FRAGMENT_LIKENESS]
    chosen = chosen[np.argsort(miss[chosen])]

    involved = np.isin(marks.of, np.r_[first[chosen], second[chosen]])
    captures: dict[int, set[int]] = {}
    for mark, capture in zip(marks.of[involved].tolist(), sightings.capture[involved].tolist(), strict=True):
        captures.setdefault(mark, set()).add(capture)
    families = {mark: [mark] for mark in captures}
    for pair in zip(first[chosen], second[chosen], strict=True):
        minor, major = sorted(elder[list(pair)].tolist(), key=lambda mark: len(captures[mark]))
        if captures[major].isdisjoint(captures[minor]):
            captures[major] |= captures[minor]
            families[major] += families[minor]
            elder[families[minor]] = major
    return elder
