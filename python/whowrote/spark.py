"""Ranking a Spark DataFrame, for archives beyond one machine. Needs PySpark."""

import copy
import tempfile
import uuid
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from whowrote._core.text import MAX_LENGTH
from whowrote.attributor import Attributor, load
from whowrote.corpus.people import PLACEHOLDERS
from whowrote.data.errors import WhowroteError
from whowrote.data.extras import require
from whowrote.output.columns import Fault, Faults
from whowrote.output.rows import finding_rows
from whowrote.ranking import Ranking


def rank(
    model: Attributor,
    frame: Any,
    text_column: str = "text",
    id_column: str = "id",
    *,
    group_by: str | None = None,
    **options: Any,
) -> Any:
    """A DataFrame with one row for each of `frame`'s, as in `whowrote rank --format jsonl`.

    With `group_by`, the texts that share a value in that column are pooled, and that column names
    the rows; texts with no value, or a placeholder such as [deleted], are left out. The options are
    `Attributor.rank`'s. Authors become strings, a null text is not assessed, and one that cannot
    be read gets an `error`.
    """
    require("pyarrow", "spark", "Spark")
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructField, StructType

    answers = from_arrow_schema(_answers(model.rank([], **options), {}).schema)
    queries = _queries(frame, text_column, id_column, group_by)
    schema = StructType([StructField("id", queries.schema["id"].dataType), *answers])
    task = partial(_rank_batches, _shared(model, frame.sparkSession), options)
    return queries.mapInArrow(task, schema).toDF(group_by or id_column, *answers.names)


def _queries(frame: Any, text_column: str, id_column: str, group_by: str | None) -> Any:
    """Columns `id` and `text`, which is a list of texts where they are pooled."""
    from pyspark.sql import functions

    def column(name: str) -> Any:
        if name not in frame.columns:
            raise WhowroteError(f"no column {name!r} among {', '.join(frame.columns)}")
        return functions.col("`" + name.replace("`", "``") + "`")

    text = column(text_column).cast("string").alias("text")
    if group_by is None:
        return frame.select(column(id_column).alias("id"), text)
    # A shuffle keeps no order, and a result must not depend on it.
    order = [column(id_column).alias("order")] if id_column in frame.columns else []
    name = functions.lower(functions.trim(functions.col("id").cast("string")))
    pools = (
        frame.select(column(group_by).alias("id"), functions.struct(*order, text).alias("entry"))
        .where(~name.isin("", *PLACEHOLDERS))  # A null goes too.
        .groupBy("id")
        .agg(functions.sort_array(functions.collect_list("entry")).alias("entries"))
    )
    return pools.select("id", functions.col("entries.text").alias("text"))


def _shared(model: Attributor, session: Any) -> Callable[[], Attributor]:
    """Sends the model once. It gets one thread, since Spark runs a task on each core already."""
    if not type(session).__module__.startswith("pyspark.sql.connect"):
        sent = session.sparkContext.broadcast(copy.copy(model).set_params(threads=1))
        return lambda: sent.value
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{uuid.uuid4().hex}.whowrote")
        model.save(path)
        session.addArtifact(str(path), file=True)
    return partial(_received, path.name)


@lru_cache(maxsize=1)
def _received(name: str) -> Attributor:
    from pyspark import SparkFiles

    return load(SparkFiles.get(name), threads=1)


def _rank_batches(
    model: Callable[[], Attributor], options: dict[str, Any], batches: Iterator[Any]
) -> Iterator[Any]:
    import pyarrow as pa

    for batch in batches:
        if pa.types.is_list(batch["text"].type):
            pools = batch["text"].value_parent_indices().to_numpy()
            texts, faults = _readable(batch["text"].flatten())
            table = _answers(model().rank(texts, pools, **options), {})
            left_out = {pools[row]: f"a text was left out: {why}" for row, why in faults.items()}
            errors = pa.array(map(left_out.get, range(len(batch))), pa.string())
            table = table.set_column(table.column_names.index("error"), "error", errors)
        else:
            texts, faults = _readable(batch["text"])
            table = _answers(model().rank(texts, **options), faults)
        yield from table.add_column(0, "id", batch["id"]).to_batches()


def _readable(column: Any) -> tuple[list[str], Faults]:
    """The texts, with an empty one in place of each that cannot be judged."""
    faults: Faults = {}
    column = column.fill_null("")
    try:
        texts = column.to_pylist()
    except UnicodeDecodeError:
        texts = [""] * len(column)
        for row, text in enumerate(column):
            try:
                texts[row] = text.as_py()
            except UnicodeDecodeError:
                faults[row] = Fault(None, "the text is not valid UTF-8")
    for row in np.flatnonzero(np.fromiter(map(len, texts), int, len(texts)) > MAX_LENGTH).tolist():
        faults[row] = Fault(None, f"the text is longer than the limit of {MAX_LENGTH:,} characters")
        texts[row] = ""
    return texts, faults


def _answers(ranking: Ranking, faults: Faults) -> Any:
    """The rows as an Arrow table, without their ids."""
    from whowrote.output.arrow import to_table

    named = replace(ranking, classes=np.fromiter(map(str, ranking.classes.tolist()), object))
    return to_table(finding_rows(named, faults=faults)).drop_columns("id")
