from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from whowrote import evaluation
from whowrote.attributor import Attributor
from whowrote.cli import options
from whowrote.cli.options import Destination, Fitting, MethodName, Reading, Source
from whowrote.corpus.whole import read_corpus
from whowrote.evaluation.run import Experiment
from whowrote.evaluation.splits import SplitName
from whowrote.output import terminal
from whowrote.report.plots import require_matplotlib


def evaluate(
    known: Source,
    questioned: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    split: SplitName | None = None,
    folds: int = 5,
    strangers: str | None = None,
    compare_method: MethodName | None = None,
    compare_features: str | None = None,
    experiment: tuple[Experiment, ...] = (),
    draws: int = 50,
    min_length: int = 0,
    alphabet: str | None = None,
    false_alarm: float = 0.05,
    coverage: float = 0.9,
    format: Literal["table", "json"] | None = None,
    output: Destination = None,
    plots: Path | None = None,
    fitting: Fitting = options.DEFAULT_FITTING,
    reading: Reading = options.DEFAULT_READING,
) -> None:
    """Measure a method on a corpus, and rerun the papers' experiments.

    Args:
        known: Texts with their authors.
        questioned: Test texts with their true authors. Without it, KNOWN is split.
        split: By default by date or by topic where every row has one, and otherwise at random.
        folds: How many folds k-fold makes.
        strangers: Texts by people who are not among the known.
        compare_method: Also run this method, and test the difference.
        compare_features: Also run with these features, and test the difference.
        experiment: Figure 2, Demir's tables, or the smallest feature subset. May be repeated.
        draws: How many draws of users go into Demir's tables.
        min_length: Drop texts with fewer characters besides white space (the paper: 30).
        alphabet: Remove words that have letters other than these.
        false_alarm: The rate at which matches are measured.
        coverage: The coverage at which shortlists are measured.
        format: By default a table, or JSON if the output is named .json.
        output: Write the results to this file.
        plots: Draw the figures into this folder. Needs Matplotlib.
    """
    options.check_destinations([known, questioned, strangers], output)
    if plots:
        require_matplotlib()
    settings, compare = fitting.given(), None
    model = Attributor(**settings)
    if compare_method or compare_features:
        if compare_method not in (None, model.method):
            settings = {
                name: value for name, value in settings.items() if name not in model.settings
            }
            settings["method"] = compare_method
        if compare_features:
            settings["features"] = compare_features
        compare = Attributor(**settings)
    corpus = read_corpus(known, reading, needs_authors=True)
    test, outsiders = (
        read_corpus(source, reading, needs_authors=True, questioned=True) if source else None
        for source in (questioned, strangers)
    )
    with terminal.working("Evaluating"):
        found = evaluation.evaluate(
            model,
            corpus,
            test,
            split=split,
            folds=folds,
            strangers=outsiders,
            compare=compare,
            experiments=experiment,
            draws=draws,
            min_length=min_length,
            alphabet=alphabet,
            false_alarm=false_alarm,
            coverage=coverage,
        )
    with options.results(output) as stream:
        if options.row_format(format, output) in ("json", "jsonl"):
            terminal.write_lines(stream, [found.to_json()])
        else:
            terminal.write_lines(stream, [*found.notes, ""])
            for table in found.tables.values():
                rows = [list(row.values()) for row in table.rows]
                terminal.write_table(stream, terminal.cell(table.title), list(table.rows[0]), rows)
    for path in found.plot(plots) if plots else ():
        terminal.note(f"Drew {path}")
