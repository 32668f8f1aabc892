"""Judges each group as a whole: an SVM on its F-HOG, and one that weighs this against its letters."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...camera import Floats
from ..svm import Svm
from .fhog import FUZZY_CELLS, hog
from .hypotheses import Hypothesis


@dataclass(frozen=True)
class LineValidator:
    texture: Svm
    verdict: Svm
    cells: Floats = field(default_factory=FUZZY_CELLS.copy)

    @classmethod
    def load(cls, folder: Path) -> "LineValidator":
        return cls(Svm.load(folder / "fhog.npz"), Svm.load(folder / "verdict.npz"))

    def save(self, folder: Path) -> None:
        self.texture.save(folder / "fhog.npz")
        self.verdict.save(folder / "verdict.npz")

    def score(self, hypotheses: list[Hypothesis]) -> Floats:
        if not hypotheses:
            return np.empty(0)
        return self.verdict.score(evidence(self.texture, self.cells, hypotheses))


def textures(hypotheses: list[Hypothesis], cells: Floats) -> Floats:
    return np.sqrt(hog(np.array([each.histograms for each in hypotheses]), cells))


def evidence(texture: Svm, cells: Floats, hypotheses: list[Hypothesis]) -> Floats:
    """What the last SVM is given: the F-HOG's margin, and the groups' traits."""
    margins = texture.score(textures(hypotheses, cells))
    return np.column_stack([margins, [each.traits for each in hypotheses]])
