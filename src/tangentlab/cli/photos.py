"""What `init` proposes for images, and what it says will be done to them."""

import math
from collections import Counter
from dataclasses import dataclass, field

from tangentlab.catalogue.steps import DEFAULT_NETWORK, FACES
from tangentlab.catalogue.values import Settings
from tangentlab.config.experiment import OpenSet
from tangentlab.data.dataset import Dataset, Index
from tangentlab.data.kinds.images import DEFAULT_PIXELS, Images
from tangentlab.errors import InputError
from tangentlab.weights import how_to_install, is_installed
from tangentlab.weights.faces import CHECKSUMS, weight_file
from tangentlab.weights.networks import files_of

PEOPLE = 6  # with fewer, too few can play the strangers
FALSE_ACCEPT_RATES = (0.01, 0.05, 0.1)
SECONDS_AN_IMAGE = 0.2
PEOPLE_HINT = "If these are photographs of people, `init --faces` does far better."


@dataclass(frozen=True)
class ForImages:
    """keys: of the experiment."""

    remarks: list[str] = field(default_factory=list)
    keys: Settings = field(default_factory=dict)


def fetch_for_faces() -> None:
    for name in CHECKSUMS:
        weight_file(name)


def for_images(dataset: Dataset, faces: bool) -> ForImages:
    kind = dataset.kind
    if faces and not (isinstance(kind, Images) and kind.face):
        raise InputError("--faces is for a folder or archive of photographs. Leave it out.")
    if faces:
        return _for_faces(dataset.index)
    if not isinstance(kind, Images):
        return ForImages()
    size = kind.defaults()["size"]
    plain = f"The methods take them in grey at {size}; auto also tries their "
    plain += "colours and textures." if kind.colour else "textures."
    if kind.aligned or kind.n_values <= DEFAULT_PIXELS:
        return ForImages([plain])
    gain = (
        "On photographs, a pretrained network usually removes most of the errors. To use one, "
        f"run {how_to_install('photos')}, and then init again."
    )
    if not is_installed("photos"):
        return ForImages([plain, gain, PEOPLE_HINT])
    try:
        files_of(DEFAULT_NETWORK)
    except InputError as error:
        return ForImages([plain, f"No network is used, since {error}", PEOPLE_HINT])
    minutes = math.ceil(len(dataset.index) * SECONDS_AN_IMAGE / 60)
    network = (
        f"The methods take the features of {DEFAULT_NETWORK}, which sees each image at 224x224. "
        f"That takes about {minutes} min on one core, once."
    )
    return ForImages([network, PEOPLE_HINT], {"preprocess": {"network": DEFAULT_NETWORK}})


def _for_faces(index: Index) -> ForImages:
    keys: Settings = {"preprocess": {"crop": "face", "network": FACES}}
    remarks = ["The methods take the features of dlib's network. Its models are biometric data."]
    sizes = sorted(Counter(index.labels).values())
    # At worst the people with most photos are the strangers, and half of the others' are tested.
    known = sizes[: -math.ceil(OpenSet.unknown_classes * len(sizes)) or None]
    rate = next((rate for rate in FALSE_ACCEPT_RATES if rate * (sum(known) // 2) >= 1), None)
    if not rate or sum(size > 1 for size in sizes) < PEOPLE:
        remarks.append(
            f'A stranger gets the nearest name: answering "unknown" takes {PEOPLE} people, '
            "with about five photos each."
        )
        return ForImages(remarks, keys)
    remarks.append(f'Strangers get "unknown". The threshold aims to let {rate:.0%} of them pass.')
    return ForImages(remarks, keys | {"open_set": {"false_accept_rate": rate}})
