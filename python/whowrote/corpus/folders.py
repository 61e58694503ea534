"""Text files: alone, in a folder for each author, or in a PAN problem folder."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.columns import Chunk, Wanted
from whowrote.corpus.lines import read_whole


def _text(path: Path | str, wanted: Wanted) -> str:
    # An editor's final line break is not the writer's.
    return read_whole(str(path), replace(wanted, place=str(path)), MAX_LENGTH).rstrip()


def chunk_of(columns: dict[str, list[Any]], wanted: Wanted) -> Chunk:
    """From columns that have their usual names, whatever names the options give for tables."""
    usual = replace(wanted, options=type(wanted.options)())
    names = list(columns)
    found = {role: columns[names[place]] for role, place in usual.resolve(names).items()}
    return Chunk(found, range(1, len(columns["text"]) + 1))


def read_text_file(source: str, wanted: Wanted) -> Iterator[Chunk]:
    if "author" in wanted.required:
        raise wanted.error(
            "a plain text file names no authors; give a table or a folder for each author, "
            "or if this is a table, say --input-format csv"
        )
    yield chunk_of({"text": [_text(source, wanted)], "id": [Path(source).name]}, wanted)


def _text_files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() == ".txt"
        and path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    )


def read_folder(
    folder: Path, wanted: Wanted, questioned: bool, notes: list[str]
) -> Iterator[Chunk]:
    authors: list[str | None]
    if (folder / "problem-info.json").is_file():
        paths, authors = _pan_problem(folder, wanted, questioned)
    else:
        paths = _text_files(folder)
        authors = [p.relative_to(folder).parts[0] if p.parent != folder else None for p in paths]
        others = sum(p.is_file() and not p.name.startswith(".") for p in folder.rglob("*")) - len(
            paths
        )
        if others > 0:
            notes.append(f"left out {others:,} file(s) that are not .txt")
    if not paths:
        raise wanted.error("no .txt files; give a folder that has a subfolder for each author")
    columns: dict[str, list[Any]] = {
        "text": [_text(path, wanted) for path in paths],
        "id": [path.relative_to(folder).as_posix() for path in paths],
    }
    if any(authors):
        columns["author"] = authors
    elif "author" in wanted.required:
        raise wanted.error("the texts have no authors; put each author's in a subfolder")
    yield chunk_of(columns, wanted)


def _pan_problem(
    folder: Path, wanted: Wanted, questioned: bool
) -> tuple[list[Path], list[str | None]]:
    def load(name: str) -> Any:
        return json.loads(read_whole(str(folder / name), wanted))

    def files(name: str) -> list[Path]:
        if Path(name).name != name or name == "..":
            raise ValueError(f"{name!r} is not a subfolder")
        return _text_files(folder / name)

    try:
        problem = load("problem-info.json")
        if not questioned:
            names = [candidate["author-name"] for candidate in problem["candidate-authors"]]
            known = [(path, name) for name in names for path in files(name)]
            return [path for path, _ in known], [name for _, name in known]
        paths, truths = files(problem["unknown-folder"]), {}
        if (folder / "ground-truth.json").is_file():
            rows = load("ground-truth.json")["ground_truth"]
            truths = {row["unknown-text"]: row["true-author"] for row in rows}
    except (ValueError, LookupError, TypeError) as error:
        raise wanted.error(f"not a valid PAN problem ({error!r})") from None
    return paths, [truths.get(path.name) for path in paths]
