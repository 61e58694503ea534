from pathlib import Path

from whowrote.cli import destinations
from whowrote.cli.fitting import Fitting, author_named
from whowrote.cli.questions import Questions
from whowrote.cli.writing import findings
from whowrote.corpus.options import ReadOptions
from whowrote.output.writers import RowFormat


def verify(
    known: str,
    questioned: str | None = None,
    /,
    *,
    author: str,
    text: str | None = None,
    each: bool = False,
    format: RowFormat | None = None,
    output: Path | None = None,
    report: Path | None = None,
    fitting: Fitting = Fitting(),
    reading: ReadOptions = ReadOptions(),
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
    sink = destinations.rows(format, output, [known, questioned], report)
    questions = Questions(questioned, text, reading)
    model = fitting.model(known, reading)
    label = author_named(model, author)
    with findings(sink, model.verify([], label, each=True)) as write:
        whole = questions.every_row if each else questions.whole
        for batch in questions.as_they_arrive() if each and not report else [whole()]:
            found = model.verify(batch.texts, label, each=each)
            ids = batch.ids if each or len(batch.ids) == 1 else [f"{len(batch.ids):,} texts"]
            if report:
                from whowrote.report.case import write_verification

                sources = [known, questioned]
                write_verification(report, model, batch.texts, found, ids=ids, sources=sources)
            write(found, ids, batch.faults)
    questions.finish()
