"""`tangentlab init`: say what the data is, and write a configuration that suits it."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from tangentlab.cli.options import as_options
from tangentlab.config.parse import parse
from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Dataset, Index, encode
from tangentlab.data.kinds import Kind
from tangentlab.data.read import read_dataset
from tangentlab.errors import InputError, first_few
from tangentlab.evaluation.splits import Splitter
from tangentlab.files import atomic
from tangentlab.planning.sources import DataFolder, resolve

CONFIG = Path("config.yaml")
FOLDS = 5
PATCH = 4  # the fewest samples from which LLTSA can draw a tangent line
LARGE = 10_000  # beyond this many samples, one test part measures accuracy well enough

PROJECTIONS = {"pca": "principal components", "lltsa": "linear local tangent space alignment"}
RECOGNISERS = {
    "baseline": "the nearest neighbour, with no projection",
    **PROJECTIONS,
    "ndane": "the class whose local polynomial reconstructs a sample best",
    "auto": "the best method and preprocessing, chosen by cross-validation",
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
    # {preprocess}
    # {why}
    # Settings are chosen inside each training part, so the test part stays unseen.
    split: {split}
    # An entry can fix or list its settings, as in lltsa: {{n_components: [2, 10], metric: cosine}}
    methods:
{methods}
"""


def init(data: str, force: bool = False, **keys: Any) -> None:
    if CONFIG.exists() and not force:
        raise InputError(f"{CONFIG} is here already. Use another folder, or --force to replace it.")
    name, source = _name(Path(data)), {"path": data} | keys
    dataset = _read(name, source)
    found = describe(dataset)
    print(as_options("\n".join(found)))

    index = dataset.index
    if index.labels and not _split_column(index):
        kept, small = _by_size(index)
        if small:
            found.append(
                f"Left out by `classes`, being too small to train and test: {first_few(small)}."
            )
            print(found[-1])
            source["classes"], chosen = kept, set(kept)
            index = index.take([row for row, label in enumerate(index.labels) if label in chosen])
    with atomic(CONFIG) as draft:
        draft.write_text(_configuration(name, source, index, dataset.kind, found), encoding="utf-8")
    print(f"\nWrote {CONFIG}. Next: tangentlab run")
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
        classes, sizes = encode(index.labels)[0], Counter(index.labels).values()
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


def _units(index: Index) -> Counter[str]:
    """How many parts each class can be cut into: its groups, or else its samples."""
    pairs = zip(index.labels or [""] * len(index), index.groups or index.ids, strict=True)
    return Counter(label for label, _ in dict.fromkeys(pairs))


def _by_size(index: Index) -> tuple[list[str], list[str]]:
    """The classes that can be both trained on and tested, and those that cannot."""
    units = _units(index)
    kept, small = [c for c in units if units[c] > 1], [c for c in units if units[c] == 1]
    if len(units) == 1:
        raise InputError(
            f"the only class is {first_few(list(units))}. Add another, or give `labels: none`."
        )
    if len(kept) < 2:
        unit, remedy = ("group", "`group: none`") if index.groups else ("sample", "`labels: none`")
        raise InputError(
            f"these classes have one {unit} each, and testing takes two: {first_few(small)}. "
            f"Add {unit}s, check the labels, or give {remedy}."
        )
    return kept, small


def _split_column(index: Index) -> str | None:
    sides = ((name, {str(side).lower() for side in sides}) for name, sides in index.extra.items())
    return next((name for name, found in sides if found == {"train", "test"}), None)


def _split(index: Index) -> tuple[dict[str, Any], str]:
    if column := _split_column(index):
        return {"column": column}, "The data says which samples train and which are tested."
    folds = min(FOLDS, *_units(index).values())
    if folds < 2:
        raise InputError("a split takes two samples, in different groups. Add more.")
    if len(index) > LARGE and not index.groups:
        return {"train_fraction": 0.8, "repeats": 1}, "With this many samples, one split is enough."
    split = {"folds": folds} | ({"repeats": math.ceil(FOLDS / folds)} if folds < FOLDS else {})
    whole = ", together with the rest of its group" if index.groups else ""
    return split, f"Cross-validation: every sample is tested{whole}."


def _fewest_trained(index: Index, rule: dict[str, Any]) -> int:
    splits = Splitter(index, seed=0).splits(SplitRule(**rule), len(index))
    return min(len(train) for s in splits for train, _ in [(s.train, s.test), *s.inner()])


def _inline(value: Any) -> str:
    """As YAML on one line, quoted wherever it would be read as something else."""
    style = '"' if not f"{value}".isprintable() else None
    options: Any = {"default_flow_style": True, "width": math.inf, "default_style": style}
    return yaml.safe_dump([value], allow_unicode=True, sort_keys=False, **options).strip()[1:-1]


def _configuration(
    name: str, source: dict[str, Any], index: Index, kind: Kind, found: list[str]
) -> str:
    split, why = _split(index)
    methods = dict(RECOGNISERS if index.labels else PROJECTIONS)
    if _fewest_trained(index, split) < PATCH:
        del methods["lltsa"]
        found = [
            *found,
            f"lltsa is left out, since it needs {PATCH} samples in every training part.",
        ]
        print(found[-1])
    printable = ("".join(filter(str.isprintable, line)) for line in found)
    return TEMPLATE.format(
        name=_inline(name),
        found="\n".join(f"  # {line}" for line in printable),
        source="\n".join(f"    {key}: {_inline(value)}" for key, value in source.items()),
        preprocess="preprocess: {size: 32x32}  # smaller images are quicker"
        if kind.image
        else "preprocess: {normalize: none}  # for features on one scale; the default is standard",
        why=why,
        split=_inline(split),
        methods="\n".join(f"      {method}: {{}}  # {what}" for method, what in methods.items()),
    )
