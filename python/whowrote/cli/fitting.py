"""The options that choose and set up a method, and the model that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from whowrote.attributor import Attributor, load
from whowrote.cli.parsing import MORE_OPTIONS, Option
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.whole import read_corpus
from whowrote.data import defaults
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.progress import working
from whowrote.data.signature import is_model
from whowrote.methods import METHODS, make_method
from whowrote.output.terminal import note
from whowrote.output.words import listed


def _described(text: str) -> Any:
    return field(default=None, metadata={"help": text})


def method_options() -> list[Option]:
    """An option for each field of each method's dataclass."""
    types: dict[str, Any] = {}
    helps: dict[str, list[str]] = {}
    for method in METHODS:
        for setting in fields(make_method(method, {})):  # type: ignore[arg-type]
            types[setting.name] = setting.type
            text = f"{method}: {setting.metadata.get('help', '')}"
            text += f" [default: {setting.default}]" * bool(setting.default)
            helps.setdefault(setting.name, []).append(text)
    return [Option(name, types[name], help=" ".join(texts)) for name, texts in helps.items()]


@dataclass(frozen=True, kw_only=True)
class Fitting:
    """None stands for an option that was not given, since a saved model keeps its own."""

    population: str | None = _described(
        "Texts by other people of the same kind, who calibrate and compete but are never named."
    )
    method: str | None = _described(f"{', '.join(METHODS)}. [default: {defaults.METHOD}]")
    language: str | None = _described(
        "For the papers' methods: lt, en or a pack's path. By default, lists come from the corpus."
    )
    seed: int | None = _described(f"Equal seeds give equal results. [default: {defaults.SEED}]")
    threads: int | None = _described("How many cores to use. [default: all]")
    settings: dict[str, Any] = field(default_factory=dict, metadata={MORE_OPTIONS: method_options})

    def given(self) -> dict[str, Any]:
        common = {name: getattr(self, name) for name in ("method", "language", "seed", "threads")}
        return {name: value for name, value in common.items() if value is not None} | self.settings

    def unfitted(self, reading: ReadOptions) -> Attributor:
        return Attributor(**self.given(), keep_quotes=reading.keep_quotes)

    def rival(
        self, reading: ReadOptions, method: str | None, features: str | None
    ) -> Attributor | None:
        """The same model with another method or other features, if either is given."""
        if not (method or features):
            return None
        given = self.given()
        if method not in (None, self.method or defaults.METHOD):
            given = {n: v for n, v in given.items() if n not in self.settings} | {"method": method}
        if features:
            given["features"] = features
        return Attributor(**given, keep_quotes=reading.keep_quotes)

    def fit(self, known: str | Sequence[str], reading: ReadOptions) -> Attributor:
        self.unfitted(reading)  # A bad setting fails before a long read.
        place = known if isinstance(known, str) else ", ".join(known)
        return self.fit_to(read_corpus(known, reading, needs_authors=True), place, reading)

    def fit_to(self, corpus: Corpus, place: str, reading: ReadOptions) -> Attributor:
        model = self.unfitted(reading)
        assert corpus.authors is not None
        others = None
        if self.population:
            others = read_corpus(self.population, reading.of("population"), needs_authors=True)
        with working(f"Learning from {len(corpus) + len(others or ()):,} texts"):
            try:
                model.fit(
                    corpus.texts, corpus.authors, corpus.topics, corpus.dates, population=others
                )
            except WhowroteError as error:
                raise WhowroteError(f"{place}: {error}") from None
        return model

    def model(self, known: str, reading: ReadOptions) -> Attributor:
        """The saved model at `known`, or one fitted to the corpus there."""
        if not is_model(known):
            return self.fit(known, reading)
        model = load(known, threads=self.threads, keep_quotes=reading.keep_quotes or None)
        given = self.given() | {"population": self.population}
        for name, value in given.items():
            if model.get_params().get(name) != value:
                option = name.replace("_", "-")
                raise WhowroteError(f"{known}: --{option} cannot change a saved model; fit again")
        return model


def warn(model: Attributor, sought: Sequence[Any] | None = None) -> None:
    """Says why the authors who are sought, by default all, could not be matched."""
    if model.calibration_problem:
        note(f"No probabilities or matches: {model.calibration_problem}.")
        note("With no other people's texts, whowrote compare weighs one writer at a time.")
    elif apart := [name for name in model.apart if sought is None or name in sought]:
        note(
            "Unlike the other writers in language, genre or site, so never matched: "
            f"{listed(apart)}. Add writers of their kind."
        )


def for_engine(reading: ReadOptions) -> ReadOptions:
    """Leaves questioned texts' quotes for the model to take out, so that each row can say so."""
    return replace(reading, keep_quotes=True)
