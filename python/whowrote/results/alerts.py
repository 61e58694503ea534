"""The results of `Watch.update`."""

from dataclasses import dataclass
from typing import Any

from whowrote.data.display import Displayed
from whowrote.results.remarks import Doubt, Status, note
from whowrote.results.verification import VERDICTS, verdict_codes


@dataclass(frozen=True, repr=False)
class Alert(Displayed):
    """An account whose comments fit a suspect."""

    alert_id: str  # The same whenever this account fits this suspect.
    account: Any
    author: Any
    log10_lr: float
    texts: list[str]  # The comments that it rests on, oldest first. The last one raised it.
    ids: list[Any]  # Theirs in the feed, or None.
    comments: int  # How many distinct ones the account had posted.
    removed: int  # Flags of `Removed`.

    @property
    def verdict(self) -> str:
        """The ratio in words."""
        return VERDICTS[int(verdict_codes(self.log10_lr))]

    @property
    def note(self) -> str | None:
        return note(Status.ASSESSED, self.removed, Doubt.NONE)


class Alerts(Displayed, list[Alert]):
    """In the order in which they were raised."""
