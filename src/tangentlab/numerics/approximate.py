"""Approximate nearest neighbours in near-linear time, from an inverted file of Faiss."""

from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics.arrays import Array, Ints
from tangentlab.numerics.neighbours import nearest, without_self
from tangentlab.numerics.parallel import stack_blocks

CELL_SAMPLES = 128
CELLS_SEARCHED = 32


def approximate_others(points: Array, k: int) -> Ints:
    """Like `nearest_others`, but each point is compared only with those of nearby cells."""
    try:
        import faiss
    except ImportError:
        raise InputError(
            'search: approximate needs Faiss. Install it with pip install "faiss-cpu".'
        ) from None
    n_cells, n_searched = len(points) // CELL_SAMPLES, max(CELLS_SEARCHED, k // 4)
    if n_cells <= n_searched:
        return without_self(nearest(points, points, k + 1))
    single = np.subtract(points, points.mean(axis=0), out=np.empty(points.shape, np.float32))

    def serial() -> None:
        """Faiss's own threads would build a different graph of cells each time."""
        faiss.omp_set_num_threads(1)

    threads = faiss.omp_get_max_threads()
    try:
        serial()
        index: Any = faiss.index_factory(points.shape[1], f"IVF{n_cells}_HNSW32,Flat")
        index.cp.niter = 4
        index.cp.min_points_per_centroid, index.cp.max_points_per_centroid = 1, 16
        index.train(single)
        index.add(single)
        index.nprobe = n_searched
        cells: Any = faiss.downcast_index(index.quantizer)
        cells.hnsw.efSearch = 2 * n_searched
        # Queries from one cell look at the same cells, which then stay in the cache.
        order = np.argsort(cells.assign(single, 1)[:, 0], kind="stable")

        def search(rows: slice) -> Ints:
            serial()
            return index.search(single[order[rows]], k + 1)[1]

        found = np.empty((len(points), k + 1), dtype=np.intp)
        found[order] = stack_blocks(search, len(points), CELL_SAMPLES)
    finally:
        faiss.omp_set_num_threads(threads)
    short = np.flatnonzero(found.min(axis=1) < 0)
    if len(short):
        found[short] = nearest(points, points[short], k + 1)
    return without_self(found)
