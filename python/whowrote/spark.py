"""Ranking a Spark DataFrame, for archives beyond one machine. Needs PySpark."""

import copy
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from whowrote.attributor import Attributor
from whowrote.data.errors import WhowroteError

RESULT = (
    "assessed boolean, match string, unknown float, shortlist int, "
    "suspects array<struct<author: string, score: float, probability: float>>"
)


def rank(
    model: Attributor, frame: Any, text_column: str = "text", id_column: str = "id", **options: Any
) -> Any:
    """A DataFrame with one row for each of `frame`'s, as in `whowrote rank --format jsonl`.

    The options are `Attributor.rank`'s. Authors become strings, and a null text is not assessed.
    """
    from pyspark.sql.types import StructType

    model.rank([], **options)
    for column in {text_column, id_column} - set(frame.columns):
        raise WhowroteError(f"no column {column!r} among {', '.join(frame.columns)}")
    # Spark runs a task on each core already.
    shared = frame.sparkSession.sparkContext.broadcast(copy.copy(model).set_params(threads=1))
    result: Any = StructType.fromDDL(RESULT)
    schema = StructType([frame.schema[id_column], *result])

    def rank_batches(batches: Iterator[Any]) -> Iterator[Any]:
        for batch in batches:
            ranking = shared.value.rank(batch[text_column].fill_null(""), **options)
            names = pa.array(map(str, ranking.classes.tolist()), pa.string())
            top = ranking.indices.shape[1]
            suspects = pa.StructArray.from_arrays(
                [
                    names.take(ranking.indices.ravel()),
                    pa.array(ranking.scores.ravel()),
                    pa.array(ranking.probabilities.ravel(), from_pandas=True),
                ],
                ["author", "score", "probability"],
            )
            columns = [
                batch[id_column],
                pa.array(ranking.assessed),
                names.take(pa.array(ranking.indices[:, 0], mask=~ranking.matched)),
                pa.array(ranking.unknown, from_pandas=True),
                pa.array(ranking.shortlist),
                pa.ListArray.from_arrays(range(0, len(suspects) + 1, top), suspects),
            ]
            yield pa.RecordBatch.from_arrays(columns, schema.names)

    return frame.select(id_column, text_column).mapInArrow(rank_batches, schema)
