"""The installed versions of the libraries whose upgrade can change a result."""

from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version

# By the name under which each is imported.
DISTRIBUTIONS = {
    "PIL": "pillow",
    "dlib": "dlib",
    "faiss": "faiss-cpu",
    "h5py": "h5py",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "natsort": "natsort",
    "numpy": "numpy",
    "pi_heif": "pi-heif",
    "pyarrow": "pyarrow",
    "pymatreader": "pymatreader",
    "python_calamine": "python-calamine",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "soundfile": "soundfile",
    "torch": "torch",
    "transformers": "transformers",
}


def versions() -> dict[str, str]:
    found = dict.fromkeys(DISTRIBUTIONS, "")
    for module, distribution in DISTRIBUTIONS.items():
        with suppress(PackageNotFoundError):
            found[module] = version(distribution)
    return found


@cache
def installed_version(module: str) -> str:
    """Of a library that is not among ours, which takes a search."""
    if module in DISTRIBUTIONS:
        return ""
    return " ".join(map(version, sorted(packages_distributions().get(module, []))))
