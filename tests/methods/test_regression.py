import numpy as np
import pytest
from helpers import blobs
from scipy.spatial.distance import cdist
from sklearn import kernel_ridge
from sklearn.preprocessing import normalize

from tangentlab.fitting.training import Training
from tangentlab.methods.discriminant.kernel_ridge import fit as fit_kernel_ridge
from tangentlab.methods.reconstruction import crc


@pytest.mark.parametrize("n_features", [10, 90])
def test_crc_agrees_with_its_equations(n_features):
    X, y = blobs(n_features=n_features)
    A, labels, expected = normalize(X[::2]).T, y[::2], []
    for query in normalize(X[1::2]):
        code = np.linalg.solve(A.T @ A + 0.05 * np.eye(len(labels)), A.T @ query)
        parts = [(A[:, labels == c], code[labels == c]) for c in range(4)]
        expected.append([np.linalg.norm(query - a @ p) / np.linalg.norm(p) for a, p in parts])
    np.testing.assert_allclose(crc.fit(Training(X[::2], labels), 0.05).distances(X[1::2]), expected)


def test_kernel_ridge_agrees_with_scikit_learn():
    X, y = blobs()
    gamma = 2 / cdist(X[::2], X[::2], "sqeuclidean").mean()
    peer = kernel_ridge.KernelRidge(0.1, kernel="rbf", gamma=gamma)
    outputs = peer.fit(X[::2], np.eye(4)[y[::2]] - 0.25).predict(X[1::2]) + 0.25
    fitted = fit_kernel_ridge(Training(X[::2], y[::2]), gamma=2, ridge=0.1)
    np.testing.assert_allclose(fitted.distances(X[1::2]), cdist(outputs, np.eye(4)))
