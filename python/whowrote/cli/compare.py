from pathlib import Path

from whowrote.cli import destinations
from whowrote.cli.fitting import for_engine
from whowrote.cli.pooling import TOGETHER, pools_of
from whowrote.cli.questions import Questions
from whowrote.cli.reporting import Reporting
from whowrote.comparison.routes import Inquiry, one_writer
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.whole import read_corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.signature import is_model
from whowrote.output.terminal import note
from whowrote.output.writers import RowFormat

ROUTES = {
    "style vector": "Route: the style vector, calibrated on other sites.",
    "population": "Route: the population, calibrated on its own writers.",
}
ADVICE = " Texts by other people of this kind (--population) give a stronger answer."


def compare(
    known: str,
    questioned: str | None = None,
    /,
    *,
    author: str | None = None,
    text: str | None = None,
    group_by: str | None = None,
    population: str | None = None,
    format: RowFormat | None = None,
    output: Path | None = None,
    answers: Path | None = None,
    threads: int | None = None,
    reporting: Reporting = Reporting(),
    reading: ReadOptions = ReadOptions(),
) -> None:
    """Weigh the evidence that one person wrote two sets of texts. No other text is needed.

    Args:
        known: One writer's texts. Or, alone, a file of pairs or PAN's verification problems.
        questioned: A file, a folder, or - for standard input.
        author: The known writer, where KNOWN has several.
        text: One questioned text, in place of a file.
        group_by: Pool the texts that share a value in this column, or with none, all of them. By
            default each writer that the file names is judged apart.
        population: Texts by other people of the same kind, for a stronger answer.
        format: By default a table, or as the output's name suggests; JSON Lines in a pipeline.
        output: Write the results to this file.
        answers: For pairs, write PAN's answers into this folder.
        threads: How many cores to use for a population (all).
    """
    sources, report = [known, questioned, population], reporting.report
    sink = destinations.rows(format, output, sources, report)
    if questioned is None and text is None:
        if author or group_by or population or report:
            raise WhowroteError(
                "give QUESTIONED or --text; pairs take no author, group, population or report"
            )
        return _pairs(known, reading, sink, answers)
    if answers:
        raise WhowroteError("only a file of pairs, or PAN's problems, has --answers")
    if is_model(known):
        raise WhowroteError(f"{known}: compare needs texts; for a saved model, use verify")
    column = None if group_by == TOGETHER else group_by
    questions = Questions(questioned, text, for_engine(reading), column, writers=not group_by)
    corpus = read_corpus(known, for_engine(reading), needs_authors=False)
    try:
        own, name = one_writer(corpus, author)
    except WhowroteError as error:
        raise WhowroteError(f"{known}: {error}") from None
    batch, others = questions.whole(), None
    if population:
        others = read_corpus(population, reading.of("population"), needs_authors=True)
    inquiry = Inquiry(own, others, name, reading.keep_quotes, threads)
    groups, ids = pools_of(batch)
    found = inquiry.weigh(batch.texts, groups)
    with sink.open() as writer:
        writer.write(found, ids, {})
    note(ROUTES[found.route] + ("" if population else ADVICE))
    if report:
        from whowrote.report.comparison import write_inquiry

        write_inquiry(report, inquiry, batch.texts, groups, found, ids, reporting.heading(sources))
    questions.finish()


def _pairs(path: str, reading: ReadOptions, sink: destinations.Sink, answers: Path | None) -> None:
    from whowrote.comparison.problems import solve
    from whowrote.corpus.pairs import is_pairs
    from whowrote.data.files import write_files

    if not is_pairs(path, reading):
        found = "is no file of pairs, or folder of PAN's problems" if Path(path).exists() else None
        raise WhowroteError(f"{path} {found or 'does not exist'}; give QUESTIONED or --text too")
    solved = solve(path, reading)
    with sink.open() as writer:
        writer.write(solved.found, solved.found.ids.tolist(), {})
    for file in write_files(answers, solved.answers) if answers else ():
        note(f"Wrote PAN's answers in {file}")
