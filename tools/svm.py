"""Trains support vector machines with scikit-learn, and exports them as plain arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import MiniBatchKMeans
from sklearn.svm import SVC, LinearSVC

from streettext.core.camera import Floats
from streettext.core.text.svm import Svm, gaussian_kernel


def train_svm(features: Floats, is_text: NDArray[Any], cost: float = 1.0, sharpness: float = 1.0) -> Svm:
    """An exact machine. Its size and its time to run grow with the training set.

    `sharpness` is the kernel's gamma times the number of features, which are standardised first.
    """
    mean, scale = _scaling(features, sharpness)
    machine = SVC(C=cost, gamma=1.0, cache_size=1000).fit((features - mean) / scale, is_text.astype(bool))
    return _export(mean, scale, machine.support_vectors_, machine.dual_coef_[0], machine.intercept_[0])


def train_reduced_svm(
    features: Floats, is_text: NDArray[Any], vectors: int, cost: float = 1.0, sharpness: float = 1.0
) -> Svm:
    """A machine whose support vectors are a fixed number of cluster centres, half from each class.

    It trains on 100,000 rows in seconds, and its time to run doesn't depend on them.
    """
    is_text = is_text.astype(bool)
    mean, scale = _scaling(features, sharpness)
    points = ((features - mean) / scale).astype(np.float32)
    clusters = MiniBatchKMeans(vectors // 2, init="random", n_init=1, max_iter=5, random_state=0)
    centres = np.vstack([clusters.fit(points[side]).cluster_centers_.copy() for side in (is_text, ~is_text)])
    # In these coordinates a linear machine's penalty is the kernel machine's (Nyström's method).
    strengths, axes = np.linalg.eigh(gaussian_kernel(centres, centres).astype(float))
    whitening = (axes / np.sqrt(strengths.clip(1e-3))).astype(np.float32)
    machine = LinearSVC(C=cost, dual=False, tol=1e-3)
    machine.fit(gaussian_kernel(points, centres) @ whitening, is_text)
    return _export(mean, scale, centres, whitening @ machine.coef_[0], machine.intercept_[0])


def _scaling(features: Floats, sharpness: float) -> tuple[Floats, Floats]:
    deviations = features.std(axis=0, dtype=float).clip(1e-6)
    return features.mean(axis=0, dtype=float), deviations * np.sqrt(features.shape[1] / sharpness)


def _export(*arrays: Floats) -> Svm:
    return Svm(*(np.asarray(array, np.float32) for array in arrays))
