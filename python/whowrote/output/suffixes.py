"""A file's suffix gets its format, or a refusal."""

import re
from collections.abc import Collection
from pathlib import Path

from whowrote.data.errors import WhowroteError

FORMATS = {
    **{f".{name}": name for name in ("csv", "tsv", "jsonl", "json", "parquet", "npy", "html")},
    **{".ndjson": "jsonl", ".tab": "tsv", ".pq": "parquet", ".htm": "html", ".whowrote": "model"},
}
PLAIN_TEXT = (".txt", ".text", ".log", ".out")
BINARY_FORMATS = ("parquet", "npy", "model")
# What people may expect us to write, and we do not.
FOREIGN = re.compile(
    r"\.(xls[xm]?|od[st]|pdf|docx?|rtf|md|tex|xml|ya?ml|toml|png|svg|jpe?g"
    r"|gz|bz2|xz|zst|zip|tar|db|sqlite|feather|arrow|avro|orc|npz|pkl|h5)"
)


def format_for(path: Path, offered: Collection[str], chosen: str | None, default: str) -> str:
    """The format to write at `path`, among those `offered`. `chosen` is an explicit wish."""
    suffix = path.suffix.lower()
    named = FORMATS.get(suffix)
    if named and named in offered:
        if chosen not in (None, named):
            raise WhowroteError(
                f"{path}: that name is for {named}, not {chosen}; change one of them"
            )
        return named
    kind = chosen or default
    is_unclaimed = bool(chosen) or not suffix[1:2].isalpha()
    if not named and not FOREIGN.fullmatch(suffix):
        if suffix in PLAIN_TEXT and kind not in BINARY_FORMATS:
            return kind
        if suffix not in PLAIN_TEXT and is_unclaimed:
            return kind
    suffixes = {name: suffix for suffix, name in reversed(FORMATS.items())} | {"table": ".txt"}
    advice = ", and print it to PDF from a browser" * (suffix == ".pdf" and "html" in offered)
    raise WhowroteError(
        f"{path}: cannot write {suffix} here; "
        f"end the name with {' or '.join(suffixes[name] for name in offered)}{advice}"
    )


def check_suffix(path: Path, kind: str) -> None:
    format_for(path, [kind], kind, kind)
