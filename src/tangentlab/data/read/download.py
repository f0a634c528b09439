"""Fetching a data set from its owner."""

from pathlib import Path

import pooch

from tangentlab.errors import InputError
from tangentlab.files import atomic

SECONDS = 60


def download(url: str, sha256: str, path: Path) -> None:
    """`path` appears only once it is whole and has the checksum."""
    remedy = (
        f"If you have the file, or can get it another way, put it at {path}; it is used as it is."
    )
    with atomic(path) as draft:
        try:
            pooch.HTTPDownloader(progressbar=True, timeout=SECONDS)(url, str(draft), None)
        except OSError as error:
            raise InputError(f"could not download {url} ({error}). {remedy}") from None
        found = pooch.file_hash(str(draft))
        if found != sha256:
            raise InputError(
                f"{url} has the checksum {found}, not {sha256}, so it was not kept. {remedy}"
            )
