"""Finding the stored words that answer a phrase, best first."""

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

import numpy as np
from rapidfuzz import fuzz

from ..folding import fold
from ..options.search import SearchFilter
from ..survey.file import Survey
from ..survey.words import LONGEST_FOLLOWING
from .likeness import EXACT, OUT_OF_ORDER, Wanted, text_likeness
from .query import Phrase
from .stored import Captures, StoredWords
from .vocabulary import vocabulary_of

# How much of a score rests on the reader's confidence, and how much on the term's rarity.
CONFIDENCE_WEIGHT, RARITY_WEIGHT = 0.12, 0.08
IN_ONE_IMAGE = 0.7
# With a limit, so many terms and rows are looked at for each hit that is asked for.
EFFORT = 3
_MOST_CAPTURES_TO_INTERSECT = 200_000


@dataclass(frozen=True)
class Term:
    text: str
    count: int
    likeness: float

    @property
    def weight(self) -> float:
        return self.likeness * (1 - RARITY_WEIGHT * min(math.log10(self.count) / 6, 1))


@dataclass(frozen=True)
class Match:
    score: float
    word: sqlite3.Row


class _Best:
    """The best match of each sign, or of each line that has none."""

    def __init__(self) -> None:
        self._matches: dict[tuple[str, int], Match] = {}

    def take(self, matches: Iterable[Match], most: int | None) -> None:
        """From these, until they have given `most` different signs and lines."""
        seen = set()
        for match in matches:
            sign_id = match.word["sign_id"]
            seen.add(key := ("sign", sign_id) if sign_id else ("line", match.word["line_id"]))
            if key not in self._matches or match.score > self._matches[key].score:
                self._matches[key] = match
            if len(seen) == most:
                return

    def bar(self, most: int | None) -> float:
        """The score that a match must beat to be among the best `most`."""
        if not most or len(self._matches) < most:
            return 0.0
        return sorted((match.score for match in self._matches.values()), reverse=True)[most - 1]

    def ranked(self) -> list[Match]:
        return sorted(self._matches.values(), key=lambda match: (-match.score, match.word["fid"] or 0))


class Matcher:
    def __init__(self, survey: Survey, only: SearchFilter = SearchFilter(), limit: int | None = None) -> None:
        """`limit` is how many hits the user wants, which bounds the effort."""
        self._survey, self._effort = survey, limit and EFFORT * max(limit, 100)
        self._vocabulary = vocabulary_of(survey)
        self.words = StoredWords(survey, only)
        self.terms = cache(self._terms)

    def find(self, phrase: Phrase, among: Captures = None, most: int | None = None) -> list[Match]:
        """The best `most` matches, one for each sign or line. `among` limits it to some captures."""
        best, bar = _Best(), 0.0
        if phrase.is_exact or not phrase.quoted:
            for number, term in enumerate(self.terms(phrase.joined, phrase.is_exact, len(phrase.words) > 1)):
                if number.bit_count() == 1:  # The bar only rises, so a stale one is safe.
                    bar = best.bar(most)
                if term.weight <= bar:
                    break
                # No reading that is less sure than this can clear the bar.
                least = 1 - (1 - bar / term.weight) / CONFIDENCE_WEIGHT
                words = self.words.best_of(term.text, among, least)
                best.take(map(partial(_match, term.weight), words), most)
            best.take(self._across_spaces(phrase, among), self._effort)
        if len(phrase.words) > 1 and not phrase.is_exact and best.bar(most) < OUT_OF_ORDER:
            best.take(self._in_one_image(phrase, among), self._effort)
        best.take(self._corrected(phrase, among), None)
        return best.ranked()[:most]

    def _terms(self, text: str, is_exact: bool = False, is_whole: bool = False) -> list[Term]:
        """The survey's terms that match one folded term, best first. `is_whole` forbids mere parts of it."""
        wanted = Wanted(text)
        if is_whole:
            wanted.cut_offs.clear()
        candidates = {text} if is_exact else self._vocabulary.candidates(wanted, self._effort)
        rows = self._survey.connection.execute(
            "SELECT term, count FROM json_each(?) CROSS JOIN terms ON term = value",
            (json.dumps(list(candidates)),),
        )
        terms = [Term(term, count, likeness) for term, count in rows if (likeness := wanted.likeness(term))]
        return sorted(terms, key=lambda term: (-term.weight, term.text))

    def commonness(self, phrase: Phrase) -> int:
        """About how many words answer the phrase."""
        return min(_total(self.terms(word, phrase.is_quoted(word))) for word in phrase.words)

    def _across_spaces(self, phrase: Phrase, among: Captures) -> Iterator[Match]:
        """Lines where the phrase begins at one word and goes on into the next ones."""
        text = phrase.joined
        for split in range(1, len(text)):
            # A short word or number is found whole, or 12 would be every "1 2…".
            if len(text) < 4 and split not in map(len, phrase.words):
                continue
            for word in self.words.followed_by(text[:split], text[split:][:LONGEST_FOLLOWING], among):
                if likeness := text_likeness(phrase, word["line"]):
                    # Typed as one word, it is more likely one word than two that happen to meet.
                    yield _match(likeness * (EXACT if len(phrase.words) > 1 else 0.85), word)

    def _in_one_image(self, phrase: Phrase, among: Captures) -> Iterator[Match]:
        """Captures that hold something like each of the words, found from the rarest two."""
        alike = (self.terms(word, phrase.is_quoted(word)) for word in phrase.words)
        rarest, second, *_ = sorted(alike, key=_total)
        if _total(second) <= _MOST_CAPTURES_TO_INTERSECT:
            one, other = (self.words.captures_with(term.text for term in each) for each in (rarest, second))
            both = frozenset(one[np.isin(one, other)].tolist())
            among = both if among is None else among & both
        words = (word for term in rarest for word in self.words.of(term.text, among))
        seen = set()
        for word in islice(words, self._effort and 10 * self._effort):
            # Another sighting of a sign that says the same can't score better.
            if (key := (word["sign_id"] or -word["line_id"], word["line"])) in seen:
                continue
            likeness = text_likeness(phrase, word["line"])
            likeness = likeness or IN_ONE_IMAGE * text_likeness(phrase, self.words.all_in(word["capture_id"]))
            if likeness:
                seen.add(key)
                yield _match(likeness, word)

    def _corrected(self, phrase: Phrase, among: Captures) -> Iterator[Match]:
        """Signs whose text a person typed, in place of what was read; or vouched for, and is read no more."""
        rows = self._survey.connection.execute(
            """SELECT fid, text FROM signs
               WHERE review = 'corrected' OR (review = 'accepted' AND sightings = 0)"""
        )
        for sign_id, text in rows.fetchall():
            is_possible = fuzz.partial_ratio(phrase.words[0], fold(text), score_cutoff=40)
            if is_possible and (likeness := text_likeness(phrase, text)):
                yield from (Match(likeness, word) for word in self.words.of_reviewed_sign(sign_id, among))


def _match(weight: float, word: sqlite3.Row) -> Match:
    return Match(weight * (1 - CONFIDENCE_WEIGHT * (1 - word["confidence"])), word)


def _total(terms: list[Term]) -> int:
    return sum(term.count for term in terms)
