"""Rankings and verifications in words, for people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from whowrote.output.columns import Faults
from whowrote.output.escapes import terminal as safe
from whowrote.output.rows import Finding, finding_rows, notes
from whowrote.output.terminal import cell, write_lines
from whowrote.ranking import Ranking
from whowrote.results.remarks import Status
from whowrote.results.verification import Verification

# Judgements: so few queries fit a screen with their suspects, and so many need summing up.
MOST_DETAILED, LONG_RUN = 5, 10


class FindingTable:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.written = stream, 0

    def write(self, found: Finding, ids: Sequence[Any] | None, faults: Faults) -> None:
        ids = finding_rows(found).flat()[0].plain() if ids is None else ids
        is_detailed = not self.written and len(ids) <= MOST_DETAILED
        self.written += len(ids)
        remarks = notes(found).plain()
        if isinstance(found, Ranking):
            findings = _ranked(found, remarks, is_detailed)
        else:
            findings = _verified(found, remarks)
        write_lines(
            self.stream,
            (
                f"{safe(ids[row])}: {safe(f'error at {faults[row]}') if row in faults else finding}"
                for row, finding in enumerate(findings)
            ),
        )


def _verified(found: Verification, remarks: list[str | None]) -> Iterator[str]:
    columns = np.atleast_1d(found.assessed, found.log10_lr, found.verdict)
    for assessed, ratio, verdict, note in zip(*columns, remarks, strict=True):
        finding = f"log10 LR {ratio:+.2f}, {verdict}" if assessed else verdict
        yield f"{finding} ({note})" if note else finding


def _ranked(ranking: Ranking, remarks: list[str | None], is_detailed: bool) -> Iterator[str]:
    for row, note in enumerate(remarks):
        names = list(map(safe, ranking.authors[row].tolist()))
        scores, probabilities = ranking.scores[row].tolist(), ranking.probabilities[row].tolist()
        if ranking.assessed[row]:
            finding = (
                f"{f'MATCH {names[0]}' if ranking.matched[row] else 'no match'} "
                f"(at false alarm {ranking.false_alarm:g}; "
                f"none of these: {ranking.unknown[row]:.1%}; "
                f"shortlist: {ranking.shortlist[row]} of {len(ranking.classes)})"
                + (f"; {note}" if note else "")
            )
            suspects = map("{} {:.1%}".format, names, probabilities)
        else:
            finding = f"not assessed ({note})"
            suspects = map("{} (score {:.2f})".format, names, scores)
        if is_detailed:
            # Names go last, so that no script's width can break the columns.
            line = "{:>6} {:>9} {:>12}   {}\n".format
            places = range(1, len(names) + 1)
            lines = map(line, places, map(cell, scores), map(cell, probabilities), names)
            yield f"{finding}\n{line('rank', 'score', 'probability', 'suspect')}{''.join(lines)}"
        else:
            yield f"{finding}\n    {', '.join(suspects)}"


@dataclass
class Tally:
    """The closing summary of a run of rankings."""

    matches: int = 0
    statuses: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(Status), np.int64))

    def add(self, ranking: Ranking) -> None:
        self.statuses += np.bincount(ranking.status, minlength=len(Status))
        self.matches += int(ranking.matched.sum())

    def summary(self, false_alarm: float) -> list[str]:
        queries, assessed = self.statuses.sum(), self.statuses[Status.ASSESSED]
        if queries < LONG_RUN:
            return []
        return [
            f"{queries:,} queries: {self.matches:,} matched, {assessed - self.matches:,} no match, "
            f"{queries - assessed:,} not assessed. "
            f"Expect up to {assessed * false_alarm:,.1f} false matches if all were by "
            f"strangers (false alarm rate {false_alarm:g}).",
            *(
                f"Not assessed, {count:,}: {status.reason}."
                for status in Status
                if status.reason and (count := self.statuses[status])
            ),
        ]
