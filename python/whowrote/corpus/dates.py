"""Dates as exports write them, to ISO 8601."""

import re
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from whowrote.corpus.columns import Wanted
from whowrote.data.errors import WhowroteError

DAYS = (
    *(f"%d{mark}%m{mark}{year}" for mark in "/.-" for year in ("%Y", "%y")),
    *(f"%m{mark}%d{mark}{year}" for mark in "/-" for year in ("%Y", "%y")),
    *(f"%Y{mark}%m{mark}%d" for mark in "/.- "),
    *(
        form.replace("b", month)
        for form in ("%d %b %Y", "%b %d, %Y", "%d-%b-%Y", "%d-%b-%y")
        for month in "bB"
    ),
)
CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
TIMES = ("", *(gap + clock for gap in (" ", ", ", " at ") for clock in CLOCKS))
OTHERS = ("%a %b %d %H:%M:%S %z %Y", "%a, %d %b %Y %H:%M:%S %z", "%Y-%m-%d %H:%M:%S %Z")
NUMBER = re.compile(r"-?\d+(\.\d+)?")


def normalise(values: list[Any], where: Callable[[int], str], wanted: Wanted) -> list[Any]:
    """ISO text, numbers and None. A column that reads two ways, in two orders, is refused.

    One that cannot be read, such as "2 days ago", is not used, unless the options ask for it.
    """
    result: dict[Any, Any] = {}
    foreign = []
    for value in dict.fromkeys(values):
        try:
            result[value] = _plain(value, wanted.options.date_format is None)
        except ValueError:
            foreign.append(value)
    if not foreign:
        return [result[value] for value in values]

    families = [[day + time for time in TIMES] for day in DAYS] + [[other] for other in OTHERS]
    if wanted.options.date_format:
        families = [[wanted.options.date_format]]
    readings = [_read(foreign, family) for family in families]
    complete = [reading for reading in readings if len(reading) == len(foreign)]
    orders = {tuple(sorted(range(len(foreign)), key=reading.__getitem__)) for reading in complete}
    if len(orders) != 1:
        culprit = foreign[0] if complete else foreign[max(map(len, readings))]
        place = f"{where(values.index(culprit))}: {str(culprit)[:50]!r}"
        way_out = "give --date-format (such as %d/%m/%Y), or --date-column none"
        if complete:
            raise WhowroteError(f"{place} could be day first or month first; {way_out}")
        problem = f"{place.removeprefix(f'{wanted.place}: ')} is not a date in a known form"
        if wanted.options.date_format or wanted.options.date_column:
            raise wanted.error(f"{problem}; {way_out}")
        wanted.tally.remark(f"the dates were not used, and the rows keep their order: {problem}")
        return [None] * len(values)
    result |= {
        value: moment.isoformat() for value, moment in zip(foreign, complete[0], strict=True)
    }
    return [result[value] for value in values]


def _plain(value: Any, unformatted: bool) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float):
        return value if value == value else None
    text = "" if value is None else str(value).strip()
    if text.casefold() in ("", "na", "n/a", "nan", "nat", "null", "none", "-"):
        return None
    if NUMBER.fullmatch(text) and unformatted:
        return float(text)
    datetime.fromisoformat(text if unformatted or text[4:5] == "-" else "")
    return text


def _read(values: list[Any], formats: list[str]) -> list[datetime]:
    """As many of the values as can be read, in order."""
    moments = []
    for value in values:
        for form in formats:
            try:
                moments.append(datetime.strptime(str(value).strip(), form))
            except (ValueError, re.error):
                continue
            formats = [form, *(other for other in formats if other != form)]
            break
        else:
            break
    return moments
