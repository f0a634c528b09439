"""Write the page, and each experiment's figures, table and proposals."""

import io
from collections.abc import Sequence
from pathlib import Path

from tangentlab.csv_output import write_rows
from tangentlab.files import atomic
from tangentlab.ownership import OF_A_METHOD, Ledger
from tangentlab.report.content import ExperimentResults
from tangentlab.report.figures import draw
from tangentlab.report.latex import table
from tangentlab.report.page import render
from tangentlab.report.proposals import HEADER
from tangentlab.report.style import Looks


def write(experiments: Sequence[ExperimentResults], page: Path) -> list[Path]:
    """Returns the files besides the page. Nothing is replaced until all has been drawn."""
    looks = Looks(result for experiment in experiments for result in experiment.results)
    figures = {experiment.name: draw(experiment, looks) for experiment in experiments}
    text, files = render(experiments, figures, looks), {}
    ledger, outdated = Ledger(page.parent), list[Path]()
    for experiment in experiments:
        folder, pdfs = page.parent / experiment.name, figures[experiment.name].pdfs
        files[folder / "table.tex"] = table(experiment).encode()
        files |= {folder / "figures" / f"{name}.pdf": pdf for name, pdf in pdfs.items()}
        outdated.append(folder / "proposed.csv")
        if experiment.proposals:
            stream = io.StringIO()
            write_rows(stream, [HEADER, *experiment.proposals.table(experiment.index.ids)])
            files[folder / "proposed.csv"] = stream.getvalue().encode()
        # The figures of a method that was removed stay, as its model does.
        own = {f"{kind}{result.name}" for kind in OF_A_METHOD for result in experiment.results}
        earlier = (folder / "figures").glob("*.pdf")
        outdated += [f for f in earlier if f.stem in own or not f.stem.startswith(OF_A_METHOD)]
    with ledger.replacing([*files, page]):
        for path, content in (files | {page: text.encode()}).items():
            with atomic(path) as draft:
                draft.write_bytes(content)
    for path in set(outdated) - files.keys():
        ledger.withdraw(path)
    return list(files)
