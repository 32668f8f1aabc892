"""Makes one line of the hypotheses that several levels give for it."""

from dataclasses import dataclass, replace

import numpy as np

from ...camera import Floats
from ..lines import Quad
from .grouping import fit_quad
from .hypotheses import Hypothesis

# Length counts beside the margin, or a clean fragment would beat the line that it is part of.
LENGTH_BONUS = 0.5
# Two pieces are of one line if their bands share this much of the taller one's height.
SAME_BAND = 0.6
# Otherwise the lesser goes, if the other covers this much of it.
MOST_COVERED = 0.4
# The gap that parts two pieces of a line, in heights.
MOST_GAP = 0.0
LEAST_EXTENSION = -9


@dataclass(frozen=True, eq=False)
class Candidate:
    """A line to be read."""

    quad: Quad
    letters: Floats
    bright: bool
    margin: float
    votes: int = 1


def merge_levels(hypotheses: list[Hypothesis], margins: Floats) -> list[Candidate]:
    """The lines, best first."""
    lengths = np.array([each.quad[1, 0] - each.quad[0, 0] for each in hypotheses])
    lines: list[Candidate] = []
    quads = np.empty((len(hypotheses), 4, 2))
    for index in np.argsort(-margins - LENGTH_BONUS * np.log(lengths)):
        new = hypotheses[index]
        line = Candidate(new.quad, new.letters, new.bright, float(margins[index]))
        along, across, heights = _overlaps(line.quad, quads[: len(lines)])
        height = line.quad[3, 1] - line.quad[0, 1]
        in_line = (along > -MOST_GAP * height) & (across > SAME_BAND * np.maximum(heights, height))
        pieces = [each for each in np.flatnonzero(in_line) if lines[each].bright == line.bright]
        if pieces:
            for piece in reversed(pieces):
                line = _extended(lines.pop(piece), line)
            lines.insert(pieces[0], line)
            quads[pieces[0] : len(lines)] = [each.quad for each in lines[pieces[0] :]]
        elif along.clip(0) @ across.clip(0) < MOST_COVERED * lengths[index] * height:
            quads[len(lines)] = line.quad
            lines.append(line)
    return lines


def _overlaps(quad: Quad, others: Floats) -> tuple[Floats, Floats, Floats]:
    """How far a quad overlaps each other one along and across the text, and their heights."""
    left, right = np.maximum(quad[0, 0], others[:, 0, 0]), np.minimum(quad[1, 0], others[:, 1, 0])
    (top, bottom), (tops, bottoms) = (band_at(each, (left + right) / 2) for each in (quad, others))
    return right - left, np.minimum(bottom, bottoms) - np.maximum(top, tops), bottoms - tops


def band_at(quads: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The top and bottom of upright-sided quads at these positions."""
    run, rise = np.moveaxis(quads[..., 1, :] - quads[..., 0, :], -1, 0)
    shift = (x - quads[..., 0, 0]) * rise / run
    return quads[..., 0, 1] + shift, quads[..., 3, 1] + shift


def _extended(line: Candidate, other: Candidate) -> Candidate:
    """The line, with those of the other's letters that it lacks."""
    left, _, right, _ = other.letters.T[..., None]
    shared = (np.minimum(right, line.letters[:, 2]) - np.maximum(left, line.letters[:, 0])).clip(0)
    lacking = shared.sum(axis=1) < (right - left)[:, 0] / 2
    line = replace(line, votes=line.votes + other.votes)
    if not lacking.any() or other.margin < min(line.margin, LEAST_EXTENSION):
        return line
    letters = np.vstack([line.letters, other.letters[lacking]])
    letters = letters[np.argsort(letters[:, 0])]
    return Candidate(fit_quad(letters)[0], letters, line.bright, max(line.margin, other.margin), line.votes)
