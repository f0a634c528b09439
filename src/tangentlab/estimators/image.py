"""The methods for images. Each row of X is an image, line after line."""

from tangentlab.estimators.base import ImageRecognition


class ModularPCA(ImageRecognition):
    """One PCA basis for all sub-images, and the nearest class mean (Gottumukkal and Asari 2004).

    n_components: weights for each sub-image. None: 20, where it has as many pixels.
    blocks: sub-images along each side. None: 4, or fewer in a small image.
    """

    n_components: int | None = None
    blocks: int | None = None
    image_shape: tuple[int, int] | None = None


class TwoDPCA(ImageRecognition):
    """Two-dimensional PCA, matched by summed column distances (Yang et al. 2004).

    n_components: columns of the projected image. None: 5, or the width.
    """

    n_components: int | None = None
    image_shape: tuple[int, int] | None = None


class B2DPCA(ImageRecognition):
    """Bilateral two-dimensional PCA, matched by Frobenius distance (Kong et al. 2005).

    n_components: rows and columns of the projected image. None: 10, or all that a side has.
    """

    n_components: int | None = None
    image_shape: tuple[int, int] | None = None


class K2DPCA(ImageRecognition):
    """Kernel PCA of the images' rows, matched by summed column distances (Kong et al. 2005).

    n_components: columns of the projected image. None: 10.
    gamma: the kernel is exp(−gamma · squared distance / its mean over the landmarks).
    landmarks: how many training rows the kernel PCA learns from. None: 500.
    """

    n_components: int | None = None
    gamma: float = 1.0
    landmarks: int | None = None
    image_shape: tuple[int, int] | None = None


class SuperResolution(ImageRecognition):
    """Recognition of shrunk images against a full-size gallery (Huang and He 2011).

    X is always at full size, and is shrunk here.

    n_components: coherent features. None: 30, where the small images have as many pixels.
    factor: by how much each side shrinks. None: 4, or less for a small image.
    gamma: the kernel is exp(−gamma · squared distance / its mean over the training samples).
    ridge: added to the kernel's diagonal. With 0 the map meets every training sample exactly.
    """

    n_components: int | None = None
    factor: int | None = None
    gamma: float = 0.3
    ridge: float = 0.001
    image_shape: tuple[int, int] | None = None
