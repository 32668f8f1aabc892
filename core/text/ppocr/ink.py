"""Tight quads for a line's words. The reader says roughly where each lies, and the ink says exactly."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from ...camera import Floats
from ...pixels.picture import Pixels
from ..heatmap import grown
from ..lines import Line, Quad, Word, quad_of
from ..scene import Scene
from .spelling import Spelling

# In pixels of the cut.
HEIGHT, MARGIN = 36, 16
SPECK_AREA = 6
USUAL_PITCH = 0.75 * HEIGHT
# In pitches, the steps from letter to letter: how far a word reaches past the reader's places for its end
# letters, and how far off those places may be.
REACH, SLACK = 0.5, 0.35
# Ink that is lower than this share of the line is only the holes in the letters.
LEAST_HEIGHT = 0.6
SHORT_LETTERS = frozenset("acemnorsuvwxz")
# A threshold cuts off the letters' soft edges, which are this wide in the scene's pixels.
RIM = 1.2


class _Span(NamedTuple):
    """Where the reader puts a word, in the cut's columns."""

    first: float
    last: float
    pitch: float
    room: tuple[float, float]  # up to the middles of the gaps on either side


def place_words(scene: Scene, quad: Quad, spellings: list[Spelling]) -> Line:
    cut = scene.cut(quad, HEIGHT, (MARGIN / HEIGHT, MARGIN / HEIGHT))
    width = cut.pixels.shape[1]
    places = np.array([(word.first, word.last) for word in spellings])
    ends = (MARGIN + max(1, width - 2 * MARGIN) * places).clip(0, width - 1)
    rooms = pairwise([0, *(ends[:-1, 1] + ends[1:, 0]) / 2, width])
    steps = sum(len(word.letters) - 1 for word in spellings)
    pitch = max(1, (ends[:, 1] - ends[:, 0]).sum() / steps) if steps else USUAL_PITCH
    limits = np.inf if scene.camera.wraps else scene.camera.width, scene.camera.height
    words = []
    for spelling, (first, last), room in zip(spellings, ends, rooms, strict=True):
        least_height = LEAST_HEIGHT * HEIGHT * (0.5 if SHORT_LETTERS.issuperset(spelling.text) else 1)
        box = _word_box(cut.pixels, _Span(first, last, pitch, room), least_height)
        words.append(
            Word(spelling.text, spelling.confidence, grown(cut.to_scene(box), RIM, RIM).clip(0, limits))
        )
    return Line(quad, tuple(words))


def _word_box(pixels: Pixels, span: _Span, least_height: float) -> Quad:
    """The bounds of a word's letters, be they light or dark. Where they aren't clear, the reader's guess."""
    reach, slack = REACH * span.pitch, SLACK * span.pitch
    left, right = max(0, span.first - reach), span.last + reach
    threshold, _ = cv2.threshold(pixels[MARGIN:-MARGIN, int(left) : int(right) + 1], 0, 1, cv2.THRESH_OTSU)
    light, dark = (_letters(ink, span) for ink in (pixels > threshold, pixels <= threshold))
    letters = max(light, dark, key=lambda boxes: (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum())
    tall = letters[letters[:, 3] - letters[:, 1] > 0.3 * HEIGHT]  # Dots and accents count only upwards.
    if len(tall):
        start, top, end, bottom = tall[:, 0].min(), letters[:, 1].min(), tall[:, 2].max(), tall[:, 3].max()
        if bottom - top >= least_height and end - start >= (span.last - span.first) / 2:
            # An end letter that ran into the background leaves the ink short.
            return quad_of(
                start if start < span.first + slack else left,
                top,
                end if end > span.last - slack else right,
                bottom,
            )
    return quad_of(left, MARGIN, right, MARGIN + HEIGHT)


def _letters(ink: Pixels, span: _Span) -> Floats:
    """The bounds (n, 4) of the patches of ink that stand free, mostly on the line, and within the word."""
    statistics = cv2.connectedComponentsWithStats(ink.view(np.uint8), connectivity=4)[2]
    x, y, width, height, area = statistics[1:].T
    slack, middle = SLACK * span.pitch, x + width / 2
    free = (x > 0) & (y > 0) & (x + width < ink.shape[1]) & (y + height < ink.shape[0])
    on_line = np.minimum(y + height, MARGIN + HEIGHT + 3) - np.maximum(y, MARGIN - 3) > height / 2
    in_word = (x + width > span.first - slack) & (x < span.last + slack)
    in_room = (middle > span.room[0]) & (middle < span.room[1])
    board = (width > 1.5 * HEIGHT) & (height > 1.25 * HEIGHT) & (area > width * height / 2)
    letters = free & on_line & in_word & in_room & ~board & (area >= SPECK_AREA)
    return np.column_stack([x, y, x + width, y + height])[letters]
