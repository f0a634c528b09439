"""The steps of preprocessing, in the order in which they run.

Steps that learn see rows of features, so they come after all that need more than that.
"""

from collections.abc import Callable
from typing import Any

from tangentlab.catalogue.specs import StepSpec
from tangentlab.catalogue.values import Number, Value, at_least, image_size, one_of
from tangentlab.errors import InputError

IMAGES, TABLE = ("images",), ("table",)
SIGNALS, SPECTRA = ("signals",), ("spectra",)
ORDER = Number("0, 1 or 2", lambda order: 0 <= order <= 2, whole=True, also=("none",))
DEFAULT_NETWORK, FACES = "facebook/dinov2-small", "faces"


def network_name(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return DEFAULT_NETWORK if value else "none"
    if not (isinstance(value, str) and value.strip()):
        raise InputError(f"give a name on Hugging Face, a folder or {FACES}, not {value!r}.")
    return value


# fmt: off
STEPS = [
    StepSpec("crop", "face", "", IMAGES, on_reading=True),
    StepSpec("size", image_size, "prepare.images.resize.resized", IMAGES),
    StepSpec("illumination", "tan_triggs", "prepare.images.illumination.tan_triggs", IMAGES),
    StepSpec("illumination", "equalize", "prepare.images.illumination.equalize", IMAGES),
    StepSpec("augment", "mirror", "prepare.images.augment.mirrored", IMAGES, copies=True),
    StepSpec("augment", "shift", "prepare.images.augment.shifted", IMAGES, copies=True),
    StepSpec("augment", "both", "prepare.images.augment.both", IMAGES, copies=True),
    StepSpec("features", "gradients", "prepare.images.descriptors.gradients", IMAGES,
             describes=True),
    StepSpec("features", "gabor", "prepare.images.descriptors.gabor", IMAGES, describes=True),
    StepSpec("features", "texture", "prepare.images.descriptors.texture", IMAGES, describes=True),
    StepSpec("segment", at_least(4, "none"), "prepare.signals.segments", SIGNALS),
    StepSpec("features", "log_spectrum", "prepare.signals.log_spectrum", SIGNALS, describes=True),
    StepSpec("features", "statistics", "prepare.signals.statistics", SIGNALS, describes=True),
    StepSpec("scatter", "snv", "prepare.spectra.snv", SPECTRA),
    StepSpec("derivative", ORDER, "prepare.spectra.derivative", SPECTRA),
    StepSpec("features", "lbp", "prepare.images.patterns.lbp", IMAGES, describes=True),
    StepSpec("features", "colour", "prepare.images.colour.colour", IMAGES, describes=True,
             in_colour=True),
    StepSpec("features", "mixed", "prepare.images.colour.mixed", IMAGES, describes=True,
             in_colour=True),
    StepSpec("network", network_name, "prepare.photos.network.described", IMAGES, describes=True,
             in_colour=True),
    StepSpec("missing", "median", "prepare.tables.filled", TABLE, learns=True),
    StepSpec("categories", "one_hot", "prepare.tables.one_hot", TABLE, learns=True, sees_kind=True),
    StepSpec("normalize", "unit", "prepare.scaling.unit_length"),
    StepSpec("normalize", "standard", "prepare.scaling.standardised", learns=True),
]
# fmt: on

KEYS = list(dict.fromkeys(step.key for step in STEPS))


def no_step(key: str) -> str:
    """The value with which a key does nothing."""
    return "pixels" if key == "features" else "none"


def check_of(key: str) -> Callable[[Any], Value]:
    values = [step.value for step in STEPS if step.key == key]
    words = [value for value in values if isinstance(value, str)]
    return next((value for value in values if callable(value)), one_of(no_step(key), *words))


def step_for(key: str, value: Value) -> StepSpec | None:
    if value in (None, no_step(key)):
        return None
    for step in STEPS:
        if step.key == key and (step.value == value or callable(step.value)):
            return step
    raise InputError(f"there is no step {key}: {value} here. Upgrade tangentlab.")
