"""A fitted model: everything that `fit` learns and a model file holds."""

import hashlib
import json
import mmap
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

from numpy.typing import NDArray

import whowrote
from whowrote._core import Scorer, instruction_set
from whowrote.data.columns import label_array, place_among
from whowrote.data.errors import WhowroteError
from whowrote.data.queries import as_queries
from whowrote.data.training import Training
from whowrote.evidence.calibration.scale import Calibration
from whowrote.evidence.pipeline import Pipeline, Question, learn_guards
from whowrote.methods import make_method
from whowrote.methods.protocol import Method, Parameters
from whowrote.model import storage
from whowrote.model.examples import Examples

METHOD_PREFIX = "method/"
TURNED_OFF = "it was fitted with calibration turned off"


@dataclass(frozen=True, eq=False)
class Model:
    # The method's name and every setting, the language, the seed, and what it was fitted on.
    provenance: dict[str, Any]
    classes: NDArray[Any]
    method: Method
    parameters: Parameters
    scorer: Scorer
    guards: Parameters
    calibration: Calibration
    examples: Examples

    @classmethod
    def train(
        cls, name: str, method: Method, training: Training, classes: NDArray[Any], calibrated: bool
    ) -> Self:
        calibration = Calibration.missing(TURNED_OFF)
        parameters = method.train(training)
        if calibrated:
            from whowrote.evidence.calibration.fitting import calibrate

            calibration = calibrate(method, training)
        texts = training.texts.as_read()
        digest = hashlib.sha256("\r".join(texts).encode("utf-8", "surrogatepass"))
        digest.update(training.authors.astype("<i4").tobytes())
        digest.update(json.dumps(classes.tolist(), default=str).encode())
        provenance = {
            "version": whowrote.__version__,
            "method": name,
            "settings": dict(vars(method)),
            "language": training.language,
            "seed": training.seed,
            "texts": len(texts),
            "sha256": digest.hexdigest(),
        }
        return cls(
            provenance,
            classes,
            method,
            parameters,
            method.open(parameters),
            learn_guards(training),
            calibration,
            Examples.of(texts, training.authors),
        )

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.scorer, self.guards, self.calibration)

    def encode(self) -> Iterator[bytes | memoryview]:
        labels = self.classes.tolist()
        for label in labels:
            if not isinstance(label, str | int | float):
                raise WhowroteError(
                    f"author {label!r} cannot be saved; use strings or numbers as labels"
                )
        values = {
            "provenance": self.provenance,
            "classes": labels,
            "method": self.parameters.values,
            "familiarity": self.guards.values["familiarity"],
            "calibration": asdict(self.calibration),
        }
        arrays: storage.Arrays = {
            **{METHOD_PREFIX + name: array for name, array in self.parameters.arrays.items()},
            **self.guards.arrays,
            "examples": self.examples.data,
            "example_starts": self.examples.starts,
        }
        return storage.encode(values, arrays)

    @classmethod
    def decode(cls, data: mmap.mmap | bytes, place: object) -> Self:
        instruction_set()  # A fault in the environment is not the model's.
        try:
            model = cls._assemble(*storage.decode(data, place))
            model._try_out()
            return model
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            if str(error).startswith(f"{place}: "):
                raise
            cause = str(error).splitlines()[0][:200]
            raise WhowroteError(f"{place}: the model is damaged ({cause}); fit it again") from None

    @classmethod
    def _assemble(cls, values: dict[str, Any], arrays: storage.Arrays) -> Self:
        provenance = values["provenance"]
        method = make_method(provenance["method"], provenance["settings"])
        own = {
            name.removeprefix(METHOD_PREFIX): array
            for name, array in arrays.items()
            if name.startswith(METHOD_PREFIX)
        }
        parameters = Parameters(values["method"], own)
        scorer, classes = method.open(parameters), label_array(values["classes"])
        if not scorer.authors == len(classes) == len(arrays["example_starts"]) - 1:
            raise ValueError("its authors do not match its weights")
        return cls(
            provenance,
            classes,
            method,
            parameters,
            scorer,
            Parameters(
                {"familiarity": values["familiarity"]},
                {name: arrays[name] for name in ("spellings", "passages")},
            ),
            Calibration.from_json(values["calibration"]),
            Examples(arrays["examples"], arrays["example_starts"]),
        )

    def _try_out(self) -> None:
        """Scores a single and a pooled query, so that parts that do not fit fail now."""
        queries = as_queries(["a b"] * 3, [0, 1, 1])
        self.pipeline.examine(queries, Question(focus=0), 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (b"".join(self.encode()),)

    def place_of(self, author: Any) -> int:
        return place_among(self.classes, author, "author")


def _unpickle(data: bytes) -> Model:
    # A mapping starts on a page, so the arrays keep their alignment.
    memory = mmap.mmap(-1, len(data), mmap.MAP_PRIVATE)
    memory.write(data)
    return Model.decode(memory, "pickled model")
