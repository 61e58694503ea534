from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from whowrote.cli import options
from whowrote.cli.options import Fitting, Reading, Source
from whowrote.output.terminal import note


def fit(
    known: Source,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    fitting: Fitting = options.DEFAULT_FITTING,
    reading: Reading = options.DEFAULT_READING,
) -> None:
    """Learn the known authors and save the model.

    Args:
        known: Texts with their authors.
        output: The model file to write. It holds fragments of the texts.
    """
    options.check_destinations([known], output)
    model = fitting.fit(known, reading)
    model.save(output)
    options.warn_if_uncalibrated(model)
    texts = model.provenance["texts"]
    note(f"Saved {output}: {len(model.classes_):,} authors, from {texts:,} texts.")
