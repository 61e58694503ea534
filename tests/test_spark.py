import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from benchmarks.common import write_jsonl
from whowrote import Attributor

pytestmark = [
    pytest.mark.external,
    pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java"),
    pytest.mark.skipif(not find_spec("pyspark"), reason="PySpark is not installed"),
]

# One process cannot hold both kinds of session.
JOB = """
import json, os, socket, sys
os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
from pyspark.sql import SparkSession
import whowrote, whowrote.spark

kind, saved, among_others, asked, results = sys.argv[1:]
builder = SparkSession.builder.config("spark.ui.enabled", False)
builder = builder.config("spark.sql.shuffle.partitions", 2)
if kind == "connect":
    builder = builder.config("spark.connect.grpc.binding.address", "127.0.0.1").remote("local[2]")
else:
    builder = builder.master("local[2]")
session = builder.getOrCreate()
assert ("connect" in type(session).__module__) == (kind == "connect")
rows = [json.loads(line) for line in open(asked, encoding="utf-8")]
rows = [(row["id"], row["author"], row["text"].encode()) for row in rows]
rows += [(900, None, None), (901, "w000", b"not \\xff UTF-8"), (903, "[Deleted]", b"ba bo")]
frame = session.createDataFrame(rows, "`post.id` long, `user.name` string, `post.text` binary")
frame = frame.repartition(3)
too_long = f"cast(repeat('a', {whowrote._core.text.MAX_LENGTH + 1}) as binary)"
frame = frame.union(session.range(1).selectExpr("902L", "null", too_long))
found = [
    whowrote.spark.rank(whowrote.load(saved), frame, "post.text", "post.id", top=3, group_by=group)
    for group in (None, "user.name")
]
narrowed = {"group_by": "user.name", "suspects": ["w001", "w002"]}
found.append(
    whowrote.spark.rank(whowrote.load(among_others), frame, "post.text", "post.id", **narrowed)
)
with open(results, "w", encoding="utf-8") as stream:
    json.dump([[row.asDict(True) for row in sorted(part.collect())] for part in found], stream)
session.stop()
"""


def same_rows(found, written):
    assert len(found) == len(written)
    for ours, theirs in zip(found, map(json.loads, written), strict=True):
        assert list(ours.values())[0] == theirs["id"]  # noqa: RUF015
        for name in ("assessed", "match", "shortlist", "note"):
            assert ours[name] == theirs.get(name)
        assert ours["unknown"] == pytest.approx(theirs["unknown"], abs=1e-5)
        assert ours["suspects"] == [pytest.approx(one, abs=1e-4) for one in theirs["suspects"]]


@pytest.mark.parametrize("kind", ["classic", "connect"])
def test_spark_gives_the_command_lines_rows(kind, run, saved, known, questioned, tmp_path):
    asked = write_jsonl(tmp_path / "asked.jsonl", questioned)
    few, others = known.take(row for row in range(900) if row % 30 < 3), tmp_path / "others"
    Attributor().fit(few.texts, few.authors, population=known).save(others)
    command = [sys.executable, "-c", JOB, kind, saved, others, asked, tmp_path / "found.json"]
    subprocess.run(command, check=True, cwd=tmp_path, timeout=900)
    single, pooled, narrowed = json.loads((tmp_path / "found.json").read_text("utf-8"))
    arguments = ("rank", saved, asked, "--top", 3, "--format", "jsonl")

    same_rows(single[:-4], run(*arguments)[1].splitlines())
    null, broken, long = single[-4:-1]
    assert (null["post.id"], null["note"], null["error"]) == (900, "too little text", None)
    assert (broken["error"], broken["suspects"]) == ("the text is not valid UTF-8", [])
    assert "longer than the limit" in long["error"]

    same_rows(pooled, run(*arguments, "--group-by", "author")[1].splitlines())
    assert [row["user.name"] for row in pooled if row["error"]] == ["w000"]

    options = ("--group-by", "author", "--suspects", "w001,w002", "--format", "jsonl")
    same_rows(narrowed, run("rank", others, asked, *options)[1].splitlines())
    assert [row["user.name"] for row in narrowed if row["match"]] == ["w001", "w002"]
