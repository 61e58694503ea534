from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from whowrote.cli import options
from whowrote.cli.options import Destination, Fitting, Reading, RowFormat, Source
from whowrote.cli.questions import Questions
from whowrote.cli.writing import findings
from whowrote.output.terminal import note

LONG_RUN = 10


def rank(
    known: Source,
    questioned: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    text: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    group_by: str | None = None,
    top: int = 10,
    false_alarm: float = 0.01,
    coverage: float = 0.9,
    stranger_prior: float = 0.5,
    format: RowFormat | None = None,
    output: Destination = None,
    report: Path | None = None,
    fitting: Fitting = options.DEFAULT_FITTING,
    reading: Reading = options.DEFAULT_READING,
) -> None:
    """Rank the known authors as the writer of each questioned text.

    Args:
        known: Texts with their authors, or a saved model.
        questioned: A file, a folder, or - to score standard input as it arrives.
        text: One questioned text, in place of a file.
        group_by: Pool the texts that share a value in this column.
        top: How many suspects to list.
        false_alarm: How often a stranger's text may be given a match.
        coverage: How often the shortlist should hold the writer.
        stranger_prior: The share of texts expected to be by strangers.
        format: By default a table, or as the output's name suggests; JSON Lines in a pipeline.
        output: Write the results to this file.
        report: Also write a case report, as one HTML file.
    """
    options.check_destinations([known, questioned], output, report)
    questions = Questions(questioned, text, reading, group_by)
    model = fitting.model(known, reading)
    request: dict[str, Any] = {
        "top": top,
        "false_alarm": false_alarm,
        "coverage": coverage,
        "stranger_prior": stranger_prior,
    }
    model.rank([], **request)
    queries = assessed = matches = 0
    with findings(model, questioned, format, output) as write:
        for batch in [questions.whole()] if report else questions.as_they_arrive():
            ranking = model.rank(batch.texts, batch.groups, **request)
            ids = ranking.ids.tolist() if group_by else batch.ids
            if report:
                from whowrote.report.case import write_ranking

                groups, sources = batch.groups, [known, questioned]
                write_ranking(report, model, batch.texts, groups, ranking, ids=ids, sources=sources)
            write(ranking, ids, batch.faults)
            queries += len(ranking)
            assessed += int(ranking.assessed.sum())
            matches += int(ranking.matched.sum())
    if queries >= LONG_RUN:
        note(
            f"{queries:,} queries: {matches:,} matched, {assessed - matches:,} no match, "
            f"{queries - assessed:,} not assessed. Expect up to {assessed * false_alarm:,.1f} "
            f"false matches if all were by strangers (false alarm rate {false_alarm:g})."
        )
    questions.finish()
