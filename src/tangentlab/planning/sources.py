"""The files that a configuration names, and the digests by which a change to them is noticed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tangentlab.config.experiment import Experiment
from tangentlab.config.source import Source
from tangentlab.config.split import SplitRule
from tangentlab.data.formats import sibling_labels
from tangentlab.errors import InputError
from tangentlab.planning.digests import Digests


@dataclass(frozen=True)
class DataFolder:
    """The configuration's `data_dir`. Without `digests`, files are only checked to be there."""

    root: str
    digests: Digests | None = None

    def path(self, written: str) -> Path:
        return Path(self.root).expanduser() / Path(written).expanduser()

    def digest(self, path: Path) -> str:
        try:
            path.stat()
            return self.digests.samples(path) if self.digests else ""
        except OSError as error:
            raise InputError(
                f"cannot read {error.filename}: {error.strerror}. "
                f"Check the path; relative ones start at data_dir, now {self.root!r}."
            ) from None


def resolve(source: Source, folder: DataFolder) -> tuple[Source, dict[str, str]]:
    """What a reader needs of the source, and the digest of each file or folder, by path."""
    reading = replace(source, show_samples=True, obtain=None)
    if not source.path:
        return reading, {}
    places = [folder.path(written) for written in source.path]
    path = next((place for place in places if place.exists()), places[0])
    if not path.exists() and source.url and source.sha256:
        # The download will have this digest, so the run after it finds nothing changed.
        digests = {str(path): source.sha256}
    elif not path.exists() and (source.obtain or len(places) > 1):
        raise InputError(
            f"the data is not here. {(source.obtain or '').strip()}\n"
            f"Put it at {' or '.join(map(str, places))}, or set data_dir, now {folder.root!r}."
        )
    else:
        digests = {str(path): folder.digest(path)}
    others: dict[str, Any] = {key: str(f) for key, f in _companions(source, folder, path).items()}
    digests |= {file: folder.digest(Path(file)) for file in others.values()}
    return replace(reading, path=[str(path)], **others), digests


def _companions(source: Source, folder: DataFolder, path: Path) -> dict[str, Path]:
    """The other files that the reader opens. `labels` may also name a variable, or be none."""

    def find(written: str) -> Path:
        inside = path / written
        return (
            inside
            if inside.is_file() and not folder.path(written).exists()
            else folder.path(written)
        )

    found = {}
    if source.corrections:
        found["corrections"] = find(source.corrections)
    if source.eyes:
        found["eyes"] = find(source.eyes)
        if source.obtain and not found["eyes"].exists():
            raise InputError(
                f"the table of eye centres is not here. {source.obtain.strip()}\n"
                f"Put it at {found['eyes']}."
            )
    if source.labels and source.labels != "none":
        file = find(source.labels)
        if file.is_file() or file.suffix:
            found["labels"] = file
    elif not (source.labels or source.label_pattern) and (sibling := sibling_labels(path)):
        found["labels"] = sibling
    return found


def with_fallback(experiment: Experiment, folder: DataFolder) -> tuple[Experiment, str | None]:
    """Draw seeded splits where published ones are absent, with a notice that says so."""
    rule = experiment.split
    if not (rule.files and rule.fallback_per_class) or folder.path(rule.files).exists():
        return experiment, None
    notice = f"The split files {rule.files} are absent, so seeded splits are drawn instead."
    count, description = rule.fallback_per_class, f"{experiment.description or ''} {notice}".strip()
    drawn = replace(rule, files=None, fallback_per_class=None, train_per_class=count)
    return replace(experiment, split=drawn, description=description), notice


def split_files(rule: SplitRule, data: DataFolder) -> list[Path]:
    if not rule.files:
        return []
    folder = data.path(rule.files)
    found = (file for file in folder.glob("*.mat") if not file.name.startswith("."))
    files = sorted(found, key=lambda file: (len(file.name), file.name))  # 2.mat before 10.mat
    if not files:
        raise InputError(f"{folder} is not a folder of .mat split files. Check the path.")
    if len(files) < (rule.repeats or 0):
        raise InputError(f"{folder} holds only {len(files)} splits. Use fewer repeats.")
    return files[: rule.repeats]
