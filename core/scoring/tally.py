"""Precision, recall and F from counts."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass


@dataclass(frozen=True, slots=True)
class Score:
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Score":
        both = precision + recall
        return cls(precision, recall, 2 * precision * recall / both if both else 0.0)


@dataclass(frozen=True, slots=True)
class Tally:
    """How many things were right, of those found and of those labelled."""

    right: int = 0
    found: int = 0
    labelled: int = 0

    @property
    def score(self) -> Score:
        return Score.of(self.right / max(self.found, 1), self.right / max(self.labelled, 1))


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))
