import os
import shutil
import sys

import pytest


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")
def test_spark_gives_the_rows_of_one_process(model, questioned, monkeypatch):
    sql = pytest.importorskip("pyspark.sql", reason="PySpark is not installed")
    from whowrote import spark

    monkeypatch.setitem(os.environ, "PYSPARK_PYTHON", sys.executable)
    monkeypatch.setitem(os.environ, "SPARK_LOCAL_IP", "127.0.0.1")
    with (
        sql.SparkSession.builder.master("local[2]")
        .config("spark.ui.enabled", False)
        .getOrCreate() as session
    ):
        frame = session.createDataFrame(
            list(enumerate([*questioned.texts, None])), "id long, text string"
        )
        rows = sorted(spark.rank(model, frame.repartition(3), top=3).collect())
    expected = model.rank([*questioned.texts, ""], top=3)
    assert [row.match for row in rows] == expected.matches.tolist()
    assert [[s.author for s in row.suspects] for row in rows] == expected.authors.tolist()
    assert [[s.score for s in row.suspects] for row in rows] == expected.scores.tolist()
    assert (rows[-1].assessed, rows[-1].unknown) == (False, None)
