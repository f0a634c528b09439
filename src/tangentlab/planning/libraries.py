"""The installed versions of the libraries whose upgrade can change a result."""

from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

# By the name under which each is imported.
DISTRIBUTIONS = {
    "PIL": "pillow",
    "faiss": "faiss-cpu",
    "h5py": "h5py",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "natsort": "natsort",
    "numpy": "numpy",
    "pyarrow": "pyarrow",
    "pymatreader": "pymatreader",
    "python_calamine": "python-calamine",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}


def versions() -> dict[str, str]:
    found = dict.fromkeys(DISTRIBUTIONS, "")
    for module, distribution in DISTRIBUTIONS.items():
        with suppress(PackageNotFoundError):
            found[module] = version(distribution)
    return found
