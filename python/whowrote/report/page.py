"""Rendering a report: one offline file in which users' text stays text."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2

import whowrote
from whowrote.data.files import PathLike, replacing
from whowrote.output.escapes import visible
from whowrote.output.suffixes import check_suffix


def _percent(share: float) -> str:
    if share >= 0.995:
        return "over 99%"
    return "under 0.1%" if share < 0.001 else f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _file_hashes(sources: Iterable[str | None]) -> dict[str, str]:
    """By name only: a report is passed on, and a full path says more than it should."""
    hashes = {}
    for path in (Path(source) for source in sources if source):
        if path.is_file():
            with path.open("rb") as stream:
                hashes[path.name + " " * (path.name in hashes)] = hashlib.file_digest(
                    stream, "sha256"
                ).hexdigest()
    return hashes


def text_hash(texts: Iterable[str]) -> str:
    return hashlib.sha256("\r".join(texts).encode("utf-8", "surrogatepass")).hexdigest()


def write_page(path: PathLike, template: str, sources: Iterable[str | None], **values: Any) -> None:
    check_suffix(Path(path), "html")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("whowrote.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = _percent
    page = environment.get_template(template).render(
        version=whowrote.__version__,
        written=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        files=_file_hashes(sources),
        **values,
    )
    with replacing(path) as stream:
        stream.write(visible(page).encode())
