"""The formats. Each is one module that follows `FormatModule`, imported only when it is needed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from importlib import import_module
from typing import Protocol, cast

from whowrote.corpus.chunks import Chunk, Origin
from whowrote.corpus.columns import Wanted
from whowrote.corpus.sources import Source


class FormatModule(Protocol):
    """An export may also have `own_folders(source)`: the folders, relative to the file, in which
    all else is the service's or an attachment."""

    UNIT: str  # What the numbers of its rows count, such as "line".

    def recognises(self, source: Source, head: str) -> bool:
        """Whether a file that starts so is one. Asked only if its suffix does not say otherwise."""

    def read(self, source: Source, wanted: Wanted) -> Iterator[Chunk]: ...


class Kind(Enum):
    EXPORT = auto()  # Told by its content. It knows its own fields and notices.
    TABLE = auto()  # Rows, whose columns are found by name.
    DOCUMENT = auto()  # One text, whose author is the subfolder that it is in.


@dataclass(frozen=True)
class Format:
    module_name: str
    title: str
    kind: Kind
    suffixes: str

    @property
    def module(self) -> FormatModule:
        return cast(FormatModule, import_module(f"{__name__}.{self.module_name}"))

    def own_folders(self, source: Source) -> Iterable[str]:
        return getattr(self.module, "own_folders", lambda source: ())(source)

    def read(self, source: Source, wanted: Wanted) -> Iterator[Chunk]:
        service = self.title if self.kind is Kind.EXPORT else None
        origin = Origin(source.name, self.module.UNIT, service)
        wanted.tally.formats[self.title] += 1
        for chunk in self.module.read(source, replace(wanted, place=source.name)):
            chunk.origin = origin
            yield chunk


JSON, HTML = ".json .jsonl .ndjson", ".html .htm"
# By the names that --input-format takes, in the order in which they are tried.
FORMATS = {
    "whatsapp": Format("whatsapp", "WhatsApp", Kind.EXPORT, ".txt"),
    "telegram": Format("telegram", "Telegram", Kind.EXPORT, ".json"),
    "telegram-html": Format("telegram_html", "Telegram (HTML)", Kind.EXPORT, HTML),
    "discord": Format("discord", "Discord", Kind.EXPORT, ".json .csv .txt"),
    "discord-package": Format("discord_package", "Discord", Kind.EXPORT, ".json .csv"),
    "discord-html": Format("discord_html", "Discord", Kind.EXPORT, HTML),
    "slack": Format("slack", "Slack", Kind.EXPORT, ".json"),
    "messenger": Format("messenger", "Messenger or Instagram", Kind.EXPORT, ".json"),
    "messenger-html": Format("messenger_html", "Messenger or Instagram", Kind.EXPORT, HTML),
    "x-archive": Format("x_archive", "X", Kind.EXPORT, ".js"),
    "twarc": Format("twarc", "X", Kind.EXPORT, f"{JSON} .csv"),
    "reddit": Format("reddit", "Reddit", Kind.EXPORT, JSON),
    "yt-dlp": Format("yt_dlp", "YouTube", Kind.EXPORT, ".json"),
    "takeout": Format("takeout", "YouTube", Kind.EXPORT, ".csv"),
    "mastodon": Format("mastodon", "Mastodon", Kind.EXPORT, ".json"),
    "disqus": Format("disqus", "Disqus", Kind.EXPORT, ".xml"),
    "wordpress": Format("wordpress", "WordPress", Kind.EXPORT, ".xml .wxr"),
    "stack-exchange": Format("stack_exchange", "Stack Exchange", Kind.EXPORT, ".xml"),
    "mbox": Format("mbox", "mail", Kind.EXPORT, ".mbox .mbx .txt"),
    "eml": Format("eml", "mail", Kind.EXPORT, ".eml"),
    "txt": Format("plain", "plain text", Kind.DOCUMENT, ".txt"),
    "docx": Format("word", "Word", Kind.DOCUMENT, ".docx .docm"),
    "pdf": Format("pdf", "PDF", Kind.DOCUMENT, ".pdf"),
    "parquet": Format("parquet", "Parquet", Kind.TABLE, ".parquet"),
    "xlsx": Format("workbook", "workbook", Kind.TABLE, ".xlsx .xlsm .xls .ods"),
    "jsonl": Format("json_lines", "JSON Lines", Kind.TABLE, JSON),
    "json": Format("json_document", "JSON", Kind.TABLE, JSON),
    "lines": Format("lines", "a text a line", Kind.TABLE, ".lines"),
    "csv": Format("delimited", "CSV", Kind.TABLE, ".csv"),
    "tsv": Format("delimited", "TSV", Kind.TABLE, ".tsv .tab"),
}
