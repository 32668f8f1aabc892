"""Trains the `snooper` engine's six SVMs again: `python -m tools.snooper.train`. It takes about three minutes."""

import numpy as np

from streettext.core.camera import Floats
from streettext.core.resources import MODELS
from streettext.core.text.snooper.characters import CharacterClassifier, opinions
from streettext.core.text.snooper.descriptors import DESCRIPTORS
from streettext.core.text.snooper.fhog import FUZZY_CELLS
from streettext.core.text.snooper.hypotheses import Hypothesis, propose
from streettext.core.text.snooper.validation import LineValidator, evidence, textures
from tools.data import data_folder
from tools.svm import train_reduced_svm

from .examples import CLUTTER, LETTER, Example, drawn_examples, photographed_examples

SEED = 0
MOSAICS = 200
LETTERS, CLUTTER_REGIONS = 25_000, 50_000
# Of a group's length: with more letters than this it is text, and with less than that it is not.
MOSTLY, HARDLY = 0.75, 0.4


def main() -> None:
    examples = training_examples()
    classifier = train_characters(examples)
    validator = train_validator(*mine_lines(examples, classifier))
    classifier.save(MODELS / "snooper")
    validator.save(MODELS / "snooper")


def training_examples() -> list[Example]:
    return [*photographed_examples(data_folder()), *drawn_examples(data_folder(), MOSAICS, SEED)]


def train_characters(examples: list[Example]) -> CharacterClassifier:
    layers = [(example, layer) for example in examples for layer in example.layers]
    verdicts = np.concatenate(
        [example.judge(layer.to_scene(layer.regions.boxes), layer.bright) for example, layer in layers]
    )
    shapes = np.vstack([layer.regions.shapes for _, layer in layers])
    traits = np.vstack([layer.regions.traits for _, layer in layers])
    random = np.random.default_rng(SEED)
    letters, clutter = (random.permutation(np.flatnonzero(verdicts == kind)) for kind in (LETTER, CLUTTER))
    print(f"{len(letters)} letters and {len(clutter)} other regions")

    chosen = np.concatenate([letters[:LETTERS], clutter[:CLUTTER_REGIONS]])
    masks, is_letter = shapes[chosen].astype(np.float32), verdicts[chosen] == LETTER
    experts = {
        name: train_reduced_svm(describe(masks), is_letter, 256) for name, describe in DESCRIPTORS.items()
    }
    # The merger learns mostly from regions that the experts have not seen, as it will meet them.
    chosen = np.concatenate([letters[-LETTERS:], clutter[-2 * CLUTTER_REGIONS :]])
    features = opinions(experts, shapes[chosen], traits[chosen])
    return CharacterClassifier(
        experts, train_reduced_svm(features, verdicts[chosen] == LETTER, 192, sharpness=0.5)
    )


def mine_lines(examples: list[Example], classifier: CharacterClassifier) -> tuple[list[Hypothesis], Floats]:
    """What the bottom-up half proposes, and which of it is text. Its own false alarms are the negatives."""
    hypotheses, is_text = [], []
    for example in examples:
        for hypothesis in propose(example.layers, classifier):
            verdicts = example.judge(hypothesis.letters, hypothesis.bright)
            widths = hypothesis.letters[:, 2] - hypothesis.letters[:, 0]
            text = np.average(verdicts == LETTER, weights=widths) > MOSTLY
            if text or np.average(verdicts != CLUTTER, weights=widths) < HARDLY:
                hypotheses.append(hypothesis)
                is_text.append(text)
    print(f"{sum(is_text)} lines and {len(is_text) - sum(is_text)} false alarms")
    return hypotheses, np.array(is_text)


def train_validator(
    hypotheses: list[Hypothesis], is_text: Floats, cells: Floats = FUZZY_CELLS
) -> LineValidator:
    texture = train_reduced_svm(textures(hypotheses, cells), is_text, 384)
    verdict = train_reduced_svm(evidence(texture, cells, hypotheses), is_text, 128, sharpness=0.5)
    return LineValidator(texture, verdict, cells)


if __name__ == "__main__":
    main()
