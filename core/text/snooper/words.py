"""Ties the words that Tesseract read to the letters that the detector saw, whose places are surer."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...camera import Floats
from ..lines import Quad, Word, bounds_of
from .merging import Candidate

# These lengths are in heights of the line.
RIM = 0.025  # round a word's ink: its blurred edge, and serifs that came apart from their letters
REACH = 0.8  # how far Tesseract may misplace a word's end
SLIVER = 0.6  # less of a region than this is only the edge of the next word
SPACED_OUT = 0.3  # letters this far apart look like words to Tesseract
# In a line that is spaced out, a true space is this many times the usual gap.
SPACE_RATIO = 1.5
# A gap's claim to be a space is its width, less this share of its distance from where Tesseract saw one.
DISTANCE_COST = 0.3


def place_words(words: tuple[Word, ...], line: Candidate) -> list[Word]:
    """The words that have letters under them, each with a quad that fits those letters."""
    if not len(line.letters):
        return list(words)
    height = line.quad[3, 1] - line.quad[0, 1]
    left, _, right, _ = line.letters.T
    gaps = left[1:] - right[:-1]
    usual_gap = np.median(gaps) if len(gaps) > 1 else 0.0
    placed: list[Word] = []
    for word, (start, end) in zip(words, pairwise(_borders(words, line.letters, height)), strict=True):
        # A region may be several words that blur has joined, so it is cut where the stretch ends.
        letters = line.letters.clip([start, -np.inf] * 2, [end, np.inf] * 2)
        letters = letters[letters[:, 2] - letters[:, 0] > np.minimum((right - left) / 2, SLIVER * height)]
        if not len(letters):
            continue
        word = replace(word, quad=_quad_around(letters, line.quad))
        gap = word.quad[0, 0] - placed[-1].quad[1, 0] if placed else np.inf
        if usual_gap > SPACED_OUT * height and gap < SPACE_RATIO * usual_gap:
            word = _joined(placed.pop(), word)
        placed.append(word)
    return placed


def _borders(words: tuple[Word, ...], letters: Floats, height: float) -> list[float]:
    """Where the first word begins, and each one ends: in a gap between letters, if a wide one is near."""
    spans = [bounds_of(word.quad)[::2] for word in words]
    before, after = np.maximum.accumulate(letters[:-1, 2]), letters[1:, 0]
    borders = [spans[0][0] - REACH * height]
    for (_, end), (start, _) in pairwise(spans):
        middles, seen = (before + after) / 2, (end + start) / 2
        distances = np.minimum(np.abs(middles - seen), np.abs(after - start))
        claims = np.where(middles > borders[-1], after - before - DISTANCE_COST * distances, -np.inf)
        in_gap = claims.max(initial=-np.inf) > 0
        borders.append(middles[claims.argmax()] if in_gap else max(seen, borders[-1]))
    return [*borders, spans[-1][1] + REACH * height]


def _joined(first: Word, second: Word) -> Word:
    confidence = np.average(
        [first.confidence, second.confidence], weights=[len(first.text), len(second.text)]
    )
    quad = np.array([first.quad[0], second.quad[1], second.quad[2], first.quad[3]])
    return Word(first.text + second.text, float(confidence), quad)


def _quad_around(letters: Floats, line: Quad) -> Quad:
    run, rise = line[1] - line[0]
    left, top, right, bottom = letters.T
    rises = rise / run * (left + right) / 2
    high, low = (top - rises).min(), (bottom - rises).max()
    rim = RIM * (low - high)
    x = np.array([left.min() - rim, right.max() + rim])[[0, 1, 1, 0]]
    return np.column_stack([x, rise / run * x + np.repeat([high - rim, low + rim], 2)])
