"""How to read a source."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    author_column: str | None = None
    """The column, or dotted JSON path, of the author. A,B means A, or else B."""
    text_column: str | None = None
    """The column of the text."""
    id_column: str | None = None
    """The column that identifies a row."""
    topic_column: str | None = None
    """The column of the thread or subject, or "none"."""
    date_column: str | None = None
    """The column of the date, or "none"."""
    date_format: str | None = None
    """A strptime format such as %d/%m/%Y, for dates that could be read two ways."""
    encoding: str = "utf-8"
    """The encoding of text files, such as cp1257 or utf-16."""
    input_format: str | None = None
    """The format, such as csv, jsonl, lines or whatsapp, where the file does not tell it."""
    quoting: Literal["standard", "none"] | None = None
    """For CSV whose quotes could be read two ways: all enclose a text, or none does."""
    sheet: str | None = None
    """The sheet of a workbook."""
    questioned_encoding: str | None = None
    """The encoding of the questioned texts, where it differs."""
    questioned_sheet: str | None = None
    """The sheet of the questioned texts, where it differs."""
    population_encoding: str | None = None
    """The encoding of the population, where it differs."""
    population_sheet: str | None = None
    """The sheet of the population, where it differs."""
    keep_quotes: bool = False
    """Keep quoted replies: > lines and [quote] blocks."""
    keep_placeholders: bool = False
    """Keep authors and texts such as [deleted]."""

    def of(self, part: Literal["questioned", "population"]) -> "ReadOptions":
        """The options for one of a run's inputs."""
        encoding, sheet = getattr(self, f"{part}_encoding"), getattr(self, f"{part}_sheet")
        return replace(self, encoding=encoding or self.encoding, sheet=sheet or self.sheet)
