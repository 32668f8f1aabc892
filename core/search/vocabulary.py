"""A survey's distinct terms, held in memory so that a fuzzy search need compare very few of them.

Each term has a 64-bit mask of the letters in it, and another of its pairs of neighbouring letters. A slip
changes at most one letter each way and loses at most three pairs, so counting bits rules out nearly every
term, and never one that is within reach.
"""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..survey.file import Survey
from .likeness import Wanted, shape

_SLICE = 65_536
_END = 95  # the code of the end of a term


@dataclass(frozen=True)
class Vocabulary:
    """The commonest terms come first. Some may since have left the survey, which does no harm."""

    source: tuple[object, ...] = ()
    # The id and text of the newest term. If a backup has replaced the file, they no longer agree.
    newest: tuple[object, ...] = (0, None)
    terms: NDArray[Any] = field(default_factory=lambda: np.empty(0, object))
    lengths: NDArray[Any] = field(default_factory=lambda: np.empty(0, np.uint8))
    letters: NDArray[Any] = field(default_factory=lambda: np.empty(0, np.uint64))
    pairs: NDArray[Any] = field(default_factory=lambda: np.empty(0, np.uint64))

    @property
    def columns(self) -> tuple[NDArray[Any], ...]:
        return self.terms, self.lengths, self.letters, self.pairs

    def candidates(self, wanted: Wanted, most_longer: int | None) -> set[str]:
        """Every term that may match, but of those that merely contain it, only the commonest."""
        slipped = (term for each in wanted.shapes for term in self.within(each, wanted.slips))
        return {wanted.term, *slipped, *wanted.cut_offs, *islice(self.containing(wanted), most_longer)}

    def within(self, wanted_shape: str, slips: int) -> list[str]:
        """The terms whose shape is within so many slips of this one."""
        length, terms = len(wanted_shape), list[str]()
        _, [own_letters], [own_pairs] = _measure(wanted_shape)
        for some, lengths, letters, pairs in self._slices():
            is_near = np.bitwise_count(letters ^ own_letters) <= 2 * slips
            near = np.flatnonzero(is_near & (lengths >= length - slips) & (lengths <= length + slips))
            longer = lengths[near].astype(np.int16) - length
            gained, lost = _differences(letters[near], own_letters)
            # The slips that are certainly no swaps. Those break two pairs each, and a swap three.
            edits = np.maximum(lost + np.maximum(longer, 0), gained - np.minimum(longer, 0))
            near, edits = near[edits <= slips], edits[edits <= slips]
            broken = np.maximum(*_differences(pairs[near], own_pairs))
            terms += some[near[broken + edits <= 3 * slips]].tolist()
        shapes = shape("\n".join(terms)).split("\n")
        distances = process.cdist([wanted_shape], shapes, scorer=OSA.distance, score_cutoff=slips)[0]
        return list(compress(terms, (distances <= slips).tolist()))

    def containing(self, wanted: Wanted) -> Iterator[str]:
        letter_bits, pair_bits = _bits(_codes(shape(wanted.term)))
        # The pairs at its two ends are others inside a longer term.
        own_letters, own_pairs = np.bitwise_or.reduce(letter_bits), np.bitwise_or.reduce(pair_bits[1:-1])
        for some, _, letters, pairs in self._slices():
            masks, own = (pairs, own_pairs) if own_pairs else (letters, own_letters)
            holding = np.flatnonzero(masks & own == own)
            holding = holding[letters[holding] & own_letters == own_letters]
            yield from filter(wanted.find_in, some[holding].tolist())

    def _slices(self) -> Iterator[tuple[NDArray[Any], ...]]:
        """Small enough for the work on each to stay in the processor's cache."""
        for start in range(0, len(self.terms), _SLICE):
            yield tuple(column[start : start + _SLICE] for column in self.columns)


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
            columns = [np.concatenate([a, b[order]]) for a, b in zip(known.columns, new, strict=True)]
            newest = tuple(execute("SELECT max(id), term FROM terms").fetchone())
            known = Vocabulary(source, newest, *columns)
        _latest = known
        return known


def _differences(masks: NDArray[Any], own: np.uint64) -> tuple[NDArray[Any], NDArray[Any]]:
    """How many bits each mask has that `own` lacks, and the other way round."""
    return np.bitwise_count(masks & ~own), np.bitwise_count(own & ~masks)


def _measure(lines: str) -> tuple[NDArray[Any], ...]:
    """The length and the two masks of each line."""
    codes = _codes(lines)
    ends = np.flatnonzero(codes == _END)
    starts = np.concatenate([[0], ends[:-1] + 1])
    masks = (np.bitwise_or.reduceat(bits, starts) for bits in _bits(codes))
    return np.minimum(ends - starts, 255).astype(np.uint8), *masks


def _codes(lines: str) -> NDArray[Any]:
    """A number under 64 for each letter. ASCII has the lower half, so that 日 doesn't look like an "e"."""
    letters = np.frombuffer(f"{lines}\n".encode("utf-32-le"), np.uint32)
    codes = letters.astype(np.uint8) & 31 | (letters > 127).astype(np.uint8) << 5
    codes[letters == ord("\n")] = _END
    return codes


def _bits(codes: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The bit of each letter, and then that of its pair with the one before. One at a time, for memory."""
    yield (codes != _END).astype(np.uint64) << (codes & 63)
    yield np.uint64(1) << ((np.roll(codes, 1) * 11 + codes) & 63)
