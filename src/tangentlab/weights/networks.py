"""The files of a network: a folder, a name on Hugging Face, or dlib's for faces."""

import hashlib
from contextlib import suppress
from pathlib import Path

from tangentlab.catalogue.steps import FACES
from tangentlab.errors import InputError
from tangentlab.weights import FOLDER_VARIABLE, faces, own_folder, require, sha256

SETTINGS = ("config.json", "preprocessor_config.json")
TENSORS = ("model*.safetensors", "model.safetensors.index.json")

# Which weights a recipe was made with: their `sha256`, and their `folder` or their `revision`.
Pin = dict[str, str]


def files_of(network: str, pin: Pin | None = None) -> list[Path]:
    """network: a folder is an absolute path or starts with a dot. Weights not here are fetched."""
    if network == FACES:
        return [faces.weight_file(faces.NETWORK)]
    require("photos", f"the network {network}")
    if not is_folder(network):
        return _from_hub(network, pin["revision"] if pin else None)
    folder = Path(pin["folder"] if pin else network)
    if pin and not folder.exists() and (moved := own_folder()):
        folder = moved / folder.name
    if not folder.is_dir():
        elsewhere = f", or into the folder that {FOLDER_VARIABLE} names" if pin else ""
        raise InputError(f"the network's folder is missing. Put it at {folder}{elsewhere}.")
    return _files_in(folder, network)


def is_folder(network: str) -> bool:
    return network.startswith(".") or Path(network).is_absolute()


def pin_of(network: str) -> Pin:
    files = files_of(network)
    folder, pin = files[0].parent, {"sha256": _checksum(files)}
    if is_folder(network):
        return pin | {"folder": str(folder.resolve())}
    return pin if network == FACES else pin | {"revision": folder.name}


def pinned_files(network: str, pin: Pin) -> list[Path]:
    files = files_of(network, pin)
    if (found := _checksum(files)) != pin["sha256"]:
        raise InputError(
            f"the weights in {files[0].parent} have the checksum {found[:12]}, and the model was "
            f"trained with {pin['sha256'][:12]}. Put those back, or train it again."
        )
    return files


def _checksum(files: list[Path]) -> str:
    """Of one file, its SHA-256. Of several, that of what `sha256sum` prints for them."""
    listed = "".join(f"{sha256(file)}  {file.name}\n" for file in files)
    return hashlib.sha256(listed.encode()).hexdigest() if files[1:] else sha256(files[0])


def _files_in(folder: Path, network: str) -> list[Path]:
    for pattern in (*SETTINGS, TENSORS[0]):
        if not any(folder.glob(pattern)):
            raise InputError(
                f"the network {network} has no {pattern.replace('*', '')}. Give one with "
                "safetensors weights, as `save_pretrained` writes a model and its image processor."
            )
    return sorted(file for pattern in SETTINGS + TENSORS for file in folder.glob(pattern))


def _from_hub(name: str, revision: str | None) -> list[Path]:
    """What is on disk is used without asking the hub, so that a node needs no connection."""
    from huggingface_hub import snapshot_download

    def snapshot(offline: bool) -> Path:
        wanted = [*SETTINGS, *TENSORS]
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=wanted, local_files_only=offline
            )
        )

    with suppress(OSError, ValueError):
        return _files_in(snapshot(offline=True), name)
    try:
        folder = snapshot(offline=False)
    except Exception as error:  # the hub's client passes on those of its HTTP library too
        raise InputError(
            f"the network {name} is no folder, and could not be fetched from Hugging Face "
            f"({type(error).__name__}). Check the name, and run this once with a connection."
        ) from None
    return _files_in(folder, name)
