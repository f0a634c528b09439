"""A model's HDF5 file. It is written in the oldest format that can hold the model."""

import json
import os
from pathlib import Path
from typing import Any

import h5py

from tangentlab.catalogue.parts import FORMAT_1
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import Images
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError, located
from tangentlab.model import hdf5, parts
from tangentlab.model.calibration import Calibration
from tangentlab.model.trained import Model
from tangentlab.prepare.recipe import Recipe

FORMAT = "tangentlab model"
FORMAT_VERSION = 2
WHERE = "Models are in results/*/models/."
# The keys of `preprocess` in format 1, each with the values that it can hold, the default first.
STEPS_1 = {
    "illumination": ("none", "tan_triggs", "equalize"),
    "features": ("pixels", "gradients", "gabor", "texture"),
    "augment": ("none", "mirror", "shift", "both"),
    "normalize": ("none", "unit", "standard"),
}


def save(model: Model, path: Path) -> None:
    kind, choices = model.recipe.kind, model.recipe.choices
    defaults = {"size": None} | {key: values[0] for key, values in STEPS_1.items()}
    with hdf5.create(path, sealed=True) as file:
        file.attrs.update(
            format=FORMAT,
            method=model.method,
            params=json.dumps(model.params),
            preprocessing=json.dumps(defaults | choices),
            n_features=model.n_features,
            calibration=json.dumps(vars(model.calibration)),
            column_major=kind.column_major,
            from_rows=isinstance(kind, Images) and kind.from_rows,
            aligned=kind.aligned,
        )
        if kind.reading:
            file.attrs["reading"] = json.dumps(kind.reading)
        if isinstance(kind, Table) and kind.medians:
            file["medians"] = kind.medians
        if kind.image:
            file.attrs["image"] = tuple(kind.image)
        if isinstance(kind, Images) and kind.white:
            file.attrs["white"] = kind.white
        for name, texts in ("classes", model.classes), ("columns", kind.columns):
            file.create_dataset(name, data=texts, dtype=h5py.string_dtype())
        parts.put(file, "recogniser", model.recogniser)
        file.attrs["format_version"] = 1 if _fits_format_1(file, model.recipe) else 2
        if file.attrs["format_version"] > 1:
            hdf5.put_json(file, "data", kind.to_json())


def _fits_format_1(file: h5py.File, recipe: Recipe) -> bool:
    names = set[str]()
    file.visititems(lambda _, node: names.add(node.attrs.get("kind", "sequence")))
    return (
        names <= {"sequence", *FORMAT_1}
        and all(s.key == "size" or s.value in STEPS_1.get(s.key, ()) for s in recipe.steps)
        and _kind(file) == recipe.kind
    )


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model that the workflow's `train` rule wrote."""
    with located(path):
        try:
            sealed = hdf5.is_sealed(Path(path))
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}. {WHERE}") from None
        try:
            with hdf5.read(Path(path)) as file:
                _check_format(file)
                if sealed and hdf5.is_self_contained(file):
                    return _read(file)
        except InputError:
            raise
        except (
            OSError,
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            RuntimeError,
            ImportError,
        ):
            if sealed:
                raise InputError(
                    "this model has parts that this tangentlab cannot read. Upgrade tangentlab, "
                    "or train it again."
                ) from None
        raise InputError(
            "this is not a whole model file: it is truncated, damaged or something else. "
            f"Copy it again, or run the workflow again. {WHERE}"
        )


def _check_format(file: h5py.File) -> None:
    if "format" not in file.attrs:
        raise InputError(f"this is not a tangentlab model. {WHERE}")
    if (version := file.attrs["format_version"]) > FORMAT_VERSION:
        raise InputError(
            f"this model has format {version}, which is newer than the {FORMAT_VERSION} that this "
            "tangentlab reads. Upgrade tangentlab."
        )


def _kind(file: h5py.File) -> Kind:
    if "data" in file:
        return Kind.from_json(hdf5.get_json(file, "data"))
    attrs, columns = file.attrs, file["columns"].asstr()[()].tolist()
    shared: dict[str, Any] = {
        "columns": columns,
        "column_major": bool(attrs["column_major"]),
        "aligned": bool(attrs["aligned"]),
        "reading": json.loads(attrs.get("reading", "{}")),
    }
    if "image" not in attrs:
        medians = file["medians"][()].tolist() if "medians" in file else []
        return Table(int(attrs["n_features"]), medians=medians, **shared)
    (height, width), from_rows = attrs["image"].tolist(), bool(attrs["from_rows"])
    white = int(attrs.get("white", 0)) or None
    return Images(height, width, from_rows, white, **shared)


def _read(file: h5py.File) -> Model:
    recipe = Recipe.from_json(_kind(file), json.loads(file.attrs["preprocessing"]))
    return Model(
        method=file.attrs["method"],
        params=json.loads(file.attrs["params"]),
        classes=file["classes"].asstr()[()].tolist(),
        recipe=recipe,
        n_features=int(file.attrs["n_features"]),
        recogniser=parts.get(file["recogniser"]),
        calibration=Calibration(**json.loads(file.attrs.get("calibration", "{}"))),
    )
