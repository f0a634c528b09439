"""The benchmarks' inputs."""

import os
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import loadmat
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from benchmarks.harness import ROOT
from tangentlab.evaluation.given_splits import read_split
from tangentlab.numerics.arrays import Array, Ints

DATA = Path(os.environ.get("TANGENTLAB_DATA", ROOT.parent / "shared/data")).absolute()
LOCAL = Path(os.environ.get("TANGENTLAB_LOCAL_DATA", ROOT.parent / "local")).absolute()
FILES = {"orl": DATA / "orl/ORL_32x32.mat", "yaleb": DATA / "yaleb/YaleB_32x32.mat"}

Task = tuple[Array, Ints, Array, Ints]  # training samples and labels, then test ones


def faces(name: str) -> tuple[Array, Ints]:
    """Upright images as rows of unit length."""
    variables = loadmat(FILES[name])
    rows = variables["fea"].reshape(-1, 32, 32).mT.reshape(-1, 1024)
    return normalize(rows.astype(float)), variables["gnd"].ravel().astype(int)


def reduced(name: str, size: int) -> Array:
    return PCA(size, svd_solver="full").fit_transform(faces(name)[0])


def reduced_images(files: list[Path], size: int) -> Array:
    """At 32 × 32, and without duplicates, on which tapkee crashes."""
    rows = [np.ravel(Image.open(file).convert("L").resize((32, 32))) for file in files]
    return PCA(size, svd_solver="full").fit_transform(np.unique(rows, axis=0))


def split_folder(name: str, n_train: int) -> Path:
    return DATA / name / f"splits/{n_train}Train"


def face_task(name: str, n_train: int, number: int = 1) -> Task:
    X, y = faces(name)
    train, test = read_split(split_folder(name, n_train) / f"{number}.mat", len(y))
    return X[train], y[train], X[test], y[test]


def curved(n_samples: int, n_features: int, dimension: int = 8) -> Array:
    """Points near a curved surface."""
    random = np.random.default_rng(0)
    bend = random.normal(size=(dimension, n_features))
    points = np.sin(random.random((n_samples, dimension)) @ bend)
    return points + random.normal(scale=0.02, size=points.shape)


def generated_task(n_train: int, n_features: int, n_classes: int) -> Task:
    """Each class is the same curved surface, moved a little. At most 2,000 samples are tested."""
    count = n_train + min(n_train, 2000)
    y = np.arange(count) % n_classes
    shifts = np.random.default_rng(1).normal(scale=0.4, size=(n_classes, n_features))
    X = curved(count, n_features, min(8, n_features // 2)) + shifts[y]
    return X[:n_train], y[:n_train], X[n_train:], y[n_train:]
