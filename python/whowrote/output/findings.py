"""Rankings and verifications as rows, in each format."""

from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from whowrote._core.output import Strings
from whowrote.output import terminal
from whowrote.output.escapes import json_value
from whowrote.output.escapes import terminal as safe
from whowrote.output.rows import Column, RowWriter
from whowrote.ranking import Ranking, Status
from whowrote.results.verification import VERDICTS, Verification

MOST_DETAILED = 5
COPY_NOTE = "copies of known text were left out"


@dataclass(frozen=True)
class Fault:
    line: int
    problem: str


Faults = dict[int, Fault]


class FindingWriter:
    """Writes batches of results. A row with a fault is written as an error, in its place."""

    def __init__(self, stream: BinaryIO, kind: str, classes: NDArray[Any]) -> None:
        self.stream, self.kind, self.batches = stream, kind, 0
        self.rows = RowWriter(stream, kind)
        self.names = [safe(label) for label in classes.tolist()]
        self.authors = self.rows.choices([*classes.tolist(), None])
        self.verdicts = self.rows.choices(VERDICTS)
        notes = [*(status.reason for status in Status), COPY_NOTE]
        fragments = [f',"note":{json_value(text)}' if text else "" for text in notes]
        self.notes = self.rows.choices(notes) if self.rows.is_csv else Strings(fragments)

    def write(self, found: Ranking | Verification, ids: list[Any], faults: Faults) -> None:
        self.batches += 1
        if isinstance(found, Ranking):
            self._ranking(found, ids, faults)
        else:
            self._verification(found, ids, faults)

    def _ranking(self, ranking: Ranking, ids: list[Any], faults: Faults) -> None:
        if self.kind == "table":
            return self._show_ranking(ranking, ids, faults)
        columns = [
            Column("id", ids),
            Column("assessed", ranking.assessed),
            Column(
                "match",
                np.where(ranking.matched, ranking.indices[:, 0], len(self.names)),
                self.authors,
            ),
            Column("unknown", ranking.unknown),
            Column("shortlist", ranking.shortlist),
            *self._remarks(ranking.status, ranking.copied),
        ]
        for place in range(ranking.indices.shape[1]):
            lead = '},{"author":' if place else ',"suspects":[{"author":'
            number = place + 1
            columns += [
                Column(f"author_{number}", ranking.indices[:, place], self.authors, json_lead=lead),
                Column(f"score_{number}", ranking.scores[:, place], None, 4, ',"score":'),
                Column(
                    f"probability_{number}",
                    ranking.probabilities[:, place],
                    None,
                    6,
                    ',"probability":',
                ),
            ]
        blank: dict[str, Any] = {"match": None, "unknown": None, "shortlist": None, "suspects": []}
        self.rows.write(columns, "}]}", _error_rows(ids, faults, blank))

    def _verification(self, found: Verification, ids: list[Any], faults: Faults) -> None:
        ratios, status, copied, codes = map(
            np.atleast_1d, (found.log10_lr, found.status, found.copied, found.verdict_codes)
        )
        if self.kind == "table":
            findings = (
                f"log10 LR {ratio:+.2f}, {VERDICTS[code]}" if not state else _unassessed(state)
                for ratio, state, code in zip(
                    ratios.tolist(), status.tolist(), codes.tolist(), strict=True
                )
            )
            lines = (
                f"{safe(ids[row])}: {_error(faults[row]) if row in faults else finding}"
                + f" ({COPY_NOTE})" * bool(copied[row] and not status[row])
                for row, finding in enumerate(findings)
            )
            return terminal.write_lines(self.stream, lines)
        columns = [
            Column("id", ids),
            Column("author", np.zeros(len(ids), np.int32), self.rows.choices([found.author])),
            Column("assessed", status == Status.ASSESSED),
            Column("log10_lr", ratios, decimals=3),
            Column("verdict", codes, self.verdicts),
            *self._remarks(status, copied),
        ]
        blank = {"author": found.author, "log10_lr": None, "verdict": VERDICTS[-1]}
        self.rows.write(columns, "}", _error_rows(ids, faults, blank))

    def _remarks(self, status: NDArray[Any], copied: NDArray[Any]) -> list[Column]:
        notes = np.where(copied & (status == Status.ASSESSED), len(Status), status)
        no_error = Column("error", np.zeros(len(notes), np.int32), Strings([""]), json_lead="")
        return [Column("note", notes, self.notes, json_lead=""), no_error]

    def _show_ranking(self, ranking: Ranking, ids: list[Any], faults: Faults) -> None:
        detailed = self.batches == 1 and len(ids) <= MOST_DETAILED
        values = np.where(ranking.assessed[:, None], ranking.probabilities, ranking.scores).tolist()
        lines = []
        for row, indices in enumerate(ranking.indices.tolist()):
            if row in faults:
                lines.append(f"{safe(ids[row])}: {_error(faults[row])}")
                continue
            names = [self.names[index] for index in indices]
            lines.append(f"{safe(ids[row])}: {self._finding(ranking, row)}")
            if detailed:
                numbers = ranking.scores[row].tolist(), ranking.probabilities[row].tolist()
                table = list(zip(range(1, len(names) + 1), names, *numbers, strict=True))
                header = ("rank", "suspect", "score", "probability")
                terminal.write_table(self.stream, "\n".join(lines), header, table)
                lines = []
            else:
                form = "{} {:.1%}" if ranking.assessed[row] else "{} (score {:.2f})"
                lines.append("    " + ", ".join(map(form.format, names, values[row])))
        terminal.write_lines(self.stream, lines)

    def _finding(self, ranking: Ranking, row: int) -> str:
        if ranking.status[row]:
            return _unassessed(ranking.status[row])
        lead = (
            f"MATCH {self.names[ranking.indices[row, 0]]}" if ranking.matched[row] else "no match"
        )
        return (
            f"{lead} (at false alarm {ranking.false_alarm:g}; "
            f"none of these: {ranking.unknown[row]:.1%}; "
            f"shortlist: {ranking.shortlist[row]} of {len(self.names)})"
            + f"; {COPY_NOTE}"
            * bool(ranking.copied[row])
        )


def _unassessed(status: int) -> str:
    return f"not assessed ({Status(status).reason})"


def _error(fault: Fault) -> str:
    return safe(f"error at line {fault.line}: {fault.problem}")


def _error_rows(ids: list[Any], faults: Faults, blank: dict[str, Any]) -> dict[int, dict[str, Any]]:
    return {
        row: {"id": ids[row], "assessed": False, **blank}
        | {"error": f"line {fault.line}: {fault.problem}", "line": fault.line}
        for row, fault in faults.items()
    }
