"""Finds the lines of text in a scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from ...camera import Camera, Floats
from ...pixels.picture import Pixels
from ...resources import MODELS
from ..explain import Explainer
from ..heatmap import Blob, blobs
from ..lines import Quad, quad_of, size_of
from ..network import Network
from ..scene import Scene
from ..seam import join_across_seam
from .maps import GLANCE_MODEL, GLANCE_STRIDE, STUDY_MODEL, STUDY_STRIDE, Maps, quad_round
from .pyramid import pyramid

# Heights in a sheet's pixels. The ranges of neighbouring sheets overlap.
LOWEST_IN_FINEST, LOWEST, HIGHEST = 6.5, 8.0, 48.0
CORE_HEAT = 0.3
# Of the smaller of two finds: if they share more, they are the same text.
MOST_OVERLAP = 0.4
LIKE_HEIGHTS, DOUBT = 1.9, 0.1
# A network's memory grows with its input, so that goes in tiles, each with some context round it.
TILE, CONTEXT = 1536, 32


class Find(NamedTuple):
    quad: Quad  # tight round the ink
    score: float  # 0…1


@dataclass(frozen=True)
class Effort:
    zoom: float
    # A patch is studied if the glance's heat reaches `alarm`, and as far out as it stays over `trail`.
    alarm: float
    trail: float
    least_score: float


USUAL = Effort(zoom=1.0, alarm=0.6, trail=0.3, least_score=0.55)
THOROUGH = Effort(zoom=1.4, alarm=0.25, trail=0.12, least_score=0.45)


class Scout:
    def __init__(self, thorough: bool = False) -> None:
        self._effort = THOROUGH if thorough else USUAL
        self._glance, self._study = Network(MODELS / GLANCE_MODEL), Network(MODELS / STUDY_MODEL)

    def find(self, scene: Scene, explainer: Explainer | None = None) -> list[Find]:
        """Each line once, in the scene's pixels, the surest first."""
        finds: list[Find] = []
        for level, sheet in enumerate(pyramid(scene, self._effort.zoom)):
            heat = _answers(self._glance, sheet.pixels, GLANCE_STRIDE)[0]
            patches = [
                patch
                for patch in blobs(heat, self._effort.trail)
                if heat[patch.rows, patch.columns].max() >= self._effort.alarm
            ]
            regions = _regions_round(patches, heat.shape)
            lines = [
                line
                for region in regions
                for line in self._lines_in(sheet.pixels, region)
                if (LOWEST if level else LOWEST_IN_FINEST) <= size_of(line.quad)[1] <= HIGHEST
            ]
            finds += [Find(sheet.to_scene(quad), score) for quad, score in lines]
            if explainer:
                studied = [quad_of(*region.bounds) for region in regions]
                explainer.show(f"scout-size-{level + 1}", sheet.pixels, [quad for quad, _ in lines], studied)
        return sorted(_joined(without_repeats(finds), scene.camera), key=lambda find: -find.score)

    def _lines_in(self, pixels: Pixels, region: "_Region") -> Iterator[Find]:
        left, top, right, bottom = region.bounds
        maps = Maps(*_answers(self._study, pixels[top:bottom, left:right], STUDY_STRIDE))
        cells = GLANCE_STRIDE // STUDY_STRIDE
        for blob in blobs(maps.heat, CORE_HEAT, self._effort.least_score):
            # A neighbour's line may reach into this region's corner. Its own region has it whole.
            if region.mask[blob.rows // cells, blob.columns // cells].mean() > 0.5:
                yield Find(quad_round(blob, maps) + np.array([left, top]), blob.score)


class _Region(NamedTuple):
    bounds: tuple[int, int, int, int]  # in the sheet's pixels
    mask: Pixels  # which of the glance's cells within them are its own


def _regions_round(patches: list[Blob], shape: tuple[int, ...]) -> list[_Region]:
    """The patches with a cell of context each way, those that then touch being joined."""
    wanted = np.zeros(shape, np.uint8)
    for patch in patches:
        wanted[patch.rows, patch.columns] = 1
    _, owners, boxes, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(wanted, np.ones((3, 3))), connectivity=4
    )
    regions = []
    for owner, (left, top, width, height, _) in enumerate(boxes.tolist()[1:], start=1):
        mask = owners[top : top + height, left : left + width] == owner
        left, top, right, bottom = (GLANCE_STRIDE * cell for cell in (left, top, left + width, top + height))
        regions.append(_Region((left, top, right, bottom), mask))
    return regions


def _answers(network: Network, pixels: Pixels, stride: int) -> Floats:
    """A network's maps (channels, rows, columns) of an image of any size."""
    height, width = pixels.shape

    def tile(top: int, left: int) -> Floats:
        above, before = min(top, CONTEXT), min(left, CONTEXT)
        part = pixels[top - above : top + TILE + CONTEXT, left - before : left + TILE + CONTEXT]
        below, after = (-side % GLANCE_STRIDE for side in part.shape)
        maps = network(cv2.copyMakeBorder(part, 0, below, 0, after, cv2.BORDER_REPLICATE)[None, None])[0]
        rows, columns = (-(-min(TILE, side) // stride) for side in (height - top, width - left))
        return maps[:, above // stride :, before // stride :][:, :rows, :columns]

    return np.block([[tile(top, left) for left in range(0, width, TILE)] for top in range(0, height, TILE)])


def without_repeats(finds: list[Find]) -> list[Find]:
    """Of finds that overlap, keep the surest, though a whole line beats a slightly surer piece of it."""
    if not finds:
        return []
    finds = sorted(finds, key=lambda find: -find.score * size_of(find.quad)[0] ** 0.4)
    shapes = shapely.convex_hull(shapely.multipoints(np.array([find.quad for find in finds])))
    pairs = shapely.STRtree(shapes).query(shapes)
    better, worse = pairs[:, pairs[0] < pairs[1]]
    areas = shapely.area(shapes)
    shared = shapely.area(shapely.intersection(shapes[better], shapes[worse]))
    heights = np.log([size_of(find.quad)[1] for find in finds])
    alike = abs(heights[better] - heights[worse]) < np.log(LIKE_HEIGHTS)
    scores = np.array([find.score for find in finds])
    # A row of windows may pass for a huge line, and must not hide the sure little signs inside it.
    is_detail = (heights[worse] < heights[better]) & (scores[worse] < scores[better] - DOUBT)
    same = (shared > MOST_OVERLAP * np.minimum(areas[better], areas[worse])) & (alike | is_detail)
    dropped: set[int] = set()
    for first, second in sorted(zip(better[same], worse[same], strict=True)):
        if first not in dropped:
            dropped.add(second)
    return [find for index, find in enumerate(finds) if index not in dropped]


def _joined(finds: list[Find], camera: Camera) -> list[Find]:
    """Join the seam. A line that was joined takes the score of the piece that it starts with."""
    starts = np.array([find.quad[0] for find in finds])
    scores = {id(find.quad): find.score for find in finds}

    def score_of(quad: Quad) -> float:
        if id(quad) in scores:
            return scores[id(quad)]
        return finds[np.linalg.norm((starts - quad[0] + 1) % camera.width, axis=1).argmin()].score

    return [Find(quad, score_of(quad)) for quad in join_across_seam([find.quad for find in finds], camera)]
