"""Finding the stored words that answer a phrase, best first."""

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz

from ..folding import fold
from ..options.search import SearchFilter
from ..survey.file import Survey
from ..survey.words import LONGEST_FOLLOWING
from .likeness import EXACT, Wanted, text_likeness
from .query import Phrase
from .stored import StoredWords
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


class Matcher:
    def __init__(self, survey: Survey, only: SearchFilter = SearchFilter(), limit: int | None = None) -> None:
        self._survey, self._limit = survey, limit
        self._effort = limit and EFFORT * max(limit, 100)
        self._vocabulary = vocabulary_of(survey)
        self.words = StoredWords(survey, only)

    def find(self, phrase: Phrase, among: set[int] | None = None) -> list[Match]:
        """The best match of each sign, or of each line that has none. `among` limits it to some captures."""
        best: dict[tuple[str, int], Match] = {}
        if phrase.is_exact or not phrase.quoted:
            for term in self.terms(phrase.joined, phrase.is_exact, is_whole=len(phrase.words) > 1):
                if self._is_full(best, term.weight):
                    break
                self._keep(best, (_match(term.weight, word) for word in self.words.of(term.text, among)))
            self._keep(best, self._across_spaces(phrase, among), are_ranked=False)
        if len(phrase.words) > 1 and not phrase.is_exact:
            self._keep(best, self._in_one_image(phrase, among), are_ranked=False)
        self._keep(best, self._corrected(phrase, among), are_ranked=False)
        return sorted(best.values(), key=lambda match: (-match.score, match.word["fid"] or 0))[: self._limit]

    def terms(self, text: str, is_exact: bool = False, is_whole: bool = False) -> list[Term]:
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

    def _keep(
        self, best: dict[tuple[str, int], Match], matches: Iterable[Match], are_ranked: bool = True
    ) -> None:
        seen = set()
        for match in matches:
            sign_id = match.word["sign_id"]
            seen.add(key := ("sign", sign_id) if sign_id else ("line", match.word["line_id"]))
            if key not in best or match.score > best[key].score:
                best[key] = match
            if len(seen) == (self._limit if are_ranked else self._effort):
                return

    def _is_full(self, best: dict[tuple[str, int], Match], ceiling: float) -> bool:
        """Whether nothing that scores at most `ceiling` can be among the hits."""
        if not self._limit or len(best) < self._limit:
            return False
        return sum(match.score >= ceiling for match in best.values()) >= self._limit

    def _across_spaces(self, phrase: Phrase, among: set[int] | None) -> Iterator[Match]:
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

    def _in_one_image(self, phrase: Phrase, among: set[int] | None) -> Iterator[Match]:
        """Captures that hold something like each of the words, found from the rarest two."""
        rarest, second, *_ = sorted(
            (self.terms(word, phrase.is_quoted(word)) for word in phrase.words), key=_total
        )
        if _total(second) <= _MOST_CAPTURES_TO_INTERSECT:
            holding = {capture for term in second for capture in self.words.captures_with(term.text)}
            among = holding if among is None else among & holding
        words = (word for term in rarest for word in self.words.of(term.text, among))
        for word in islice(words, self._effort and 10 * self._effort):
            likeness = text_likeness(phrase, word["line"])
            likeness = likeness or IN_ONE_IMAGE * text_likeness(phrase, self.words.all_in(word["capture_id"]))
            if likeness:
                yield _match(likeness, word)

    def _corrected(self, phrase: Phrase, among: set[int] | None) -> Iterator[Match]:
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
