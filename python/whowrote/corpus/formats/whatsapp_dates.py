"""The dates of a WhatsApp chat, which are written as the exporting phone's language has them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time
from functools import lru_cache
from itertools import pairwise

from whowrote.corpus.columns import Wanted

DAY = r"\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}\.?"
# A clock, with a word before it or a few after: "klo 8.02", "下午8:02", "8:02 p. m.", "8 h 02".
CLOCK = r"(\d{1,2})(?:[:.]| h )(\d\d)(?:[:.](\d\d))?"
TIME = r"(?:[^\d\[\]:\n]{0,14}?)" + CLOCK.replace("(\\", "(?:\\") + r"(?:[^\d\[\]:\-–\n]{0,18}?)"
STAMP = rf"(?P<day>{DAY})(?:\s[^\d\s]{{1,2}}\.)?[,،]?\s(?P<time>{TIME})"
MOST_LOOKED_AT = 100_000  # Messages, for one whose day cannot be a month.
# The words for parts of the day, as phones write them, less dots and spaces.
BEFORE_NOON = (
    "am fm vorm morgens vormittags inthemorning delamañana damanhã öö πμ ص पूर्वाह्न "
    "上午 凌晨 清晨 早上 午前 오전"
)
AFTER_NOON = (
    "pm em nachm mittags nachmittags abends intheafternoon intheevening noon delatarde datarde "
    "ös μμ م अपराह्न 中午 下午 傍晚 晚上 午後 오후"
)
NIGHT = "nachts atnight midnight delanoche danoite delamadrugada damadrugada"
BUDDHIST_YEARS = 543
Order = tuple[int, int, int]  # The places of the year, the month and the day.
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = (2, 1, 0), (2, 0, 1), (0, 1, 2)


def like(day: str) -> str:
    """A pattern for days that are written as this one is."""
    return re.sub(r"\d+", lambda run: r"\d{4}" if len(run[0]) == 4 else r"\d{1,2}", re.escape(day))


@lru_cache(maxsize=4096)
def _day(written: str, order: Order) -> date | None:
    numbers = list(map(int, re.findall(r"\d+", written)))
    year, month, day = (numbers[place] for place in order)
    if year < 100:
        year += 2000 if year < 50 else 2500  # WhatsApp dates from 2009, which is 2552 in Thailand.
    try:
        return date(year - BUDDHIST_YEARS * (year > 2500), month, day)
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _time(written: str) -> time | None:
    clock = re.search(CLOCK, written)
    assert clock
    hour, minute, second = (int(part or 0) for part in clock.groups())
    part = re.sub(r"[\s.\u200e\u200f]", "", written.replace(clock[0], "")).casefold()
    if part in BEFORE_NOON.split() or (part in NIGHT.split() and hour % 12 < 6):
        hour %= 12
    elif part in AFTER_NOON.split() or part in NIGHT.split():
        hour = hour % 12 + 12
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


class Calendar:
    """Reads a chat's days in the one order that fits them."""

    def __init__(self, stamps: Iterable[re.Match[str]], wanted: Wanted) -> None:
        days: dict[str, None] = {}
        for stamp in stamps:
            if stamp["day"] not in days:
                days[stamp["day"]] = None
                if len(days) > 60:  # Some day of a month is past the twelfth by now.
                    break
        first, hint = next(iter(days)), wanted.options.date_format or ""
        if re.match(r"\d{4}", first) or hint.lower().startswith("%y"):
            self.order = YEAR_FIRST
        elif "%d" in hint and "%m" in hint:
            self.order = DAY_FIRST if hint.index("%d") < hint.index("%m") else MONTH_FIRST
        else:
            self.order = _likeliest(list(days), wanted)

    def moment(self, day: str, clock: str) -> datetime | None:
        found_day, found_time = _day(day, self.order), _time(clock)
        return datetime.combine(found_day, found_time) if found_day and found_time else None


def _likeliest(days: list[str], wanted: Wanted) -> Order:
    def oddness(order: Order) -> tuple[int, int, int]:
        """Days that do not exist, steps back in time, and the days that the chat spans."""
        read = [found for day in days if (found := _day(day, order))]
        span = (max(read) - min(read)).days if read else 0
        return len(days) - len(read), sum(a > b for a, b in pairwise(read)), span

    # Only the United States' form, with slashes and no leading zeros, puts the month first.
    is_american = re.fullmatch(r"[1-9]\d?/[1-9]\d?/\d\d", days[0]) is not None
    orders = [MONTH_FIRST, DAY_FIRST] if is_american else [DAY_FIRST, MONTH_FIRST]
    best = min(orders, key=oddness)
    if oddness(DAY_FIRST)[:2] == oddness(MONTH_FIRST)[:2] and "." not in days[0]:
        first = "day" if best == DAY_FIRST else "month"
        wanted.tally.remark(
            f"took dates such as {days[0]} to have the {first} first, which leaves the order of "
            "the messages as it is; --date-format (such as %d/%m/%y) settles it"
        )
    return best
