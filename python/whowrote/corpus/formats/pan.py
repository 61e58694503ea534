"""The folders of PAN's attribution tasks: which files are known, and which questioned."""

from dataclasses import replace
from pathlib import Path

from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.sources import Source
from whowrote.data.files import PathLike

INDEX, TRUTH = "problem-info.json", "ground-truth.json"
NO_CANDIDATE = "<UNK>"


def problems(collection: PathLike) -> list[Path]:
    """The problem folders of a collection."""
    return sorted(index.parent for index in Path(collection).glob(f"*/{INDEX}"))


def chosen(files: list[Source], wanted: Wanted) -> list[Source] | None:
    """The texts to read, with their authors. None if this is no PAN problem."""
    indexes = [file for file in files if file.inside and file.inside.name == INDEX]
    if not indexes:
        return None
    index = indexes[0]
    assert index.inside
    if len(indexes) > 1 or index.inside.parent.name:
        raise wanted.error(
            f"this is a PAN collection of {len(indexes):,} problem(s), each with authors of its "
            f"own; give one, such as {index.name[: -len(INDEX) - 1]}"
        )

    def texts(folder: str) -> list[Source]:
        return [file for file in files if file.author == folder and file.suffix == ".txt"]

    try:
        problem = json.document(index)
        if not wanted.questioned:
            names = [candidate["author-name"] for candidate in problem["candidate-authors"]]
            return [file for name in names for file in texts(name)]
        rows = (index.load_near(TRUTH, json.document) or {"ground_truth": []})["ground_truth"]
        truths = {
            r["unknown-text"]: r["true-author"] for r in rows if r["true-author"] != NO_CANDIDATE
        }
        unknown = texts(problem["unknown-folder"])
    except (LookupError, TypeError) as error:
        raise wanted.error(f"not a valid PAN problem ({error!r})") from None
    return [replace(file, author=truths.get(file.location.name)) for file in unknown]
