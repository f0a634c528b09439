"""dlib's two weight files."""

import bz2
import shutil
from pathlib import Path

from tangentlab.errors import InputError
from tangentlab.files import atomic
from tangentlab.weights import FOLDER_VARIABLE, own_folder, require, sha256

SITE = "http://dlib.net/files"
LANDMARKS = "shape_predictor_5_face_landmarks.dat"
NETWORK = "dlib_face_recognition_resnet_model_v1.dat"
CHECKSUMS = {
    LANDMARKS: "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
    NETWORK: "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
}
SECONDS = 60


def weight_file(name: str) -> Path:
    """In the user's folder if there is one, or else in the cache, to which it is fetched once."""
    require("faces", "working with faces")
    folder = own_folder()
    path = folder / name if folder else _fetched(name)
    if not path.is_file():
        raise InputError(f"{path} is missing. {_remedy(name)}")
    if sha256(path) != CHECKSUMS[name]:
        raise InputError(f"{path} has another checksum than dlib's weights. {_remedy(name)}")
    return path


def _remedy(name: str) -> str:
    return f"Unpack {SITE}/{name}.bz2 into a folder, and name that in {FOLDER_VARIABLE}."


def _fetched(name: str) -> Path:
    import pooch

    path = pooch.os_cache("tangentlab") / name
    if path.exists():
        return path
    from tempfile import TemporaryFile

    try:
        with atomic(path) as draft, TemporaryFile() as packed:
            download = pooch.HTTPDownloader(progressbar=True, timeout=SECONDS)
            download(f"{SITE}/{name}.bz2", packed, None)
            packed.seek(0)
            with draft.open("wb") as unpacked:
                shutil.copyfileobj(bz2.BZ2File(packed), unpacked)
            if sha256(draft) != CHECKSUMS[name]:
                raise InputError(f"the download of {name} has a wrong checksum. {_remedy(name)}")
    except (OSError, EOFError) as error:
        cause = type(error).__name__
        raise InputError(f"could not download {name} ({cause}). {_remedy(name)}") from None
    return path
