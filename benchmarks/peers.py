"""The peers at their best, and plain versions of the equations by which results are checked."""

from contextlib import suppress
from functools import partial

import numpy as np
import scipy.linalg
import tapkee
from scipy import sparse
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.manifold._locally_linear import barycenter_kneighbors_graph
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

from benchmarks.harness import timed
from tangentlab.numerics.arrays import Array, Ints

SEARCHES = ("covertree", "vptree", "brute")


def tapkee_seconds(
    method: str, X: Array, k: int, d: int, searches: tuple[str, ...] = SEARCHES
) -> float:
    """The fastest of its neighbour searches, on all cores, with k left as it is."""
    options = {"num_neighbors": k, "target_dimension": d, "check_connectivity": False}
    columns = np.asfortranarray(X.T)

    def embed(search: str) -> None:
        with suppress(RuntimeError):  # its LPP can fail at the end; the time until then counts
            tapkee.embed(columns, method, search, **options)

    return min(timed(partial(embed, search), budget=1)[0] for search in searches)


def scikit_learn_ltsa(X: Array, k: int, d: int) -> tuple[float, Array]:
    """The faster of its solvers, and the dense one's embedding."""
    fit = partial(LocallyLinearEmbedding, n_neighbors=k, n_components=d, method="ltsa", n_jobs=-1)
    dense, embedding = timed(lambda: fit(eigen_solver="dense").fit_transform(X))
    try:
        return min(dense, timed(lambda: fit(eigen_solver="arpack").fit(X))[0]), embedding
    except ValueError:  # its sparse solver gives up on a singular matrix
        return dense, embedding


def lstsq_residuals(gallery: Array, labels: Ints, queries: Array, k: int, degree: int) -> Array:
    """NDANE's test step, as one least-squares call for each sample and class."""
    pools = [gallery[labels == label] for label in np.unique(labels)]
    residuals = np.empty((len(queries), len(pools)))
    for c, pool in enumerate(pools):
        found = NearestNeighbors(n_neighbors=min(k, len(pool))).fit(pool).kneighbors(queries)[1]
        powers = np.stack([pool**m for m in range(1, degree + 1)], axis=1)
        design = np.ones((1 + found.shape[1] * degree, pool.shape[1]))
        for q, (query, nearest) in enumerate(zip(queries, found, strict=True)):
            design[1:] = powers[nearest].reshape(-1, pool.shape[1])
            residuals[q, c] = np.linalg.norm(query - np.linalg.lstsq(design.T, query)[0] @ design)
    return residuals


def plain_projection(method: str, X: Array, k: int, d: int) -> Array:
    X = X - X.mean(axis=0)
    constraint = X.T @ X
    if method == "lltsa":
        objective = np.zeros_like(constraint)
        for members in NearestNeighbors(n_neighbors=k).fit(X).kneighbors(X)[1]:
            _, lengths, axes = np.linalg.svd(X[members] - X[members].mean(axis=0), False)
            objective += axes[d:].T * lengths[d:] ** 2 @ axes[d:]
    elif method == "npe":
        errors = X - barycenter_kneighbors_graph(X, k) @ X
        objective = errors.T @ errors
    else:
        graph = kneighbors_graph(X, k, mode="distance")
        graph.data = np.exp(-(graph.data**2) / np.mean(graph.data**2))
        graph = graph.maximum(graph.T)
        degrees = sparse.diags(np.ravel(graph.sum(axis=1)))
        objective, constraint = X.T @ (degrees - graph) @ X, X.T @ degrees @ X
    return scipy.linalg.eigh(objective, constraint)[1][:, :d]


def degrees_between(a: Array, b: Array) -> float:
    return float(np.degrees(scipy.linalg.subspace_angles(a, b).max()))


def alignment_error(X: Array, Y: Array, k: int) -> float:
    """tr(YᵀBY) of LTSA for Y made orthonormal, with each patch leaving its own centre out."""
    Y, total = np.linalg.qr(Y - Y.mean(axis=0))[0], 0.0
    for members in NearestNeighbors(n_neighbors=k).fit(X).kneighbors()[1]:
        tangents = np.linalg.svd(X[members] - X[members].mean(axis=0), False)[0][:, : Y.shape[1]]
        local = Y[members] - Y[members].mean(axis=0)
        total += np.sum((local - tangents @ (tangents.T @ local)) ** 2)
    return total
