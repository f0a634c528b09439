"""What a running stage knows of its job, and how it hands in its work."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py

from tangentlab import __version__
from tangentlab.errors import InputError
from tangentlab.files import checksum, remove_drafts
from tangentlab.model import hdf5
from tangentlab.ownership import Ledger
from tangentlab.planning.digests import PACKAGE, Digests, outside_code
from tangentlab.planning.jobs import of_inputs, results_of
from tangentlab.planning.presence import announce
from tangentlab.planning.receipts import Receipt, revoke


@dataclass
class RunningJob:
    """A stage may add to `products`, and leave `facts` for later jobs and the run's ending.

    reason: why it runs again. versions: of the libraries, as planning found them.
    """

    output: Path
    where: str
    reason: str | None
    fingerprint: dict[str, str]
    products: list[Path]
    versions: dict[str, str]
    memory_gb: float | None
    keep_going: bool
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def results(self) -> Path:
        return results_of(self.output)

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.results)

    def begin(self, inputs: list[Path]) -> None:
        self._code = Digests().code()  # now, so that an edit during the job counts as one after it
        self._began = time.time()
        announce(self.results, "job")
        self.ledger.make_way(self.products)
        revoke(self.output)
        remove_drafts(self.output)
        receipts = {path: Receipt.of(path) for path in inputs}
        for path, receipt in receipts.items():
            if receipt.damaged(path):
                revoke(path)
                raise InputError(f"{path} was damaged. Run again, and it is recomputed.")
        if of_inputs([receipts[path].fingerprint for path in inputs]) != self.fingerprint["inputs"]:
            raise InputError("data or settings changed during this run. Start it again.")
        self._used = {(name, state) for each in receipts.values() for name, state in each.used}

    @contextmanager
    def create(self) -> Iterator[h5py.File]:
        """The job's file, to be written last: with it the job is done, and gets its receipt."""
        with hdf5.create(self.output) as file:
            file.attrs.update(fingerprint=json.dumps(self.fingerprint), tangentlab=__version__)
            yield file
        self.ledger.enter(self.products)
        sources = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
        self._used |= {item for item in self._code.items() if str(PACKAGE / item[0]) in sources}
        self._used |= {item for item in self.versions.items() if item[0] in sys.modules}
        self._used |= outside_code(self._began).items()
        written = (self.output, *self.products)
        files = {str(path.relative_to(self.results)): checksum(path) for path in written}
        Receipt(self.fingerprint, sorted(map(list, self._used)), files, self.facts).write(
            self.output
        )
