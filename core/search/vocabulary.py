"""A survey's distinct terms, held in memory so that a fuzzy search need compare very few of them.

Each term has a 64-bit mask of the letters in it. A slip changes at most one bit each way, so counting
the bits that differ rules out nearly every term, and never one that is within reach.
"""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..survey.file import Survey
from .likeness import Wanted, shape

_CHUNK = 4096


@dataclass(frozen=True)
class Vocabulary:
    """The commonest terms come first. Some may since have left the survey, which does no harm."""

    source: tuple[object, ...] = ()
    # The id and text of the newest term. If a backup has replaced the file, they no longer agree.
    newest: tuple[object, ...] = (0, None)
    terms: NDArray[Any] = field(default_factory=lambda: np.empty(0, object))
    lengths: NDArray[Any] = field(default_factory=lambda: np.empty(0, np.uint8))
    masks: NDArray[Any] = field(default_factory=lambda: np.empty(0, np.uint64))

    def candidates(self, wanted: Wanted, most_longer: int | None) -> set[str]:
        """Every term that may match, but of those that merely contain it, only the commonest."""
        slipped = (term for each in wanted.shapes for term in self.within(each, wanted.slips))
        return {wanted.term, *slipped, *wanted.cut_offs, *islice(self.containing(wanted), most_longer)}

    def within(self, wanted_shape: str, slips: int) -> list[str]:
        """The terms whose shape is within so many slips of this one."""
        mask, length = _mask(wanted_shape), len(wanted_shape)
        is_near = np.bitwise_count(self.masks ^ mask) <= 2 * slips
        near = np.flatnonzero(is_near & (self.lengths >= length - slips) & (self.lengths <= length + slips))
        masks = self.masks[near]
        terms = self.terms[
            near[np.maximum(np.bitwise_count(masks & ~mask), np.bitwise_count(mask & ~masks)) <= slips]
        ]
        if not len(terms):
            return []
        shapes = shape("\n".join(terms)).split("\n")
        distances = process.cdist([wanted_shape], shapes, scorer=OSA.distance, score_cutoff=slips)[0]
        return terms[distances <= slips].tolist()

    def containing(self, wanted: Wanted) -> Iterator[str]:
        mask = _mask(part := shape(wanted.term))
        holding = np.flatnonzero((self.masks & mask == mask) & (self.lengths >= len(part)))
        for start in range(0, len(holding), _CHUNK):
            yield from filter(wanted.find_in, self.terms[holding[start : start + _CHUNK]].tolist())


_loading = threading.Lock()
_latest = Vocabulary()


def vocabulary_of(survey: Survey) -> Vocabulary:
    """The last survey's stays in memory, and takes in just the terms that were added since."""
    global _latest
    execute = survey.connection.execute
    source = (survey.path, execute("SELECT id FROM streettext").fetchone()[0])
    with _loading:
        is_same = execute("SELECT 1 FROM terms WHERE id = ? AND term = ?", _latest.newest).fetchone()
        known = _latest if is_same and _latest.source == source else Vocabulary(source)
        # One long string is several times quicker to fetch than a million rows.
        text, counts = execute(
            "SELECT group_concat(term, char(10)), group_concat(count) FROM terms WHERE id > ?",
            known.newest[:1],
        ).fetchone()
        if text:
            order = np.argsort(-np.fromstring(counts, np.int64, sep=","), kind="stable")
            new = (np.array(text.split("\n"), object), *_measure(shape(text)))
            old = (known.terms, known.lengths, known.masks)
            terms, lengths, masks = (np.concatenate([a, b[order]]) for a, b in zip(old, new, strict=True))
            newest = tuple(execute("SELECT max(id), term FROM terms").fetchone())
            known = Vocabulary(source, newest, terms, lengths, masks)
        _latest = known
        return known


def _measure(lines: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The length and the mask of each line."""
    letters = np.frombuffer(f"{lines}\n".encode("utf-32-le"), np.uint32)
    ends = np.flatnonzero(letters == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    # ASCII has the lower half to itself, so that one Chinese letter doesn't look like an "e".
    bits = np.uint64(1) << (letters.astype(np.uint8) & 31 | (letters > 127).astype(np.uint8) << 5)
    bits[ends] = 0
    return np.minimum(ends - starts, 255).astype(np.uint8), np.bitwise_or.reduceat(bits, starts)


def _mask(text: str) -> np.uint64:
    return _measure(text)[1][0]
