from typing import Literal

from whowrote.cli import options
from whowrote.cli.options import Destination, Reading, Source
from whowrote.cli.questions import Questions
from whowrote.features import count_features
from whowrote.output.features import write_features


def features(
    comments: Source,
    /,
    *,
    features: str = "general+language",
    language: str | None = None,
    keywords: str = "",
    format: Literal["table", "jsonl", "csv", "parquet"] | None = None,
    output: Destination = None,
    threads: int | None = None,
    reading: Reading = options.DEFAULT_READING,
) -> None:
    """Count stylometric features in each text.

    Args:
        comments: A file, a folder, or - for standard input.
        features: Groups, names or Demir's numbers, joined by +.
        language: lt, en, or the path of a pack. By default, word lists come from the texts.
        keywords: Content words to count, with commas between.
        format: By default CSV, or as the output's name suggests; a summary table on a terminal.
        output: Write the results to this file.
        threads: How many cores to use (all).
    """
    options.check_destinations([comments], output)
    batch = Questions(comments, None, reading).whole()
    words = options.split_list(keywords)
    table = count_features(batch.texts, features, language, keywords=words, threads=threads)
    with options.results(output) as stream:
        default = "table" if stream.isatty() else "csv"
        if output and output.suffix.lower() == ".parquet":
            default = "parquet"
        write_features(stream, options.row_format(format, output, default), batch.ids, table)
