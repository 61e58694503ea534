"""Any result as a DataFrame, as one line, and as a table in a notebook."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np

from whowrote.data.corpus import Corpus
from whowrote.data.extras import require
from whowrote.features import FeatureTable
from whowrote.output.alerts import alert_rows
from whowrote.output.columns import Column, Rows
from whowrote.output.escapes import terminal
from whowrote.output.evaluation import evaluation_rows, readable
from whowrote.output.features import feature_rows
from whowrote.output.links import link_rows
from whowrote.output.rows import finding_rows
from whowrote.output.terminal import cell
from whowrote.ranking import Ranking
from whowrote.results.alerts import Alerts
from whowrote.results.evaluation import Evaluation, Table
from whowrote.results.explanation import Explanation
from whowrote.results.links import Links
from whowrote.results.verification import Verification

# Judgements: what fits a notebook's cell.
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 10, 15, 100


def rows_of(result: object) -> Rows:
    match result:
        case Ranking() | Verification():
            return finding_rows(result)
        case Alerts():
            return alert_rows(result)
        case Links():
            return link_rows(result)
        case FeatureTable():
            return feature_rows(result)
        case Corpus():
            roles = ("id", "author", "text", "topic", "date")
            columns = ((role, getattr(result, f"{role}s")) for role in roles)
            return Rows([Column(role, values) for role, values in columns if values is not None])
        case Explanation():
            habits = (*result.habits_for, *result.habits_against, *result.habits_missing)
            names = ("description", "kind", "feature", "weight", "is_subject")
            return Rows.of_records(list(map(vars, habits)), names)
        case Table():
            return Rows.of_records(result.rows)
        case Evaluation():
            return evaluation_rows(result)
    raise TypeError(f"{type(result).__name__} has no rows")


def to_frame(result: object) -> Any:
    require("pandas", "pandas", "to_frame")
    import pandas as pd

    return pd.DataFrame(
        {
            column.name: column.values if column.labels is None else column.plain()
            for column in rows_of(result).flat()
        }
    )


def summary(result: object) -> str:
    return terminal(f"{type(result).__name__}: {_gist(result)}")


def _gist(result: object) -> str:
    match result:
        case Ranking():
            return (
                f"{len(result):,} queries among {len(result.classes):,} authors; "
                f"{result.matched.sum():,} matched, {np.sum(~result.assessed):,} not assessed"
            )
        case Verification() if np.ndim(result.log10_lr):
            return f"{len(result.log10_lr):,} queries; {np.sum(~result.assessed):,} not assessed"
        case Verification():
            return f"log10 LR {result.log10_lr:+.2f}, " * bool(result.assessed) + str(
                result.verdict
            )
        case Alerts():
            return f"{len(result):,} raised"
        case Links():
            return f"{len(result):,} pairs alike in style, {len(result.copies):,} with copied text"
        case FeatureTable():
            return "{:,} texts x {:,} features".format(*result.values.shape)
        case Corpus():
            authors = set(result.authors or ()) - {None}
            return f"{len(result):,} texts" + f" by {len(authors):,} authors" * bool(authors)
        case Explanation():
            return (
                f"{str(result.author)[:LONGEST_CELL]} scores {result.score:.2f}, "
                f"from {len(result.contributions):,} features"
            )
        case Table():
            return result.title
        case Evaluation():
            return f"{len(result.ranks):,} test texts; tables {', '.join(result.tables)}"
    raise TypeError(f"{type(result).__name__} has no summary")


def _escaped(value: Any) -> str:
    text = cell(value)
    text = text[:LONGEST_CELL] + "…" * (len(text) > LONGEST_CELL)
    # A notebook would typeset whatever stands between two dollar signs.
    return html.escape(text).replace("$", "<span>$</span>")


def _table(caption: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    def line(tag: str, values: Sequence[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_escaped(value)}</{tag}>" for value in values) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(caption)}</p>'
        f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table></div>"
    )


def to_html(result: object) -> str:
    if isinstance(result, Evaluation):
        return "".join(map(to_html, result.tables.values()))
    if isinstance(result, Table):
        return _table(f"{result.title}. {result.note}", *readable(result))
    rows = rows_of(result)
    columns = rows.flat()
    shown = slice(MOST_ROWS)
    cells = list(zip(*(column.plain(shown) for column in columns[:MOST_COLUMNS]), strict=True))
    is_cut = len(cells) < len(rows) or len(columns) > MOST_COLUMNS
    caption = summary(result) + ". This is the start; to_frame() has it all." * is_cut
    return _table(caption, [column.name for column in columns[:MOST_COLUMNS]], cells)
