"""The methods for images. Each row of X is an image, line after line."""

from tangentlab.estimators.base import ImageRecognition, parameters


@parameters
class ModularPCA(ImageRecognition):
    """One PCA basis for all sub-images, and the nearest class mean (Gottumukkal and Asari 2004).

    Parameters
    ----------
    n_components : int or None
        Weights for each sub-image. None: 20, where it has as many pixels.
    blocks : int or None
        Sub-images along each side. None: 4, or fewer in a small image.
    image_shape : (height, width) or None
        None: a square if the features make one, else a single column.
    """

    n_components: int | None = None
    blocks: int | None = None
    image_shape: tuple[int, int] | None = None


@parameters
class TwoDPCA(ImageRecognition):
    """Two-dimensional PCA, matched by summed column distances (Yang et al. 2004).

    Parameters
    ----------
    n_components : int or None
        Columns of the projected image. None: 5, or the width.
    image_shape : (height, width) or None
        None: a square if the features make one, else a single column.
    """

    n_components: int | None = None
    image_shape: tuple[int, int] | None = None


@parameters
class B2DPCA(ImageRecognition):
    """Bilateral two-dimensional PCA, matched by Frobenius distance (Kong et al. 2005).

    Parameters
    ----------
    n_components : int or None
        Rows and columns of the projected image. None: 10, or all that a side has.
    image_shape : (height, width) or None
        None: a square if the features make one, else a single column.
    """

    n_components: int | None = None
    image_shape: tuple[int, int] | None = None


@parameters
class K2DPCA(ImageRecognition):
    """Kernel PCA of the images' rows, matched by summed column distances (Kong et al. 2005).

    Parameters
    ----------
    n_components : int or None
        Columns of the projected image. None: 10.
    gamma : float
        The kernel is exp(−gamma · squared distance / its mean over the landmarks).
    landmarks : int or None
        How many training rows the kernel PCA learns from. None: 500.
    image_shape : (height, width) or None
        None: a square if the features make one, else a single column.
    """

    n_components: int | None = None
    gamma: float = 1.0
    landmarks: int | None = None
    image_shape: tuple[int, int] | None = None


@parameters
class SuperResolution(ImageRecognition):
    """Recognition of shrunk images against a full-size gallery (Huang and He 2011).

    X is always at full size, and is shrunk here.

    Parameters
    ----------
    n_components : int or None
        Coherent features. None: 30, where the small images have as many pixels.
    factor : int or None
        By how much each side shrinks. None: 4, or less for a small image.
    gamma : float
        The kernel is exp(−gamma · squared distance / its mean over the training samples).
    ridge : float
        Added to the kernel's diagonal. With 0 the map meets every training sample exactly.
    image_shape : (height, width) or None
        None: a square if the features make one, else a single column.
    """

    n_components: int | None = None
    factor: int | None = None
    gamma: float = 0.3
    ridge: float = 0.001
    image_shape: tuple[int, int] | None = None
