"""A review queue, in each format."""

from typing import BinaryIO

import numpy as np

from whowrote.linking import Links
from whowrote.linking.neighbours import FEWEST_FOR_CHANCE
from whowrote.output import terminal
from whowrote.output.rows import Column, RowWriter

MOST_NAMED = 20
COPY_HEADER = ("account", "account", "texts", "example")


def write_queue(stream: BinaryIO, kind: str, links: Links) -> None:
    """Pairs alike in style, and then pairs that posted the same text."""
    copies = links.copies
    if kind == "table":
        header = ("account", "account", "score", "expected by chance", "shared threads")
        values = (links.first, links.second, links.scores, links.expected, links.shared_threads)
        rows = list(zip(*(column.tolist() for column in values), strict=True))
        terminal.write_table(stream, f"Alike in style: {len(rows):,} pair(s)", header, rows)
        if copies:
            rows = [(*copy[:3], copy.example[:60]) for copy in copies]
            terminal.write_table(stream, f"Copied text: {len(rows):,} pair(s)", COPY_HEADER, rows)
        return
    unscored = np.full(len(copies), np.nan)
    RowWriter(stream, kind).write(
        [
            Column("first", links.first.tolist() + [copy.first for copy in copies]),
            Column("second", links.second.tolist() + [copy.second for copy in copies]),
            Column("kind", ["style"] * len(links) + ["copied"] * len(copies)),
            Column("score", np.append(links.scores, unscored), decimals=3),
            Column("expected", np.append(links.expected, unscored)),
            Column("shared_threads", links.shared_threads.tolist() + [None] * len(copies)),
            Column("copied_texts", [None] * len(links) + [copy.texts for copy in copies]),
        ]
    )


def summarise(links: Links, most_expected: float, has_topics: bool) -> list[str]:
    lines = [f"Compared {len(links.search.names):,} accounts."]
    if len(links.search.names) < FEWEST_FOR_CHANCE:
        lines.append(
            f"It takes {FEWEST_FOR_CHANCE} accounts to tell which pairs stand out; "
            "--top shows the nearest regardless."
        )
    elif not np.isnan(recall := links.recall(most_expected)):
        lines.append(f"Cut in two by time, {recall:.0%} of accounts would stand out as a pair.")
    if has_topics and len(links):
        lines.append(
            f"{np.count_nonzero(links.shared_threads):,} of {len(links):,} pairs share a thread."
        )
    if names := links.not_assessed:
        listed = ", ".join(map(str, names[:MOST_NAMED])) + ", ..." * (len(names) > MOST_NAMED)
        lines.append(f"Not assessed, with too little text of their own: {len(names):,} ({listed}).")
    return lines
