"""An evaluation, in each format."""

from typing import Any

from whowrote.output import terminal
from whowrote.output.columns import Rows
from whowrote.output.writers import Writer
from whowrote.results.evaluation import Evaluation, Table

# What people read in place of the keys that programs do.
HEADINGS = {
    "metric": "measure",
    "random": "by chance",
    "value": "result",
    "other": "other model",
    "low": "95% interval",
    "length for 0.8": "80% of the time",
    "length for 0.9": "90% of the time",
    "wta": "first place",
    "mrr": "mean reciprocal rank",
    "macro_f1": "macro-F1",
}
MEASURES = {
    "wta": "true author first (WTA)",
    "lp10": "true author in the first ten (LP10)",
    "mrr": "mean of 1 / rank (MRR)",
    "dcg": "mean of 1 / log2(rank + 1) (DCG)",
    "rbp": "mean of 0.8 ^ (rank - 1) (RBP)",
    "strangers_matched": "strangers given a match",
    "matched_right": "known authors matched to their own name",
    "matched_wrong": "known authors matched to another's name",
    "shortlist_coverage": "shortlists that hold the true author",
    "shortlist_length": "suspects on a shortlist",
    "assessed": "queries that could be assessed",
    "calibration_error": "gap between stated and real probability",
    "cllr": "cost of the ratios (Cllr: 0 perfect, 1 useless)",
    "auc": "a true pair outranks a false one (AUC)",
    "c@1": "right answers, crediting abstention (c@1)",
}


def readable(table: Table) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows, in words."""

    def shown(row: dict[str, Any], key: str) -> Any:
        if key == "low":
            low, high = terminal.cell(row["low"]), terminal.cell(row["high"])
            return low if low == "-" else f"{low} to {high}"
        if key == "p" and row[key] < 0.001:
            return "<0.001"
        return MEASURES.get(row[key], row[key]) if key == "metric" else row[key]

    keys = [key for key in table.rows[0] if key not in ("high", "t")]
    header = [HEADINGS.get(key, key) for key in keys]
    return header, [[shown(row, key) for key in keys] for row in table.rows]


def evaluation_rows(found: Evaluation) -> Rows:
    """Every table's rows, under the name of the table."""
    tables = found.tables.items()
    return Rows.of_records([{"table": name} | row for name, table in tables for row in table.rows])


def write_evaluation(writer: Writer, found: Evaluation) -> None:
    if writer.format in ("json", "jsonl"):
        terminal.write_lines(writer.stream, [found.to_json()])
    elif writer.is_table:
        terminal.write_lines(writer.stream, [*map(terminal.cell, found.notes), ""])
        for table in found.tables.values():
            terminal.write_table(writer.stream, terminal.cell(table.title), *readable(table))
            terminal.write_lines(writer.stream, [table.note, ""] if table.note else [])
    else:
        writer.write(evaluation_rows(found))
