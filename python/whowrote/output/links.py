"""A review queue, in each format."""

import numpy as np

from whowrote.linking import Copy, Links, Trait
from whowrote.linking.chance import FEWEST_FOR_CHANCE
from whowrote.output import terminal
from whowrote.output.columns import Column, Rows
from whowrote.output.words import counted, listed
from whowrote.output.writers import Writer

KINDS = ["style", "copied", "trait"]
COPY_HEADER = ("account", "account", "texts", "example")


def link_rows(links: Links) -> Rows:
    """Pairs alike in style, pairs that posted the same text, and pairs that share one trait."""
    copies, traits = links.copies, links.traits
    others: list[Copy | Trait] = [*copies, *traits]
    unscored, blanks = np.full(len(others), np.nan), [None] * len(links)
    copied = [copy.texts for copy in copies]
    return Rows(
        [
            Column("first", links.first.tolist() + [pair.first for pair in others]),
            Column("second", links.second.tolist() + [pair.second for pair in others]),
            Column("kind", np.repeat([0, 1, 2], [len(links), len(copies), len(traits)]), KINDS),
            Column("score", np.append(links.scores, unscored), decimals=3),
            Column("expected", np.append(links.expected, unscored)),
            Column("shared_threads", links.shared_threads.tolist() + [None] * len(others)),
            Column("copied_texts", [*blanks, *copied, *[None] * len(traits)]),
            Column("reason", [*blanks, *[None] * len(copies), *(t.reason for t in traits)]),
        ]
    )


def write_queue(writer: Writer, links: Links) -> None:
    if not writer.is_table:
        return writer.write(link_rows(links))
    header = ("account", "account", "score", "expected by chance", "shared threads")
    values = (links.first, links.second, links.scores, links.expected, links.shared_threads)
    rows = list(zip(*(column.tolist() for column in values), strict=True))
    terminal.write_table(
        writer.stream, f"Alike in style: {counted(len(rows), 'pair')}", header, rows
    )
    if rows := [(*copy[:3], copy.example[:60]) for copy in links.copies]:
        title = f"Copied text: {counted(len(rows), 'pair')}"
        terminal.write_table(writer.stream, title, COPY_HEADER, rows)
    if links.traits:
        title = f"Alike in one thing: {counted(len(links.traits), 'pair')}"
        terminal.write_table(writer.stream, title, ("account", "account", "share"), links.traits)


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
        lines.append(
            f"Not assessed, with too little text of their own: {len(names):,} ({listed(names)})."
        )
    return lines
