"""Keeps users' text from acting as a terminal escape or a spreadsheet formula."""

import json
import re
from collections.abc import Sequence
from typing import Any

# Controls, the marks that reorder text, and halves of surrogate pairs.
_HIDDEN = "\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE, _UNSAFE_IN_LINE = re.compile(f"[{_HIDDEN}]"), re.compile(f"[\t\n{_HIDDEN}]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_NEEDS_QUOTES = re.compile(r'[",;\t\n]')
# Where commas do not separate, a spreadsheet starts a new cell inside the quotes.
_INNER_FORMULA = re.compile(r"(?<=[;\t\n])(?=[=+\-@])")
_NOT_PLAIN = re.compile(r"[^\w./:-]|(?:^|/)-", re.ASCII)  # In texts joined by a slash.


def _spell(found: re.Match[str]) -> str:
    return found[0].encode("unicode_escape").decode()


def visible(text: str) -> str:
    """With hidden characters spelt out, as in \\x1b. Line breaks and tabs stay."""
    return _UNSAFE.sub(_spell, text)


def terminal(value: Any) -> str:
    return _UNSAFE_IN_LINE.sub(_spell, str(value))


def csv_cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return "" if value is None or value != value else json.dumps(value)
    text = _INNER_FORMULA.sub("'", visible(value))
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def json_value(value: Any) -> str:
    return "null" if value != value else json.dumps(value).replace("\x7f", "\\u007f")


def _joined(values: Sequence[Any]) -> str | None:
    """So that one search can clear a whole column of ids. None unless all are strings."""
    try:
        return "/".join(values)
    except TypeError:
        return None


def csv_cells(values: Sequence[Any]) -> list[str]:
    joined = _joined(values)
    is_plain = joined is not None and not _NOT_PLAIN.search(joined)
    return list(values if is_plain else map(csv_cell, values))


def json_values(values: Sequence[Any]) -> list[str]:
    joined = _joined(values)
    is_plain = joined is not None and "\x7f" not in joined
    return list(map(json.encoder.encode_basestring_ascii if is_plain else json_value, values))
