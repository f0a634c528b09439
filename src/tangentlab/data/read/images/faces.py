"""Finding the face that a photograph is of, with dlib."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tangentlab.numerics import Array
from tangentlab.weights.faces import LANDMARKS, weight_file

# The detector sees faces from about 80 pixels across. It is shown a photograph at growing sizes.
FIRST_PIXELS, MOST_PIXELS = 2**18, 2**24
ENLARGED_UP_TO = 2**22
SURE = 0.5  # a score that ends the search; what is no face stays below it
# Where dlib's network has its five landmarks: two corners of each eye, and the base of the nose.
TEMPLATE = np.array(
    [0.8596 + 0.2135j, 0.6461 + 0.2290j, 0.1206 + 0.2137j, 0.3341 + 0.2291j, 0.4901 + 0.6278j]
)
EYES = np.array([0.2273 + 0.2213j, 0.7528 + 0.2213j])


@dataclass(frozen=True)
class Face:
    """centre, width: in the photograph's pixels, with x + yj for a point.

    off_centre: 0 in the middle of the photograph, and 1 in a corner.
    """

    centre: complex
    width: float
    off_centre: float
    score: float

    @property
    def prominence(self) -> float:
        """Large, near the middle, and surely a face."""
        return self.width / (1 + 2 * self.off_centre**2) * min(1, (1 + self.score / SURE) / 2)


def find_eyes(grey: NDArray[Any]) -> tuple[Array | None, int]:
    """x and y of each eye of the main face, if there is one, and how many faces there are."""
    photo = Image.fromarray(grey if grey.dtype == np.uint8 else _stretched(grey))
    faces: list[Face] = []
    for zoom in _zooms(photo.width * photo.height):
        faces = _detected(photo, zoom) or faces
        if any(face.score >= SURE for face in faces):
            break
    if not faces:
        return None, 0
    return _eyes(photo, max(faces, key=lambda face: face.prominence)), len(faces)


@cache
def _dlib() -> tuple[Any, Any, Any]:
    weights = weight_file(LANDMARKS)
    import dlib

    return dlib.get_frontal_face_detector(), dlib.shape_predictor(str(weights)), dlib.rectangle


def _stretched(grey: NDArray[Any]) -> NDArray[np.uint8]:
    values = grey.astype(np.float32) - grey.min()
    return (255 * values / (values.max() or 1)).round().astype(np.uint8)


def _zooms(n_pixels: int) -> Iterator[float]:
    largest = min(2 if 4 * n_pixels <= ENLARGED_UP_TO else 1, math.sqrt(MOST_PIXELS / n_pixels))
    zoom = min(1.0, math.sqrt(FIRST_PIXELS / n_pixels))
    while zoom < 0.8 * largest:
        yield zoom
        zoom *= 2
    yield largest


def _detected(photo: Image.Image, zoom: float) -> list[Face]:
    size = math.ceil(photo.width * zoom), math.ceil(photo.height * zoom)
    boxes, scores, _ = _dlib()[0].run(np.asarray(photo.resize(size, Image.Resampling.BILINEAR)), 0)
    middle, faces = complex(*photo.size) / 2, []
    for box, score in zip(boxes, scores, strict=True):
        centre = complex(box.dcenter().x, box.dcenter().y) / zoom
        faces.append(Face(centre, box.width() / zoom, abs(centre / middle - 1), score))
    # A doubtful find near the edge is a bystander, or no face at all.
    return [face for face in faces if face.score >= SURE * face.off_centre]


def _eyes(photo: Image.Image, face: Face) -> Array:
    """Where the template's eyes land when it is fitted to all five landmarks.

    The eyes themselves close up as a head turns, and a crop by them alone would zoom in.
    """
    _, landmarks, rectangle = _dlib()
    corners = (face.centre + sign * face.width * (0.5 + 0.5j) for sign in (-1, 1))
    box = rectangle(*(round(part) for corner in corners for part in (corner.real, corner.imag)))
    points = np.array([complex(p.x, p.y) for p in landmarks(np.asarray(photo), box).parts()])
    template = TEMPLATE - TEMPLATE.mean()
    turn = np.vdot(template, points) / np.vdot(template, template)
    eyes = points.mean() + turn * (EYES - TEMPLATE.mean())
    return np.column_stack([eyes.real, eyes.imag])
