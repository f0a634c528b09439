"""What `evaluate` writes and `summarize` gathers, read as results."""

import json

import h5py

from tangentlab.evaluation.candidates import Candidate, Search
from tangentlab.evaluation.results import Outcome, Result
from tangentlab.model import hdf5


def read_result(name: str, method: str, group: h5py.Group) -> Result:
    search, outcomes = hdf5.get_json(group, "search"), []
    for number in sorted(group["splits"], key=int):
        values = {key: value[()] for key, value in group["splits"][number].items()}
        outcomes.append(Outcome(**values | {"failures": json.loads(values["failures"])}))
    candidates = [Candidate(**candidate) for candidate in search["candidates"]]
    return Result(name, method, Search(candidates, search["left_out"]), outcomes)
