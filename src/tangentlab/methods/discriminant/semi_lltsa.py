"""Semi-supervised LLTSA: the class means far apart, and all samples close to their neighbours.

It maximises aᵀ S_b a / aᵀ (S_w + alignment · XᵀBX + laplacian · XᵀLX + ridge · I) a, each matrix
at unit trace. S_b and S_w need labels. B, LLTSA's alignment matrix, and L, the graph Laplacian,
need none, as in semi-supervised discriminant analysis (Cai, He and Han 2007).
"""

from typing import Any

import numpy as np

from tangentlab.fitting import (
    Grid,
    Nearest,
    Recogniser,
    Shape,
    Training,
    check_classes,
    class_means,
    closest,
)
from tangentlab.fitting.grids import LARGEST_DEFAULT_PCA
from tangentlab.fitting.recogniser import margins
from tangentlab.methods.alignment.scatters import alignment_scatters
from tangentlab.methods.discriminant import fisher
from tangentlab.numerics import Array, Ints, gram, members_of

# With fewer features, each is likely to matter, and to cancel some directions does more harm.
MANY_FEATURES = 100
BOLD: Grid = {"ridge": [0.15], "by_angle": [True]}
GENTLE: Grid = {"ridge": [10.0], "by_angle": [False]}
TRUSTED = 0.8  # the most of a class's unlabelled samples that self-training takes
ANCHOR = 0.3  # the least share of a class's mean that stays with its labelled samples
GUESSES = 8  # all of a class's guessed labels weigh no more than so many true ones


def grid(shape: Shape, given: Grid) -> Grid:
    room = min(max(shape.n_samples // 3, LARGEST_DEFAULT_PCA // 2), LARGEST_DEFAULT_PCA)
    size = max(1, min(max(room, shape.n_classes), shape.rank))
    return (BOLD if shape.n_features >= MANY_FEATURES else GENTLE) | {
        "pca": [size if pca == "auto" else pca for pca in given.get("pca", ["auto"])],
        "n_neighbors": [3],
        "alignment": [2.0],
        "laplacian": [2.0],
        "rounds": [10],
    }


def check(shape: Shape, **_: Any) -> None:
    check_classes(shape)


def fit(
    training: Training,
    n_neighbors: int,
    alignment: float,
    laplacian: float,
    ridge: float,
    rounds: int,
    by_angle: bool,
) -> Recogniser:
    """On samples in PCA coordinates. A class is as far as its mean.

    In self-training each graph term goes its own way, since they make different mistakes, and the
    last round takes what they suggest together.
    """
    weights = {_alignment: alignment, _laplacian: laplacian}
    terms: list[Array | float] = [
        w * training.shared(term, n_neighbors) for term, w in weights.items() if w
    ]
    unlabelled = training.samples[training.unlabelled]
    if not (rounds and len(unlabelled)):
        return _discriminant(training, training.classes, sum(terms), ridge, by_angle)

    def self_trained(term: Array | float) -> Array:
        """The unlabelled samples' distances, as ever more of them stand in for the graph term."""
        labels = training.classes
        for done in np.arange(rounds) / rounds:
            fitted = _discriminant(training, labels, (1 - done) * term, ridge, by_angle)
            distances = fitted.distances(unlabelled)
            labels = _with_surest(training, distances, TRUSTED * (done + 1 / rounds))
        return distances

    together = np.mean([self_trained(term) for term in terms or [0.0]], axis=0)
    return _discriminant(training, _with_surest(training, together, TRUSTED), 0.0, ridge, by_angle)


def _with_surest(training: Training, distances: Array, share: float) -> Ints:
    """The labels, and this share of the unlabelled samples that are nearest to each class."""
    labels, nearest, sureness = training.classes.copy(), closest(distances), margins(distances)
    unlabelled = training.unlabelled
    for label, rows in enumerate(members_of(nearest)):
        surest = rows[np.argsort(-sureness[rows], kind="stable")]
        labels[unlabelled[surest[: int(np.ceil(round(share * len(rows), 9)))]]] = label
    return labels


def _discriminant(
    training: Training, labels: Ints, graph: Array | float, ridge: float, by_angle: bool
) -> Recogniser:
    """labels: the true ones, and any guesses."""
    samples, labels = training.samples[labels >= 0], labels[labels >= 0]
    means, size = class_means(samples, labels), samples.shape[1]
    samples -= means[labels]
    within = _unit_trace(gram(samples), training)
    # Unanchored, a class that has no unlabelled samples would wander off to another one's.
    true_means, shares = training.shared(_anchors)
    means += shares * (true_means - means)
    between = means - means.mean(axis=0)
    scatters = fisher.ClassScatters(np.zeros(size), None, None, between, within, 1 / size)
    found = fisher.discriminants(scatters, within + graph, ridge)
    metric = "cosine" if by_angle and len(found.components) > 1 else "euclidean"
    return Recogniser((found,), Nearest(found.transform(means), np.arange(len(means)), metric))


def _anchors(training: Training) -> tuple[Array, Array]:
    """Each class's mean over its labelled samples, and the share that this keeps."""
    sizes = np.array(training.shape.class_sizes)[:, None]
    shares = np.maximum(ANCHOR, sizes / (sizes + GUESSES))
    return class_means(*training.gallery(training.samples)), shares


def _laplacian(training: Training, n_neighbors: int) -> Array:
    """XᵀLX, with an edge between two samples that are each in the other's patch."""
    others = _neighbours(training, n_neighbors - 1)
    rows, places = np.nonzero(_mutual(others, others))
    edges = _of_one_class(training, np.column_stack([rows, others[rows, places]]))
    first, second = edges[edges[:, 0] < edges[:, 1]].T
    differences = training.samples[first] - training.samples[second]
    return _unit_trace(differences.T @ differences, training)


def _alignment(training: Training, n_neighbors: int) -> Array:
    """XᵀBX with one tangent, over the patches whose centre is a neighbour of every member."""
    size = training.samples.shape[1]
    others = _neighbours(training, n_neighbors - 1)
    centres = np.flatnonzero(_mutual(others, _neighbours(training, n_neighbors)).all(axis=1))
    patches = _of_one_class(training, np.column_stack([centres, others[centres]]))
    if not len(patches) or min(patches.shape[1] - 1, size) < 2:
        return np.zeros((size, size))
    return _unit_trace(alignment_scatters(training, patches, (1,))[0], training)


def _neighbours(training: Training, k: int) -> Ints:
    return training.neighbours(min(k, len(training.samples) - 1))


def _mutual(others: Ints, theirs: Ints) -> Any:
    """For each of a sample's `others`, whether the sample is among that one's `theirs`."""
    return (theirs[others] == np.arange(len(others))[:, None, None]).any(axis=2)


def _of_one_class(training: Training, sets: Ints) -> Ints:
    """Without the sets of samples in which two labels differ."""
    labels = training.classes[sets]
    return sets[((labels < 0) | (labels == labels.max(axis=1, keepdims=True))).all(axis=1)]


def _unit_trace(scatter: Array, training: Training) -> Array:
    """A scatter that is only rounding stays next to nothing."""
    return scatter / max(np.trace(scatter), 1e-12 * training.shared(_spread))


def _spread(training: Training) -> float:
    return float(np.vdot(training.samples, training.samples))
