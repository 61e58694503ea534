"""The options that several verbs share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

from cyclopts import Parameter

from whowrote.attributor import Attributor, load
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.whole import read_corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.files import replacing
from whowrote.data.signature import is_model
from whowrote.output.terminal import note, working

Source = Annotated[str, Parameter(allow_leading_hyphen=True)]
Destination = Annotated[Path | None, Parameter(name=["--output", "-o"])]
Reading = Annotated[ReadOptions, Parameter(name="*", group="Reading")]
MethodName = Literal["ngram", "one-class", "pairwise"]
RowFormat = Literal["table", "jsonl", "csv"]


@dataclass(frozen=True, kw_only=True)
class MethodOptions:
    method: MethodName | None = None
    """ngram (the default), or the method of either paper."""
    language: str | None = None
    """one-class, pairwise: lt, en or a pack's path. By default, lists come from the corpus."""
    topic_blind: bool | None = None
    """ngram: ignore content words, for texts on different subjects."""
    features: str | None = None
    """one-class, pairwise: groups, names or Demir's numbers, joined by +."""
    keywords: str | None = None
    """one-class, pairwise: content words to count, with commas between."""
    nu: float | None = None
    """one-class: the share of an author's samples that may fall outside (0.1)."""
    gamma: float | None = None
    """one-class: the RBF kernel's gamma (0.1)."""
    pca: int | None = None
    """one-class: keep this many principal components."""
    vote: bool | None = None
    """one-class: rank by the count of positive decisions."""
    sample_length: int | None = None
    """one-class: characters in a sample (1500)."""
    cost: float | None = None
    """pairwise: the SVMs' cost."""
    seed: int | None = None
    """Equal seeds give equal results (0)."""
    threads: int | None = None
    """How many cores to use (all)."""

    def given(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        return given | ({"keywords": split_list(self.keywords)} if self.keywords else {})

    def fit(self, known: str, reading: ReadOptions) -> Attributor:
        model = Attributor(**self.given())
        corpus = read_corpus(known, reading, needs_authors=True)
        assert corpus.authors is not None
        with working(f"Learning from {len(corpus):,} texts"):
            try:
                return model.fit(corpus.texts, corpus.authors, corpus.topics, corpus.dates)
            except WhowroteError as error:
                raise WhowroteError(f"{known}: {error}") from None

    def model(self, known: str, reading: ReadOptions) -> Attributor:
        """The saved model at `known`, or one fitted to the corpus there."""
        if is_model(known):
            model = load(known, threads=self.threads)
            for name, value in self.given().items():
                if model.get_params().get(name) != value:
                    option = name.replace("_", "-")
                    raise WhowroteError(
                        f"{known}: --{option} cannot change a saved model; fit again"
                    )
        else:
            model = self.fit(known, reading)
        warn_if_uncalibrated(model)
        return model


Fitting = Annotated[MethodOptions, Parameter(name="*", group="Method")]
DEFAULT_FITTING, DEFAULT_READING = MethodOptions(), ReadOptions()


def split_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def warn_if_uncalibrated(model: Attributor) -> None:
    if model.calibration_problem:
        note(f"No probabilities or matches: {model.calibration_problem}.")


def check_destinations(sources: list[str | None], *destinations: Path | None) -> None:
    """Refuses, before any work is done, to write over an input or into a folder that is missing."""
    if sources.count("-") > 1:
        raise WhowroteError("only one input can be standard input")
    taken = [Path(source).resolve() for source in sources if source and source != "-"]
    for path in filter(None, destinations):
        if path.resolve() in taken:
            raise WhowroteError(f"{path}: that file is already in use here; choose another name")
        if not path.resolve().parent.is_dir():
            raise WhowroteError(f"{path}: cannot write: no such folder")
        taken.append(path.resolve())


def row_format(chosen: str | None, output: Path | None, default: str = "table") -> str:
    suffix = output.suffix.lower() if output else ""
    by_suffix = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
    return chosen or by_suffix.get(suffix, default)


@contextmanager
def results(output: Path | None) -> Iterator[BinaryIO]:
    if output is None or str(output) == "-":
        yield sys.stdout.buffer
    else:
        with replacing(output) as stream:
            yield stream
