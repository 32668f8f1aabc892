"""Joins marks into signs: the words of a line, and lines stacked on one board."""

from collections import defaultdict

import numpy as np
from scipy.spatial import KDTree

from ..camera import rays_at, signed
from .grouping import Indices, best_of, components, mean_of, numbered, starts_of
from .marks import Marks
from .sightings import Sightings

NEIGHBOURS_TRIED = 5
# Between stacked lines, in heights of the smaller; and how many times taller one may be.
WIDEST_GAP, MOST_TALLER = 1.0, 3.0
LEAST_OVERLAP = 0.3  # of the narrower word
LONGEST_LINK = 4.0  # metres between neighbouring words, beyond their errors
SHORTEST_NAME = 4


def find_boards(sightings: Sightings, marks: Marks) -> Indices:
    """Each mark's sign."""
    first, second = _links(sightings, marks)
    placed = np.flatnonzero(marks.is_placed)
    parent = list(range(len(marks.count)))
    # The placed marks of each board, by term.
    names = {mark: {marks.term[mark]: mark} for mark in placed.tolist()}
    order = np.argsort(marks.of, kind="stable")
    starts, captures = starts_of(marks.of[order]), sightings.capture[order]

    def root(mark: int) -> int:
        while parent[mark] != mark:
            parent[mark] = parent[parent[mark]]
            mark = parent[mark]
        return mark

    def repeat_a_name(one: dict[str, int], other: dict[str, int]) -> bool:
        pairs = ((one[term], other[term]) for term in one.keys() & other.keys() if len(term) >= SHORTEST_NAME)
        views = ([captures[starts[mark] :][: marks.count[mark]] for mark in pair] for pair in pairs)
        return any(not set(these).isdisjoint(those) for these, those in views)

    is_firm = marks.is_placed[first] & marks.is_placed[second]
    for one, other, firm in zip(first.tolist(), second.tolist(), is_firm.tolist(), strict=True):
        one, other = root(one), root(other)
        if one == other:
            continue
        if one in names and other in names:
            # A word that was seen once must not bridge two signs.
            if not firm or repeat_a_name(names[one], names[other]):
                continue
            names[one] |= names.pop(other)
        elif other in names:
            one, other = other, one
        parent[other] = one
    return components(len(parent), np.arange(len(parent)), np.array(parent))


def word_boards(sightings: Sightings, marks: Marks, sign: Indices) -> tuple[list[str], Indices]:
    """Each sign's text, and a sighting in its best line. `sign` is that of each sighting.

    The text is the fullest reading of each of its lines, top first, with every word spelled as voted.
    """
    run = numbered(sign, sightings.line)
    letters = np.array([len(term) + 0.1 for term in marks.term])[marks.of]
    is_typical = sightings.term == marks.term[marks.of]
    # Whatever was read only once counts for little beside what was read often.
    merit = np.bincount(
        run, letters * marks.count[marks.of] * (1 + 0.02 * is_typical + 0.01 * sightings.clarity)
    )
    order = np.argsort(run, kind="stable")
    starts = starts_of(run[order])
    example = order[starts]
    best = example[best_of(sign[example], merit)]
    rise = np.tan(np.radians(sightings.elevation)) * np.hypot(
        *(marks.spots[:2, marks.of] - [sightings.x, sightings.y])
    )
    level = np.where(marks.is_placed[marks.of], marks.spots[2, marks.of], rise)
    level, elevation = mean_of(run, level), mean_of(run, sightings.elevation)
    in_best_view = sightings.capture[example] == sightings.capture[best][sign[example]]
    is_confirmed = np.bincount(run, marks.count[marks.of] > 1) > 0

    rows: dict[int, list[int]] = defaultdict(list)
    used: set[int] = set()
    bounds, marks_in_order, sign_of = (
        [*starts.tolist(), len(order)],
        marks.of[order].tolist(),
        sign[example].tolist(),
    )
    candidates = np.flatnonzero(in_best_view | is_confirmed)
    for each in candidates[np.lexsort([-merit[candidates], ~is_confirmed[candidates]])].tolist():
        words = marks_in_order[bounds[each] : bounds[each + 1]]
        if used.isdisjoint(words):
            used.update(words)
            rows[sign_of[each]].append(each)

    texts = []
    for number in range(len(best)):
        lines = rows[number]
        if len(lines) > 1:
            # Within one image the order is certain.
            heights = elevation if in_best_view[lines].all() else level
            lines.sort(key=lambda each: -heights[each])
        texts.append(
            " ".join(
                marks.text[mark] for each in lines for mark in marks_in_order[bounds[each] : bounds[each + 1]]
            )
        )
    return texts, best


def _links(sightings: Sightings, marks: Marks) -> tuple[Indices, Indices]:
    """Pairs of marks that touch in most of the images that show both, the surest first."""
    before = np.flatnonzero(np.diff(sightings.line) == 0)
    above, below = _stacked(sightings)
    first, second = np.sort(marks.of[[np.r_[before, above], np.r_[before + 1, below]]], axis=0)
    _, example, touching = np.unique(numbered(first, second), return_index=True, return_counts=True)
    first, second = first[example], second[example]
    share = touching / sightings.captures_in_common(marks.of, first, second)
    is_firm = marks.is_placed[first] & marks.is_placed[second]
    apart = np.hypot(*(marks.spots[:2, first] - marks.spots[:2, second]))
    is_near = apart < LONGEST_LINK + np.hypot(marks.error[first], marks.error[second])
    chosen = np.flatnonzero((share >= 0.5) & (is_near | ~is_firm))
    chosen = chosen[np.lexsort([example[chosen], -touching[chosen], ~is_firm[chosen]])]
    return first[chosen], second[chosen]


def _stacked(sightings: Sightings) -> tuple[Indices, Indices]:
    """Pairs of words, the first just above the second in one image."""
    places = rays_at(sightings.azimuth, sightings.elevation)
    places[:, 2] += 10 * sightings.capture
    near = KDTree(places, balanced_tree=False).query(places, NEIGHBOURS_TRIED, distance_upper_bound=0.4)[1]
    above, column = np.nonzero(near < len(sightings))
    below = near[above, column]
    drop = sightings.elevation[above] - sightings.elevation[below]
    chosen = (drop > 0) & (sightings.line[above] != sightings.line[below])
    above, below, drop = above[chosen], below[chosen], drop[chosen]
    smaller, taller = np.sort([sightings.height[above], sightings.height[below]], axis=0)
    aside = np.abs(signed(sightings.azimuth[above] - sightings.azimuth[below]))
    aside *= np.cos(np.radians(sightings.elevation[above]))
    is_stacked = (drop > smaller / 2) & (drop - (smaller + taller) / 2 < WIDEST_GAP * smaller)
    narrower, wider = np.sort([sightings.width[above], sightings.width[below]], axis=0)
    is_stacked &= (taller < MOST_TALLER * smaller) & (
        (narrower + wider) / 2 - aside > LEAST_OVERLAP * narrower
    )
    return above[is_stacked], below[is_stacked]
