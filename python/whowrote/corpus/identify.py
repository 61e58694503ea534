"""Which format a file is in: by an option, by its suffix, or by how it starts."""

import re

from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.formats import FORMATS, HTML, Format
from whowrote.corpus.sources import STDIN, Source

SUFFIXES = {suffix for format in FORMATS.values() for suffix in format.suffixes.split()}
# A suffix that settles the matter, so that the file need not be text.
SETTLED = {
    suffix: FORMATS[name]
    for name in ("docx", "pdf", "parquet", "xlsx", "eml", "tsv")
    for suffix in FORMATS[name].suffixes.split()
}
IN_MAILDIR = re.compile(r"/(?:cur|new)/\d{9,}[._][^/]*(?<!\.zip)$")  # Named for their time.
UNREAD = {
    HTML: "the only web pages that are read are chats of Telegram, Discord and Meta",
    ".tar .tgz .7z .rar": "only zips are read in place; unpack it, and give the folder",
    ".doc .rtf .odt .pages": "save it as .docx, PDF or plain text",
    ".msg .pst .ost": "save the mail as .eml or mbox",
}


def _chosen(wanted: Wanted) -> Format | None:
    name = wanted.options.input_format
    if name is not None and name not in FORMATS:
        raise wanted.error(f"no format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name] if name else None


def _recognised(source: Source, head: str) -> Format | None:
    suffix = source.suffix
    for format in FORMATS.values():
        fits = suffix not in SUFFIXES or suffix in format.suffixes.split()
        if fits and format.module.recognises(source, head):
            return format
    return None


def advice_for(source: Source) -> str | None:
    """For a file that may well hold comments, but is not read."""
    return next((text for ends, text in UNREAD.items() if source.suffix in ends.split()), None)


def may_be_read(source: Source) -> bool:
    """Of a file in a folder or zip. Dumps and mailboxes often have no suffix."""
    return source.suffix in ("", *SUFFIXES) or bool(IN_MAILDIR.search(str(source.location)))


def identify_found(source: Source, wanted: Wanted) -> Format | None:
    """The format of a file in a folder or zip, if it has one."""
    if not may_be_read(source):
        return None
    found = SETTLED.get(source.suffix) or _recognised(source, text.head(source))
    # The option may be meant for another input, so here it only says how to read a table.
    chosen = _chosen(wanted)
    is_binary = source.suffix in SETTLED and found is not FORMATS["tsv"]
    is_plain = found is FORMATS["txt"]
    return chosen if chosen and found and not is_binary and not is_plain else found


def identify_named(source: Source, wanted: Wanted) -> Format:
    """The format of a file that was asked for by name, or of standard input."""
    if found := _chosen(wanted) or SETTLED.get(source.suffix):
        return found
    head = text.head(source)
    if found := _recognised(source, head):
        return found
    if advice := advice_for(source):
        raise source.error(advice)
    text.refuse_wide_characters(head.encode(), source)
    if source.suffix in SUFFIXES or head.startswith("<?xml"):
        raise source.error("not an export of a known kind; see the input formats in the docs")
    from whowrote.corpus.containers.table_headers import find_header

    expects_table = wanted.named("text") or len(wanted.required) > 1 or source.path != STDIN
    if expects_table or wanted.recognised(find_header(head, wanted).cells):
        return FORMATS["csv"]
    wanted.tally.remark("found no header, so took each line for one text")
    return FORMATS["lines"]
