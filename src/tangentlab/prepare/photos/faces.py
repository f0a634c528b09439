"""dlib's ResNet, which gives 128 numbers that lie close for two faces of one person."""

from pathlib import Path

import numpy as np
from PIL import Image

from tangentlab.data.read.images.eyes import FACE
from tangentlab.prepare.photos.network import Describer


def load(weights: Path) -> Describer:
    import dlib

    network = dlib.face_recognition_model_v1(str(weights))
    return lambda photo: np.array(
        network.compute_face_descriptor(np.asarray(Image.fromarray(photo).resize(FACE.size)))
    )
