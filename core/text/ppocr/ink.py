"""Tight quads for a line's words. The reader says roughly where each lies, and the ink says exactly."""

from itertools import pairwise

import cv2
import numpy as np

from ...camera import Floats
from ...pixels.picture import Pixels
from ..heatmap import grown
from ..lines import Line, Quad, Word, quad_of, size_of
from ..scene import Scene
from .spelling import Spelling

# In pixels of the cut.
HEIGHT, MARGIN = 36, 16
SPECK_AREA = 6
# A word reaches this many pitches, the steps from letter to letter, past the middles of its end letters.
REACH = 0.6
USUAL_PITCH = 0.75 * HEIGHT
# A threshold cuts off the letters' soft edges, which are this wide: scene pixels, plus a share of the height.
RIM_PIXELS, RIM_SHARE = 0.8, 0.015


def place_words(scene: Scene, quad: Quad, spellings: list[Spelling]) -> Line:
    cut = scene.cut(quad, HEIGHT, (MARGIN / HEIGHT, MARGIN / HEIGHT))
    width = cut.pixels.shape[1]
    spans = MARGIN + (width - 2 * MARGIN) * np.array([(word.first, word.last) for word in spellings])
    spans = spans.clip(1, width - 2)
    steps = sum(len(word.letters) - 1 for word in spellings)
    reach = REACH * (np.ptp(spans, axis=1).sum() / steps if steps else USUAL_PITCH)
    fences = [0, *((before[1] + after[0]) / 2 for before, after in pairwise(spans)), width]
    rim = RIM_PIXELS + RIM_SHARE * size_of(quad)[1]
    limits = np.inf if scene.camera.wraps else scene.camera.width, scene.camera.height
    words = []
    for spelling, (first, last), (start, end) in zip(spellings, spans, pairwise(fences), strict=True):
        box = _word_box(cut.pixels, min(first - 1, max(start, first - reach)), min(end, last + reach))
        outline = grown(cut.to_scene(quad_of(*box)), rim, rim).clip(0, limits)
        words.append(Word(spelling.text, spelling.confidence, outline))
    return Line(quad, tuple(words))


def _word_box(pixels: Pixels, left: float, right: float) -> tuple[float, float, float, float]:
    """The bounds of the letters that lie roughly between two columns, be they light or dark."""
    threshold, _ = cv2.threshold(pixels[MARGIN:-MARGIN, int(left) : int(right) + 1], 0, 1, cv2.THRESH_OTSU)
    light, dark = (_letters(ink, left, right) for ink in (pixels > threshold, pixels <= threshold))
    letters = max(light, dark, key=lambda boxes: (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum())
    tall = letters[letters[:, 3] - letters[:, 1] > 0.3 * HEIGHT]  # Dots and accents count only upwards.
    if not len(tall):
        return left, MARGIN, right, MARGIN + HEIGHT
    start, top, end, bottom = tall[:, 0].min(), letters[:, 1].min(), tall[:, 2].max(), tall[:, 3].max()
    if end - start < (right - left) / 2 - HEIGHT:  # Most letters ran into the background.
        return left, MARGIN, right, MARGIN + HEIGHT
    return (
        start if start < left + HEIGHT / 2 else left,
        top,
        end if end > right - HEIGHT / 2 else right,
        bottom,
    )


def _letters(ink: Pixels, left: float, right: float) -> Floats:
    """The bounds (n, 4) of the patches of ink that stand free, and mostly on the line."""
    statistics = cv2.connectedComponentsWithStats(ink.view(np.uint8), connectivity=4)[2]
    x, y, width, height, area = statistics[1:].T
    free = (x > 0) & (y > 0) & (x + width < ink.shape[1]) & (y + height < ink.shape[0])
    on_line = np.minimum(y + height, MARGIN + HEIGHT + 3) - np.maximum(y, MARGIN - 3) > height / 2
    in_word = (x + width / 2 > left - 3) & (x + width / 2 < right + 3)
    board = (width > 1.5 * HEIGHT) & (height > 1.25 * HEIGHT) & (area > width * height / 2)
    letters = free & on_line & in_word & ~board & (area >= SPECK_AREA)
    return np.column_stack([x, y, x + width, y + height])[letters]
