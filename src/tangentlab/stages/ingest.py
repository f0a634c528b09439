"""Read a data set into HDF5."""

from pathlib import Path

from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset
from tangentlab.errors import InputError
from tangentlab.planning.digests import sample_content
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import write_dataset


def run(job: RunningJob, source: Source, digests: dict[str, str]) -> None:
    if source.url and source.sha256 and not source.place.exists():
        from tangentlab.data.read.download import download

        download(source.url, source.sha256, source.place)
    dataset = read_dataset(source)
    for path, expected in digests.items():
        if sample_content(Path(path)) != expected:
            raise InputError(f"{path} changed during this run. Start the run again.")
    with job.create() as file:
        write_dataset(file, dataset, next(iter(digests.values()), ""))
