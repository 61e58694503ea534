"""Verification problems: PAN's folders of 2013 to 2015, and files with a pair of texts a row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from whowrote.corpus.chunks import Malformed
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json, text
from whowrote.corpus.containers.table import Table
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.sources import Source
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike

UNKNOWN, PAIRS = "unknown.txt", "pairs.jsonl"
SIDES = (("known", "questioned"), ("text1", "text2"))
TRUTHS = dict.fromkeys(("y", "yes", "true", "1"), True) | dict.fromkeys(
    ("n", "no", "false", "0"), False
)
SHAPES = (
    'a row needs "pair", "known" and "questioned", or "text1" and "text2", '
    "each side a text or a list of texts"
)


class Problem(NamedTuple):
    id: Any
    known: list[str]
    questioned: list[str]
    same: bool | None  # None where the truth is not given.


def problem_folders(path: PathLike) -> list[Path]:
    found = [*Path(path).glob(UNKNOWN), *Path(path).glob(f"*/{UNKNOWN}")]
    return sorted(file.parent for file in found if any(file.parent.glob("known*.txt")))


def is_pairs(path: PathLike, options: ReadOptions) -> bool:
    if Path(path).is_dir():
        return bool(problem_folders(path)) or Path(path, PAIRS).is_file()
    source = Source(str(path), options.encoding)
    if source.is_live or source.suffix not in (".jsonl", ".ndjson", ".json", ".csv", ".tsv"):
        return False
    # Most files are ruled out by their first lines, without being parsed.
    if not any(key in text.head(source).lower() for key in ("pair", *SIDES[0], *SIDES[1])):
        return False
    return any(_sides(record) for _, record in islice(_records(source, options), 1))


def read_problems(path: PathLike, options: ReadOptions) -> Iterator[Problem]:
    if folders := problem_folders(path):
        return _in_folders(Path(path), folders, options.encoding)
    file = Path(path, PAIRS) if Path(path).is_dir() else Path(path)
    return _in_file(Source(str(file), options.encoding), options)


def _truth(value: Any, source: Source, line: int) -> bool | None:
    if value is None or value == "":
        return None
    if (truth := TRUTHS.get(str(value).strip().lower())) is None:
        raise source.error(f"line {line}: the truth must be true or false, not {str(value)[:40]!r}")
    return truth


def _in_folders(root: Path, folders: list[Path], encoding: str) -> Iterator[Problem]:
    def whole(file: Path) -> str:
        return "".join(text.texts(Source(str(file), encoding)))

    truths = {}
    if (root / "truth.txt").is_file():
        source = Source(str(root / "truth.txt"), encoding)
        for number, line in text.lines(source):
            if words := line.split():
                truths[words[0]] = _truth(words[-1], source, number)
    for folder in folders:
        known = list(map(whole, sorted(folder.glob("known*.txt"))))
        name = folder.resolve().name
        yield Problem(name, known, [whole(folder / UNKNOWN)], truths.get(name))


def _records(source: Source, options: ReadOptions) -> Iterator[tuple[int, Any]]:
    if source.suffix in (".csv", ".tsv"):
        # These names show the table's reader which row is the header.
        first, second = map(",".join, zip(*SIDES, strict=True))
        options = replace(options, author_column=first, text_column=second)
        records = Table(source, Wanted(source.name, options, (), ())).records()
    else:
        records = json.records(source)
    for line, record in records:
        if isinstance(record, dict):
            record = {key.strip().lower(): value for key, value in record.items()}
        yield line, record


def _sides(record: Any) -> list[Any] | None:
    if not isinstance(record, dict):
        return None
    if isinstance(pair := record.get("pair"), list) and len(pair) == 2:
        return pair
    return next(([record[a], record[b]] for a, b in SIDES if a in record and b in record), None)


def _row(record: Any, source: Source, line: int) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise source.error(
            f"line {line}: {record.problem if isinstance(record, Malformed) else SHAPES}"
        )
    return record


def _truths_beside(source: Source) -> dict[str, bool | None]:
    names = [f"{source.location.stem}-truth.jsonl"]
    names += ["truth.jsonl"] * (source.location.name == PAIRS)
    for other in filter(None, map(source.near, names)):
        rows = ((line, _row(record, other, line)) for line, record in json.records(other))
        return {str(row.get("id")): _truth(row.get("same"), other, line) for line, row in rows}
    return {}


def _in_file(source: Source, options: ReadOptions) -> Iterator[Problem]:
    truths, count = _truths_beside(source), 0
    for count, (line, record) in enumerate(_records(source, options), 1):
        row = _row(record, source, line)
        sides = [side if isinstance(side, list) else [side] for side in _sides(row) or [None]]
        if not all(isinstance(one, str) for side in sides for one in side):
            raise source.error(f"line {line}: {SHAPES}")
        name = row.get("id", count)
        truth = _truth(row.get("same"), source, line)
        yield Problem(name, sides[0], sides[1], truths.get(str(name), truth))
    if not count:
        raise WhowroteError(f"{source.name}: there are no pairs")
