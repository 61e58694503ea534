"""The estimator that users call."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import ranking as native
from whowrote.data.arguments import flag, share, thread_count, whole_number
from whowrote.data.batching import batches
from whowrote.data.columns import Column, as_list, label_array
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike, replacing
from whowrote.data.queries import Queries, as_one_query, as_queries, as_texts
from whowrote.data.training import Training
from whowrote.evidence.calibration.assessment import Assessment, closed_set
from whowrote.evidence.screen import Screened
from whowrote.methods import make_method
from whowrote.methods.protocol import Method
from whowrote.model import Model, storage
from whowrote.ranking import Ranking
from whowrote.results.verification import Verification

if TYPE_CHECKING:
    from whowrote.results.explanation import Explanation

COMMON_SETTINGS = ("method", "language", "threads", "seed", "calibrate")


class Attributor:
    """Ranks known authors as the writer of questioned text.

    `method` is "ngram", "one-class" or "pairwise"; other keywords are that method's own settings.
    `calibrate=False` fits faster, and gives ranks without probabilities or matches.
    """

    def __init__(
        self,
        method: str = "ngram",
        language: str | None = None,
        threads: int | None = None,
        seed: int = 0,
        calibrate: bool = True,
        **settings: Any,
    ) -> None:
        self.method, self.language, self.threads = method, language, threads
        self.seed, self.calibrate, self.settings = seed, calibrate, settings
        self.make_method()

    def make_method(self) -> Method:
        """The method with its settings, all checked."""
        thread_count(self.threads)
        whole_number(self.seed, "seed", 0)
        flag(self.calibrate, "calibrate")
        return make_method(self.method, self.settings)

    def prepare(
        self, texts: Column, authors: Column, topics: Column | None, dates: Column | None
    ) -> tuple[NDArray[Any], Training]:
        """The sorted authors, and the known texts as a method takes them."""
        batch = as_texts(texts)
        if len(batch) == 0:
            raise WhowroteError("there are no known texts; give some by two or more authors")
        if authors is None:
            raise WhowroteError("the known texts have no authors; give one for each text")
        language = None if self.language is None else str(self.language)
        classes, training = Training.of(
            batch,
            authors,
            topics,
            dates,
            language=language,
            seed=int(self.seed),
            threads=self.threads,
        )
        if len(classes) == 1:
            raise WhowroteError(
                f"all the known texts are by {classes.tolist()[0]!r}; a single author needs "
                "others to be compared with, so add texts by other people"
            )
        if not batch.lengths().any():
            raise WhowroteError("every known text is empty; check the text column")
        if language is not None:
            from whowrote.features.packs import load_pack

            load_pack(language)
        return classes, training

    def fit(
        self,
        texts: Column,
        authors: Column,
        topics: Column | None = None,
        dates: Column | None = None,
    ) -> Self:
        """Learn the authors. Without `dates`, the texts are taken to be in time order."""
        method = self.make_method()
        classes, training = self.prepare(texts, authors, topics, dates)
        self.model_ = Model.train(self.method, method, training, classes, self.calibrate)
        return self

    @property
    def model(self) -> Model:
        if "model_" not in vars(self):
            raise WhowroteError("this Attributor is not fitted; call fit, or use whowrote.load")
        return self.model_

    @property
    def classes_(self) -> NDArray[Any]:
        """The authors, sorted."""
        return self.model_.classes

    @property
    def calibration_problem(self) -> str | None:
        """Why the model gives no probabilities or matches, or None if it gives them."""
        return self.model.calibration.problem

    def decision_function(self, texts: Column, groups: Column | None = None) -> NDArray[np.float32]:
        """Scores, queries x authors; higher is likelier. Texts that share a group are one query."""
        queries = as_queries(texts, groups)
        return self._scores(queries if groups is None else self._screen(queries).queries)

    def predict(self, texts: Column, groups: Column | None = None) -> NDArray[Any]:
        """Each query's first place, however weak. `rank` says whether it is a match."""
        return self.rank(texts, groups, top=1).authors[:, 0]

    def predict_proba(self, texts: Column, groups: Column | None = None) -> NDArray[np.float64]:
        """Probabilities, queries x authors, given that the writer is a known author."""
        screened = self._screen(as_queries(texts, groups))
        return closed_set(self._scores(screened.queries), self.model.calibration, screened)

    def rank(
        self,
        texts: Column,
        groups: Column | None = None,
        top: int = 10,
        *,
        false_alarm: float = 0.01,
        coverage: float = 0.9,
        stranger_prior: float = 0.5,
    ) -> Ranking:
        """The `top` suspects for each query, and how far to believe them.

        A stranger's text gets a match no more often than `false_alarm`. A shortlist holds the
        writer, if known, as often as `coverage`. `stranger_prior` is the share of queries that are
        expected to be by strangers.
        """
        model = self.model
        top = min(whole_number(top, "top", 1), len(model.classes))
        false_alarm = share(false_alarm, "false_alarm")
        coverage = share(coverage, "coverage", one=True)
        stranger_prior = share(stranger_prior, "stranger_prior", zero=True)
        screened = self._screen(as_queries(texts, groups))
        found = self._assess(screened, top=top, coverage=coverage)
        return Ranking(
            screened.queries.ids,
            model.classes,
            found.indices,
            found.scores,
            *found.open_set(false_alarm, stranger_prior),
            found.shortlists(),
            found.status,
            screened.copied,
            screened.lengths,
            false_alarm,
            coverage,
            stranger_prior,
        )

    def stream(
        self, texts: Iterable[str], top: int = 10, *, batch_size: int = 16384, **options: Any
    ) -> Iterator[Ranking]:
        """Rank texts as they come, in order, with `rank`'s options. Ids count up from 0."""
        self.rank([], top=top, **options)
        source = [texts] if isinstance(texts, str) else texts
        if hasattr(source, "shape") or hasattr(source, "to_pylist"):
            source = as_list(source, "texts")
        arrivals = batches(source, whole_number(batch_size, "batch_size", 1))

        def rankings() -> Iterator[Ranking]:
            done = 0
            for batch in arrivals:
                try:
                    ranking = self.rank(batch, top=top, **options)
                except WhowroteError as error:
                    raise WhowroteError(f"in the batch from text {done}: {error}") from None
                yield replace(ranking, ids=ranking.ids + done)
                done += len(batch)

        return rankings()

    def verify(self, texts: Column, author: Any, *, each: bool = False) -> Verification:
        """The evidence that `author` wrote the texts, pooled, or with `each` one by one."""
        place = self.model.place_of(author)
        screened = self._screen(as_queries(texts) if each else as_one_query(texts))
        found = self._assess(screened, focus=place)
        columns = (
            found.log10_ratios(),
            found.focus_scores,
            found.status,
            screened.copied,
            screened.lengths,
        )
        scale = self.model.calibration.scale(bool(screened.pooled.any()))
        low, high = scale.ratio_bounds if scale else (0.0, 0.0)
        values = (column if each else column.item() for column in columns)
        return Verification(author, (low, high), *values)

    def explain(
        self, texts: Column, author: Any, *, rival: Any = None, habits: int = 10
    ) -> "Explanation":
        """What counts for and against `author` in the pooled texts, alone or beside `rival`."""
        from whowrote.evidence.explanation import explain

        query = self._screen(as_one_query(texts)).queries
        return explain(self.model, query.texts, author, rival, whole_number(habits, "habits", 0))

    def save(self, path: PathLike) -> None:
        """Write the model as one file, which holds fragments of the known texts."""
        parts = self.model.encode()
        with replacing(path, durable=True) as stream:
            stream.writelines(parts)

    def _screen(self, queries: Queries) -> Screened:
        return self.model.screen(queries, thread_count(self.threads))

    def _scores(self, queries: Queries) -> NDArray[np.float32]:
        threads = thread_count(self.threads)
        return native.score(self.model.scorer, queries.texts, queries.starts, threads)

    def _assess(self, screened: Screened, **request: Any) -> Assessment:
        threads = thread_count(self.threads)
        return Assessment(self.model.scorer, self.model.calibration, screened, threads, **request)

    # What follows is scikit-learn's estimator protocol.

    def score(self, texts: Column, authors: Column) -> float:
        """The share of texts whose writer comes first."""
        predicted = self.predict(texts)
        truths = label_array(as_list(authors, "authors", len(predicted)))
        return float(np.mean(predicted == truths))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COMMON_SETTINGS} | self.settings

    def set_params(self, **changes: Any) -> Self:
        vars(self).update(vars(type(self)(**self.get_params() | changes)))
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(two_d_array=False, string=True),
        )

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"Attributor({settings})"


def load(path: PathLike, *, threads: int | None = None) -> Attributor:
    """Open a saved model. The file is memory-mapped, and nothing in it is run."""
    model = Model.decode(storage.map_file(path), path)
    saved = model.provenance
    attributor = Attributor(
        saved["method"], saved["language"], threads, saved["seed"], **saved["settings"]
    )
    attributor.model_ = model
    return attributor
