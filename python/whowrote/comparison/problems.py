"""Many verification problems at once, and their answers as PAN's evaluators read them."""

import json
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.comparison.judging import Judge
from whowrote.comparison.routes import UNNAMED, as_result
from whowrote.comparison.scale import shipped_scale
from whowrote.comparison.space import shipped_space
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.pairs import problem_folders, read_problems
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.progress import working
from whowrote.results.comparison import Comparison


class Solved(NamedTuple):
    found: Comparison
    truths: list[bool | None]
    answers: dict[str, bytes]  # By file name.


def probabilities(found: Comparison) -> NDArray[np.float64]:
    """Of one writer, at even odds. PAN reads 0.5 as no answer."""
    return np.asarray(1 / (1 + 10 ** -np.nan_to_num(found.log10_lr.astype(np.float64))))


def solve(path: PathLike, options: ReadOptions) -> Solved:
    rows, ids, truths = [], [], []
    with working("Compared", unit="pairs") as job:
        for problem in read_problems(path, options):
            try:
                judge = Judge(shipped_space(), Texts(problem.known), options.keep_quotes)
                rows.append(judge.judge(shipped_scale(), Texts(problem.questioned)))
            except WhowroteError as error:
                raise WhowroteError(f"{path}: problem {problem.id}: {error}") from None
            ids.append(problem.id)
            truths.append(problem.same)
            job.done += 1
    found = as_result(rows, UNNAMED, np.fromiter(ids, object, len(ids)), several=True)
    values = zip(ids, probabilities(found).round(6).tolist(), strict=True)
    if problem_folders(path):
        name, lines = "answers.txt", (f"{name} {value:f}" for name, value in values)
    else:
        name, lines = "answers.jsonl", (json.dumps({"id": i, "value": v}) for i, v in values)
    content = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
    return Solved(found, truths, {name: content})
