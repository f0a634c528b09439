import literal
import numpy as np
import pytest
import scipy.sparse.linalg
from sklearn.datasets import make_swiss_roll
from sklearn.manifold import LocallyLinearEmbedding
from threadpoolctl import threadpool_limits

from tangentlab import LTSA
from tangentlab.errors import InputError
from tangentlab.fitting.training import Training
from tangentlab.methods.alignment import ltsa


def roll(n):
    return make_swiss_roll(n, random_state=0)[0]


def cloud(n, n_features=12):
    return np.random.default_rng(1).normal(size=(n, n_features))


@pytest.mark.parametrize(
    ("X", "k", "d"),
    [(cloud(60), 8, 3), (roll(900), 10, 2), (cloud(600), 10, 3), (cloud(520), 30, 4)],
    ids=["small", "thin graph", "tangled graph", "large patches"],
)
def test_coordinates_are_the_lowest_eigenvectors_of_the_alignment_matrix(X, k, d):
    expected = np.linalg.eigh(literal.alignment(X.T, k, d))[1][:, 1 : d + 1]
    found = LTSA(d, k, pca=None).fit_transform(X)
    np.testing.assert_allclose(np.abs(found.T @ expected), np.eye(d), atol=1e-6)


def test_without_the_own_sample_it_is_scikit_learns():
    peer = LocallyLinearEmbedding(n_neighbors=12, method="ltsa", eigen_solver="dense")
    found = LTSA(2, 12, pca=None, include_self=False).fit_transform(roll(600))
    assert literal.degrees_between(found, peer.fit_transform(roll(600))) < 1e-5


@pytest.mark.parametrize("k", [8, 20])
def test_a_new_sample_goes_through_the_affine_map_of_its_nearest_patch(k, random):
    X, new = cloud(60), random.normal(size=(5, 12))
    model = LTSA(3, k, pca=None).fit(X)
    Y = model.transform(X)
    for x, found in zip(new, model.transform(new), strict=True):
        members = literal.neighbours(X.T, np.linalg.norm(X - x, axis=1).argmin(), k, True)
        centred = X[members].T @ literal.centring(k)
        Q = np.linalg.svd(centred)[0][:, :3]
        L = Y[members].T @ literal.centring(k) @ np.linalg.pinv(Q.T @ centred)
        expected = Y[members].mean(axis=0) + L @ Q.T @ (x - X[members].mean(axis=0))
        np.testing.assert_allclose(found, expected, atol=1e-10)


def test_a_training_sample_has_the_same_coordinates_alone_and_among_all():
    X = cloud(60)
    model = LTSA(3, 8, pca=6)
    together = model.fit_transform(X)
    np.testing.assert_array_equal(model.transform(X[7:8]), together[7:8])


@pytest.mark.parametrize("size", [30, 300])
@pytest.mark.parametrize("n_pieces", [2, 6])
def test_a_graph_in_pieces_still_gets_the_least_alignment_error(size, n_pieces):
    piece = np.arange(2 * size) % n_pieces
    X = cloud(2 * size, 5) + 100 * piece[:, None]
    B, Y = literal.alignment(X.T, 8, 3), LTSA(3, 8, pca=None).fit_transform(X)
    np.testing.assert_allclose(Y.T @ Y, np.eye(3), atol=1e-10)
    np.testing.assert_allclose(Y.sum(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(np.diag(Y.T @ B @ Y), np.linalg.eigvalsh(B)[1:4], atol=1e-10)
    assert len(np.unique(Y[:, 0].round(9))) == n_pieces


def test_a_flat_sheet_is_recovered_although_the_matrix_is_singular():
    sheet = cloud(700, 2)
    found = LTSA(2, 10, pca=None).fit_transform(sheet @ cloud(2, 5))
    assert literal.degrees_between(found, sheet - sheet.mean(axis=0)) < 1e-5


def test_patches_of_duplicates_give_finite_and_equal_coordinates():
    X = np.vstack([cloud(40), np.tile(cloud(1), (12, 1))])
    model = LTSA(3, 8, pca=None).fit(X)
    np.testing.assert_allclose(np.ptp(model.transform(X)[40:], axis=0), 0, atol=1e-12)
    assert np.abs(model.transform(X + 0.01)).max() < 2


def test_one_decomposition_serves_every_dimension():
    training = Training(cloud(60), upcoming={"n_components": [2, 5, 40]})
    two, five = (ltsa.fit(training, 8, d, True) for d in (2, 5))
    assert two.patches is five.patches
    alone = ltsa.fit(Training(cloud(60)), 8, 2, True)
    np.testing.assert_allclose(two.coordinates, alone.coordinates, atol=1e-9)


def test_one_thread_and_two_give_the_same_bits(monkeypatch):
    results = []
    for threads in (1, 2):
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        with threadpool_limits(threads):
            results.append(LTSA(3, 10, pca=None).fit_transform(cloud(900)))
    np.testing.assert_array_equal(*results)


def test_too_small_a_patch_is_refused():
    with pytest.raises(InputError, match="n_neighbors of at least 5"):
        LTSA(3, 4).fit(cloud(60))


def test_an_eigensolver_that_gives_up_is_a_numerical_failure(monkeypatch):
    def give_up(*args, **options):
        raise scipy.sparse.linalg.ArpackNoConvergence("no convergence", [], [])

    monkeypatch.setattr(scipy.sparse.linalg, "eigsh", give_up)
    with pytest.raises(np.linalg.LinAlgError, match="no convergence"):
        LTSA(2, 10).fit(roll(600))
