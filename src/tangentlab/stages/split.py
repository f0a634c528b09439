"""Draw the splits and their inner folds, and check every entry's settings against them."""

from pathlib import Path

from tangentlab.config.experiment import Entry
from tangentlab.config.split import SplitRule
from tangentlab.errors import located
from tangentlab.evaluation.copies import identities
from tangentlab.evaluation.splits import Splitter
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset, joint_index
from tangentlab.stages.stored.splits import write_splits


def run(
    job: RunningJob,
    datasets: list[Path],
    rule: SplitRule,
    files: list[str],
    unknown_classes: float | None,
    entries: dict[str, Entry],
) -> None:
    with located(job.where):
        stored = list(map(StoredDataset, datasets))
        index, n_own = joint_index(stored), len(stored[0].index)
        samples = [dataset.like(stored[0]) for dataset in stored]
        copies = identities(samples, stored[0].kind, index.encoded_labels()[1])
        del samples
        splitter = Splitter(index, rule, copies)
        splits = splitter.splits(n_own, files, unknown_classes)
    with job.create() as file:
        write_splits(file, splitter, splits, splitter.final(n_own), copies)
    # After the receipt, since the splits owe nothing to the code of the methods that are checked.
    if not job.keep_going:
        from tangentlab.stages.checks import check_entries

        check_entries(entries, datasets, job.output, job.memory_gb)
