"""A chunk's values as texts and labels, whatever types its format gave them."""

import re
import unicodedata
from typing import Any

from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.chunks import Absent, Chunk
from whowrote.corpus.columns import PERSON_ROLES, Wanted
from whowrote.data.preparation import without_quotes

EXACT_BELOW = 2**53  # From here on, a float stands for several whole numbers.
ROUNDED = re.compile(r"\d\.\d+[eE]\+(?:1[1-9]|[2-9]\d)|\d{17,}\.0")  # As spreadsheets save them.
LONGEST_NORMALISED = 1000  # Of a label. Python sorts a run of marks in quadratic time.
LABELS = ("author", "group", "topic", *PERSON_ROLES.values())


def own_words(texts: list[str], wanted: Wanted) -> list[str]:
    """Less quoted replies, which are counted."""
    if wanted.options.keep_quotes:
        return texts
    own = without_quotes(texts)
    if own != texts:
        wanted.tally.quoting += sum(map(str.__ne__, own, texts))
    return own


def clean(chunk: Chunk, wanted: Wanted) -> None:
    """Texts become strings, and labels strings or None. What cannot is the row's error."""
    columns, errors = chunk.columns, chunk.errors
    for role in wanted.required:
        if role not in columns:
            columns[role] = [None] * len(chunk)
    texts = columns["text"]
    if set(map(type, texts)) != {str} or max(map(len, texts)) > MAX_LENGTH:
        texts = [_text(value, row, errors) for row, value in enumerate(texts)]
    columns["text"] = own_words(texts, wanted)
    for role in columns.keys() & LABELS:
        columns[role] = _labels(columns[role], role, errors)
    if "date" in columns:
        columns["date"] = [
            None if v is Absent else str(v) if isinstance(v, list | dict) else v
            for v in columns["date"]
        ]
    if "id" in columns and not set(map(type, columns["id"])) <= {str, int}:
        columns["id"] = [v if type(v) in (str, int) else _id(v, wanted) for v in columns["id"]]


def _scalar(value: Any) -> str | None:
    if value is None or value is Absent or value != value:
        return None
    # Spreadsheets keep whole numbers as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _is_rounded(value: Any) -> bool:
    if isinstance(value, float):
        return abs(value) >= EXACT_BELOW
    return isinstance(value, str) and ROUNDED.fullmatch(value) is not None


def _text(value: Any, row: int, errors: dict[int, str]) -> str:
    if value is Absent:
        errors.setdefault(row, "the text field is missing")
    elif isinstance(value, list | dict | bytes):
        errors.setdefault(
            row, f"the text is a {type(value).__name__}; name a text with --text-column"
        )
    elif isinstance(value, str) and len(value) > MAX_LENGTH:
        errors.setdefault(row, f"the text is longer than the limit of {MAX_LENGTH:,} characters")
    else:
        return _scalar(value) or ""
    return ""


def _id(value: Any, wanted: Wanted) -> str | None:
    if _is_rounded(value):
        wanted.tally.remark("ids that were rounded to floating-point numbers were not used")
        return None
    return _label(value, "id")[0]


def _labels(values: list[Any], role: str, errors: dict[int, str]) -> list[str | None]:
    types = set(map(type, values))
    if types == {str} and _are_labels(values):
        return list(map(dict[str, Any]().setdefault, values, values))  # Each is held once.
    if types <= {str, type(None)}:  # Then each is worked out once.
        distinct = {value: _label(value, role) for value in set(values)}
        found = list(map(distinct.__getitem__, values))
    else:
        found = [_label(value, role) for value in values]
    if role in PERSON_ROLES or role == "topic":
        for row, (_, problem) in enumerate(found):
            if problem:
                errors.setdefault(row, problem)
    return [label for label, _ in found]


def _are_labels(values: list[str]) -> bool:
    """Whether `_label` would leave each as it is, found with no loop in Python."""
    joined = "".join(values)
    is_plain = joined.isascii() and "+" not in joined and ".0" not in joined
    return is_plain and all(values) and list(map(str.strip, values)) == values


def _label(value: Any, role: str) -> tuple[str | None, str | None]:
    """The label, and any problem with it."""
    if isinstance(value, list | dict | bytes):
        return None, f"the {role} is a {type(value).__name__}; name a field inside it, as in a.b"
    if role in PERSON_ROLES and _is_rounded(value):
        return None, (
            f"the {role} {value} was rounded to a floating-point number, which different people "
            "can share; save the column as text or as whole numbers"
        )
    text = value if isinstance(value, str) else _scalar(value) or ""
    if len(text) <= LONGEST_NORMALISED:
        text = unicodedata.normalize("NFC", text)
    return text.strip() or None, None
