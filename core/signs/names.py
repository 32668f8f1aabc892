"""Whether two texts name the same thing."""

from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from ..folding import fold_words

LEAST_LIKENESS = 0.8
SHORTEST_WORD = 3


def agreement(first: str, second: str) -> float:
    """From 0, for different names, to 1.

    A sign often says more or less than a register does, so it is enough that one holds the other, or that
    they share two words. "Café Roma" agrees with "ROMA", but not with "CAFE PARIS".
    """
    one, other = _words(first), _words(second)
    if not one or not other:
        return 0.0
    if whole := _likeness("".join(one), "".join(other)):
        return whole
    if is_name(first) != is_name(second):
        return 0.0
    shared, also_shared = _found(one, other), _found(other, one)
    shares = _letters(shared) / _letters(one), _letters(also_shared) / _letters(other)
    words = sum(len(word) >= SHORTEST_WORD for word in shared)
    is_held = max(shares) >= LEAST_LIKENESS and (words or (also_shared and not is_name(first)))
    return sum(shares) / 2 if is_held or words >= 2 else 0.0


def is_name(text: str) -> bool:
    """As against a house number."""
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


@lru_cache(maxsize=65_536)
def _words(text: str) -> tuple[str, ...]:
    return tuple(fold_words(text))


def _likeness(first: str, second: str) -> float:
    if min(len(first), len(second)) <= SHORTEST_WORD + 1 or not (is_name(first) and is_name(second)):
        return float(first == second)
    return Levenshtein.normalized_similarity(first, second, score_cutoff=LEAST_LIKENESS)


def _found(words: tuple[str, ...], among: tuple[str, ...]) -> tuple[str, ...]:
    """Readers lose and add spaces, so two neighbours may be one word of the other text."""
    others = {*among, *map("".join, pairwise(among))}
    joined = {word for pair in pairwise(words) if "".join(pair) in others for word in pair}
    return tuple(word for word in words if word in joined or any(_likeness(word, other) for other in others))


def _letters(words: tuple[str, ...]) -> int:
    return sum(map(len, words))
