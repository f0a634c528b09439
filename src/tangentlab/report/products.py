"""Write the page, and each experiment's figures and table."""

from collections.abc import Sequence
from pathlib import Path

from tangentlab.files import atomic, remove_drafts
from tangentlab.report.content import ExperimentResults
from tangentlab.report.figures import draw, stamp
from tangentlab.report.latex import table
from tangentlab.report.page import render
from tangentlab.report.style import Looks


def write(experiments: Sequence[ExperimentResults], page: Path) -> list[Path]:
    """Returns the files besides the page. Nothing is replaced until all has been drawn."""
    looks = Looks(result for experiment in experiments for result in experiment.results)
    figures = {experiment.name: draw(experiment, looks) for experiment in experiments}
    text, files = render(experiments, figures, looks), {}
    for experiment in experiments:
        folder, pdfs = page.parent / experiment.name, figures[experiment.name].pdfs
        files[folder / "table.tex"] = table(experiment).encode()
        files |= {folder / "figures" / f"{name}.pdf": pdf for name, pdf in pdfs.items()}
        for earlier in (folder / "figures").glob("*.pdf"):
            if earlier not in files and stamp(earlier.stem).encode() in earlier.read_bytes():
                earlier.unlink()
    for path, content in (files | {page: text.encode()}).items():
        remove_drafts(path)
        with atomic(path) as draft:
            draft.write_bytes(content)
    return list(files)
