"""The receipt beside a job's file, by which a later run knows whether that file is still good."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tangentlab.files import atomic, checksum, remove_drafts
from tangentlab.planning.digests import source_digest
from tangentlab.planning.jobs import results_of

CHANGED = {
    "settings": "its settings changed",
    "data": "its data changed",
    "inputs": "the data or settings of an earlier stage changed",
}


@dataclass(frozen=True)
class Receipt:
    """used: each source file and library that the job or one before it had loaded, with its digest
    or version. So however code is imported, an edit to it reruns just the jobs that ran it.

    files: the checksum of all that it wrote, by path within the results folder.
    facts: measurements by which later jobs are sized; of the report, its verdicts.
    """

    fingerprint: dict[str, str] = field(default_factory=dict)
    used: list[list[str]] = field(default_factory=list)
    files: dict[str, int] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, output: Path) -> "Receipt":
        """An empty one where there is none that can be read."""
        try:
            return cls(**json.loads(_path(output).read_text()))
        except (OSError, ValueError, TypeError):
            return cls()

    def write(self, output: Path) -> None:
        with atomic(_path(output)) as draft:
            draft.write_text(json.dumps(vars(self)))

    def outdated(self, fingerprint: Mapping[str, str], current: Mapping[str, str]) -> str | None:
        """Why the job, run now, could write something else. current: digests and versions."""
        if not self.fingerprint:
            return "it did not finish, or an earlier version ran it"
        for part, reason in CHANGED.items():
            if self.fingerprint.get(part) != fingerprint[part]:
                return reason

        def now(name: str) -> str | None:
            return source_digest(Path(name)) if name.startswith("./") else current.get(name)

        changed = (name for name, state in self.used if now(name) != state)
        return next((f"{name} changed" for name in changed), None)

    def damaged(self, output: Path, of_file: Callable[[Path], int] = checksum) -> str | None:
        for name, expected in self.files.items():
            path = results_of(output) / name
            if not path.is_file():
                return f"{path} is missing"
            if of_file(path) != expected:
                return f"{path} is not as it was written"
        return None


def _path(output: Path) -> Path:
    return output.with_suffix(".json")


def revoke(output: Path) -> None:
    _path(output).unlink(missing_ok=True)
    remove_drafts(_path(output))
