"""A fitted model: everything that `fit` learns and a model file holds."""

import json
import mmap
from collections.abc import Callable, Iterator, Set
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache, partial
from numbers import Number
from typing import Any, Self

import xxhash
from numpy.typing import NDArray

from whowrote._core import Scorer, instruction_set
from whowrote.data.columns import Column, as_list, label_array, place_among
from whowrote.data.errors import WhowroteError
from whowrote.data.queries import as_queries
from whowrote.evidence.calibration.scale import Calibration
from whowrote.evidence.guards import Guards
from whowrote.evidence.pipeline import Pipeline, Question
from whowrote.methods import make_method
from whowrote.methods.protocol import Method, Parameters
from whowrote.model import storage
from whowrote.model.examples import Examples
from whowrote.model.suspects import Suspects

METHOD, GUARDS = "method/", "guards/"  # Before the names of their arrays.


@dataclass(frozen=True, eq=False)
class Model:
    # The method's name and every setting, the language, the seed, and what it was fitted on.
    provenance: dict[str, Any]
    # The authors who may be named. The scorer has the population after them, without labels.
    classes: NDArray[Any]
    method: Method
    parameters: Parameters
    scorer: Scorer
    guards: Guards
    calibration: Calibration
    examples: Examples | None
    # Whether the examples go into a file or a pickle unless the caller says otherwise.
    shares_examples: bool = False

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.scorer, self.guards, self.calibration)

    @cached_property
    def digest(self) -> str:
        """Equal for models that were fitted alike, whether or not they have been saved."""
        learnt = json.dumps(
            [self.provenance, asdict(self.calibration), self.guards.keep_quotes],
            default=str,
            sort_keys=True,
        )
        return xxhash.xxh3_64_hexdigest(learnt.encode())

    def place_of(self, author: Any) -> int:
        return place_among(self.classes, author, "author")

    @cached_property
    def _choose(self) -> Callable[[tuple[Any, ...] | None], Suspects]:
        return lru_cache(maxsize=16)(partial(Suspects.among, self.classes, self.scorer.authors))

    def suspects(self, chosen: Column | None) -> Suspects:
        if chosen is None:
            return self._choose(None)
        names = [chosen] if isinstance(chosen, str | Number) else chosen
        names = as_list(list(names) if isinstance(names, Set) else names, "suspects")
        if not names:
            raise WhowroteError("suspects is empty; name one or more, or leave it out")
        try:
            return self._choose(tuple(names))
        except TypeError:
            raise WhowroteError("suspects must be a list of authors' names") from None

    def encode(self, examples: bool | None = None) -> Iterator[bytes | memoryview]:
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
            "guards": {
                name: value for name, value in vars(self.guards).items() if name != "arrays"
            },
            "calibration": asdict(self.calibration),
        }
        arrays = {METHOD + name: array for name, array in self.parameters.arrays.items()}
        arrays |= {GUARDS + name: array for name, array in self.guards.arrays.items()}
        if self.shares_examples if examples is None else examples:
            if self.examples is None:
                raise WhowroteError(
                    "this model was saved without examples; fit it again to keep some"
                )
            named = self.examples.of_first(len(labels))
            arrays |= {"examples": named.data, "example_starts": named.starts}
        return storage.encode(values, arrays)

    @classmethod
    def decode(cls, data: mmap.mmap | bytes, place: object) -> Self:
        instruction_set()  # A fault in the environment is not the model's.
        try:
            version, values, arrays = storage.decode(data, place)
            if version == 1:
                from whowrote.model.migrations import from_format_1

                values, arrays = from_format_1(values, arrays)
            model = cls._assemble(values, arrays)
            model._try_out()
            return model
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            if str(error).startswith(f"{place}: "):
                raise
            cause = str(error).splitlines()[0][:200]
            raise WhowroteError(f"{place}: the model is damaged ({cause}); fit it again") from None

    @classmethod
    def _assemble(cls, values: dict[str, Any], arrays: storage.Arrays) -> Self:
        def under(prefix: str) -> storage.Arrays:
            return {
                name.removeprefix(prefix): array
                for name, array in arrays.items()
                if name.startswith(prefix)
            }

        provenance = values["provenance"]
        method = make_method(provenance["method"], provenance["settings"])
        parameters = Parameters(values["method"], under(METHOD))
        scorer, classes = method.open(parameters), label_array(values["classes"])
        if not 0 < len(classes) == scorer.authors - provenance["population"]:
            raise ValueError("its authors do not match its weights")
        examples = (
            Examples(arrays["examples"], arrays["example_starts"]) if "examples" in arrays else None
        )
        return cls(
            provenance,
            classes,
            method,
            parameters,
            scorer,
            Guards(under(GUARDS), **values["guards"]),
            Calibration.from_json(values["calibration"]),
            examples,
            shares_examples=examples is not None,
        )

    def _try_out(self) -> None:
        """Scores a single and a pooled query, so that parts that do not fit fail now."""
        self.pipeline.examine(as_queries(["a b", "a b", "c d"], [0, 1, 1]), Question(focus=0), 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (b"".join(self.encode()),)


def _unpickle(data: bytes) -> Model:
    memory = storage.private_memory(len(data))
    memory.write(data)
    return Model.decode(memory, "pickled model")
