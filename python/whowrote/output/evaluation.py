"""An evaluation, in each format."""

from whowrote.output import terminal
from whowrote.output.columns import Rows
from whowrote.output.writers import Writer
from whowrote.results.evaluation import Evaluation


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
            rows = [list(row.values()) for row in table.rows]
            terminal.write_table(
                writer.stream, terminal.cell(table.title), list(table.rows[0]), rows
            )
    else:
        writer.write(evaluation_rows(found))
