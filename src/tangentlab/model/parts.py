"""Writing what was learned into HDF5 part by part, and reading it back."""

from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any

import h5py
import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.catalogue.parts import PARTS
from tangentlab.catalogue.steps import STEPS
from tangentlab.errors import InputError
from tangentlab.numerics import Learned

NAMES = {home: name for name, home in PARTS.items()}
OWNERS = {s.name: s.module for s in METHODS.values()} | {s.name: s.module for s in STEPS}


def name_of(cls: type) -> str:
    module = cls.__module__.removeprefix("tangentlab.")
    if name := NAMES.get(f"{module}.{cls.__name__}"):
        return name
    for owner in (owner for owner, home in OWNERS.items() if home == module):
        return f"{owner}.{cls.__name__}"
    raise TypeError(f"{cls} has no name in a model. Give it one in catalogue/parts.py")


def class_of(name: str) -> type[Learned]:
    owner, _, own = name.rpartition(".")
    home = PARTS.get(name) or (f"{OWNERS[owner]}.{own}" if owner in OWNERS else "")
    module, _, own = home.rpartition(".")
    cls = getattr(import_module(f"tangentlab.{module}"), own, None) if home else None
    if not (isinstance(cls, type) and issubclass(cls, Learned)):
        raise InputError(f"{name!r} is not a part of any model here. Upgrade tangentlab.")
    return cls


def put(group: h5py.Group, name: str, value: Any, training: Any = None) -> None:
    """Write something learned: a dataclass or tuple as a group, an array as a dataset.

    The array `training` is left out and only referred to. The reader then has to supply it,
    as a function.
    """
    if value is None:
        return
    if value is training:
        group.create_group(name).attrs["kind"] = "training"
    elif isinstance(value, np.ndarray):
        group[name] = value
    elif isinstance(value, tuple):
        child = group.create_group(name)
        child.attrs["kind"] = "sequence"
        for position, item in enumerate(value):
            put(child, str(position), item, training)
    elif is_dataclass(value):
        child = group.create_group(name)
        child.attrs["kind"] = name_of(type(value))
        for field in fields(value):
            put(child, field.name, getattr(value, field.name), training)
    else:
        group.attrs[name] = value


def get(node: h5py.Group | h5py.Dataset, training: Any = None) -> Any:
    """Read back what `put` wrote. Only classes derived from `Learned` are ever built."""
    if isinstance(node, h5py.Dataset):
        return node[()]
    values = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in node.attrs.items()
    }
    kind = values.pop("kind")
    if kind == "training":
        return training()
    values |= {name: get(child, training) for name, child in node.items()}
    if kind == "sequence":
        return tuple(values[str(position)] for position in range(len(values)))
    return class_of(kind)(**values)
