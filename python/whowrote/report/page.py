"""Rendering a report: one offline file in which users' text stays text."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypedDict

import jinja2

import whowrote
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike, replacing
from whowrote.output.escapes import visible
from whowrote.output.suffixes import check_suffix
from whowrote.output.words import counted
from whowrote.report import wording
from whowrote.report.tippett import tippett
from whowrote.results.verification import SCALE_NAME


class Heading(TypedDict, total=False):
    title: str | None
    reference: str | None
    examiner: str | None
    sources: Sequence[str | None]  # Files, to be listed by name with their SHA-256.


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


def write_page(path: PathLike, template: str, heading: Heading, **values: Any) -> None:
    check_suffix(Path(path), "html")
    for name in heading.keys() - Heading.__annotations__.keys():
        raise WhowroteError(f"a report has no option {name!r}")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("whowrote.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "observed": wording.observed,
        "counted": counted,
        "times": wording.times,
        "reaching": wording.reaching,
        "thousands": "{:,}".format,
    }
    environment.globals |= {"tippett": tippett, "scale": SCALE_NAME}
    page = environment.get_template(template).render(
        version=whowrote.__version__,
        written=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        files=_file_hashes(heading.get("sources", ())),
        **{name: heading.get(name) for name in ("title", "reference", "examiner")},
        **values,
    )
    with replacing(path) as stream:
        stream.write(visible(page).encode())
