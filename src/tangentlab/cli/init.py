"""`tangentlab init`: say what the data is, and write a configuration that suits it."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from tangentlab.cli.options import as_options
from tangentlab.cli.photos import fetch_for_faces, for_images
from tangentlab.cli.proposal import propose
from tangentlab.config.parse import parse
from tangentlab.config.section import as_written
from tangentlab.data.dataset import Dataset
from tangentlab.data.read import read_dataset
from tangentlab.errors import InputError, first_few
from tangentlab.files import atomic
from tangentlab.planning.sources import DataFolder, resolve

CONFIG = Path("config.yaml")
MEANINGS = {
    "baseline": "the nearest neighbour, with no projection",
    "pca": "principal components",
    "lltsa": "linear local tangent space alignment",
    "ndane": "the class whose local polynomial reconstructs a sample best",
    "semi_lltsa": "a discriminant that learns from the unlabelled samples too",
    "auto": "the best method and preprocessing, chosen by cross-validation",
}
PREPROCESS_HINTS = {
    "images": "preprocess: {size: 32x32}  # smaller images are quicker",
    "signals": "preprocess: {features: statistics, normalize: standard}  # instead of log_spectrum",
    "spectra": "preprocess: {scatter: snv, derivative: 1}  # takes out gain and baseline",
    "table": "preprocess: {normalize: none}  # for features on one scale; the default is standard",
}
TEMPLATE = """\
# A value is fixed, a list is searched, and a setting left out is searched over a default grid.
# Run this with: tangentlab run --cores 2
results: results

datasets:
{found}
  {name}:
{source}

experiments:
  {name}:
    dataset: {name}
{keys}
    # {why}
    # Settings are chosen inside each training part, so the test part stays unseen.
    split: {split}
    # An entry can fix or list its settings, as in lltsa: {{n_components: [2, 10], metric: cosine}}
    methods:
{methods}
"""


def init(data: str, force: bool = False, faces: bool = False, **keys: Any) -> None:
    if CONFIG.exists() and not force:
        raise InputError(f"{CONFIG} is here already. Use another folder, or --force to replace it.")
    name, source = _name(Path(data)), {"path": data} | keys
    if faces:
        fetch_for_faces()
    dataset = _read(name, source | {"crop": "face"} if faces else source)
    print(as_options("\n".join(found := describe(dataset))))
    proposal, images = propose(dataset), for_images(dataset, faces)
    print(*(remarks := images.remarks + proposal.remarks), "", sep="\n")
    source |= {
        key: as_written(value) for key, value in dataset.index.found.items() if key not in source
    }
    printable = ("".join(filter(str.isprintable, line)) for line in found + remarks)
    text = TEMPLATE.format(
        name=_inline(name),
        found="\n".join(f"  # {line}" for line in printable),
        source="\n".join(f"    {key}: {_inline(value)}" for key, value in source.items()),
        keys="\n".join(f"    {key}: {_inline(value)}" for key, value in images.keys.items())
        or f"    # {PREPROCESS_HINTS[dataset.kind.name]}",
        why=proposal.why,
        split=_inline(as_written(proposal.split)),
        methods="\n".join(f"      {name}: {{}}  # {MEANINGS[name]}" for name in proposal.methods),
    )
    with atomic(CONFIG) as draft:
        draft.write_text(text, encoding="utf-8")
    print(f"Wrote {CONFIG}. Next: tangentlab run")
    print(f"The report will be results/report.html, and the models in results/{name}/models/.")


def _name(data: Path) -> str:
    name = re.sub(r"[^\w-]+", "-", data.resolve().name.partition(".")[0]).strip("-")[:40]
    return "data" if name.lower() in ("", "cache", "logs") else name


def _read(name: str, source: dict[str, Any]) -> Dataset:
    """Through the same checks and the same reader as the workflow."""
    experiment = {"dataset": name, "methods": {"pca": {}}}
    config = parse({"datasets": {name: source}, "experiments": {name: experiment}})
    return read_dataset(resolve(config.datasets[name], DataFolder("."))[0])


def describe(dataset: Dataset) -> list[str]:
    index = dataset.index
    lines = [f"{dataset.kind.describe(len(index))}."]
    if index.labels:
        classes, sizes = index.encoded_labels()[0], Counter(filter(None, index.labels)).values()
        each = min(sizes) if min(sizes) == max(sizes) else f"{min(sizes)} to {max(sizes)}"
        lines.append(f"{len(classes)} classes of {each} samples: {first_few(classes)}.")
        spellings = Counter(name.casefold() for name in classes)
        if alike := [name for name in classes if spellings[name.casefold()] > 1]:
            lines.append(
                f"These differ only in case, and count as separate classes: {first_few(alike)}."
            )
    else:
        lines.append("No labels: the samples can be embedded, but not recognised.")
    if index.groups:
        lines.append(f"{len(set(index.groups))} groups, none of which is split.")
    return lines + index.notes


def _inline(value: Any) -> str:
    """As YAML on one line, quoted wherever it would be read as something else."""
    style = '"' if not f"{value}".isprintable() else None
    options: Any = {"default_flow_style": True, "width": math.inf, "default_style": style}
    return yaml.safe_dump([value], allow_unicode=True, sort_keys=False, **options).strip()[1:-1]
