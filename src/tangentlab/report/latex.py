"""An experiment's table as a LaTeX tabular, which needs no package."""

import re

from tangentlab.report import words
from tangentlab.report.content import ExperimentResults

ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
        # At the start of a row, these would be read as arguments of the \\ before it.
        "[": "{[}",
        "*": "{*}",
    }
)


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(ESCAPES))


def table(experiment: ExperimentResults) -> str:
    """Methods in the order of the configuration; dimensions in brackets."""
    results, published = experiment.results, experiment.published
    columns = {
        "Method": [result.name for result in results],
        f"Validated {experiment.leading_measure}": [
            words.score(experiment, experiment.leading(result)) for result in results
        ],
        "Plain" if experiment.by_balanced else "Balanced": [
            words.second_score(experiment, r) for r in results if experiment.unequal_classes
        ],
        "Best on test, plain" if experiment.by_balanced else "Best on test": [
            words.score(experiment, row) + words.dimension(row.params) if row else ""
            for row in (result.best_on_test for result in results)
        ],
        "Labels alone": [words.labels_alone(experiment, result) for result in results],
        "Published": [
            words.published(published[r.name]) if r.name in published else "" for r in results
        ],
    }
    if not results:
        names = list(experiment.settings.methods)
        columns = {"Method": names, f"Validated {experiment.measure}": ["unknown"] * len(names)}
    filled = [[title, *cells] for title, cells in columns.items() if any(cells)]
    head, *body = (" & ".join(map(escape, row)) + r" \\" for row in zip(*filled, strict=True))
    begin = r"\begin{tabular}{l" + "r" * (len(filled) - 1) + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])
