from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from whowrote.cli import options
from whowrote.cli.options import Destination, Fitting, Reading, RowFormat, Source
from whowrote.cli.questions import Questions
from whowrote.cli.writing import findings


def verify(
    known: Source,
    questioned: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    author: str,
    text: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    each: bool = False,
    format: RowFormat | None = None,
    output: Destination = None,
    report: Path | None = None,
    fitting: Fitting = options.DEFAULT_FITTING,
    reading: Reading = options.DEFAULT_READING,
) -> None:
    """Weigh the evidence that one author wrote the questioned text.

    Args:
        known: Texts with their authors, or a saved model.
        questioned: A file, a folder, or - for standard input.
        author: The known author to weigh against the others.
        text: One questioned text, in place of a file.
        each: Judge the texts one by one, as they arrive, rather than pooled.
        format: By default a table, or as the output's name suggests; JSON Lines in a pipeline.
        output: Write the results to this file.
        report: Also write a case report, as one HTML file.
    """
    options.check_destinations([known, questioned], output, report)
    questions = Questions(questioned, text, reading)
    model = fitting.model(known, reading)
    # A model fitted in Python may have numbers for names.
    label = {str(label): label for label in model.classes_.tolist()}.get(author, author)
    model.check_author(label)
    with findings(model, questioned, format, output) as write:
        for batch in questions.as_they_arrive() if each and not report else [questions.whole()]:
            found = model.verify(batch.texts, label, each=each)
            ids = batch.ids if each or len(batch.ids) == 1 else [f"{len(batch.ids):,} texts"]
            if report:
                from whowrote.report.case import write_verification

                sources = [known, questioned]
                write_verification(report, model, batch.texts, found, ids=ids, sources=sources)
            write(found, ids, batch.faults)
    questions.finish()
