from pathlib import Path

from whowrote.cli.fitting import Fitting
from whowrote.corpus.destinations import check_destinations
from whowrote.corpus.options import ReadOptions
from whowrote.output.suffixes import check_suffix
from whowrote.output.terminal import note


def fit(
    known: str,
    /,
    *,
    output: Path,
    fitting: Fitting = Fitting(),
    reading: ReadOptions = ReadOptions(),
) -> None:
    """Learn the known authors and save the model.

    Args:
        known: Texts with their authors.
        output: The model file to write. It holds fragments of the texts.
    """
    check_destinations([known], output)
    check_suffix(output, "model")
    model = fitting.fit(known, reading)
    model.save(output)
    texts = model.provenance["texts"]
    note(f"Saved {output}: {len(model.classes_):,} authors, from {texts:,} texts.")
