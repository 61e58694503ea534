"""An export's HTML as the text that was typed, with what it quotes as > lines."""

import re
from html import unescape
from typing import Any

PARAGRAPHS = {"p", "blockquote", "pre", "ul", "ol", "table", "hr", *(f"h{n}" for n in range(1, 7))}
LINES = {"div", "li", "tr", "dt", "dd"}
UNSEEN = {"head", "style", "script", "title"}
# Classes and ids that mail programs and exporters give to what they put in themselves.
ADDED = {
    "gmail_signature",
    "moz-signature",
    "Signature",
    "AppleMailSignature",
    "quote-inline",
    "chatlog__edited-timestamp",
}
QUOTING = {
    "gmail_attr",
    "moz-cite-prefix",
    "moz-forward-container",
    "yahoo_quoted",
    "protonmail_quote",
    "chatlog__markdown-quote",
}
QUOTING_THE_REST = {"divRplyFwdMsg", "OLK_SRC_BODY_SECTION"}
BARE_BRACKET = re.compile(r"<(?![A-Za-z/!?])")
SOURCE_BREAK = re.compile(r"\n\s*")


class _Page:
    """Lines, each marked as quoted or not."""

    def __init__(self) -> None:
        self.lines: list[tuple[bool, list[str]]] = []
        self.breaks = 0  # Owed before the next text.

    def write(self, text: str, quoted: bool) -> None:
        for number, line in enumerate(text.split("\n")):
            self.breaks += number > 0
            if not line.strip() and (self.breaks or not self.lines):
                continue
            if not self.lines or self.breaks or self.lines[-1][0] != quoted:
                gaps = min(self.breaks, 2) - 1 if self.lines else 0
                self.lines += [(False, [])] * gaps + [(quoted, [])]
                self.breaks = 0
            self.lines[-1][1].append(line)

    def __str__(self) -> str:
        return "\n".join("> " * quoted + "".join(parts).strip() for quoted, parts in self.lines)


def as_text(markup: str, *, typed_breaks: bool = False) -> str:
    """With `typed_breaks`, a line break in the markup is the writer's, as in a blog's comments."""
    if "<" not in markup:
        return unescape(markup if typed_breaks else SOURCE_BREAK.sub(" ", markup))
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    data = BARE_BRACKET.sub("&lt;", markup).encode(errors="replace")
    root = etree.fromstring(data if b"<body" in data.lower() else b"<body>" + data, parser)
    return text_of(root, typed_breaks=typed_breaks)


def text_of(root: Any, *, typed_breaks: bool = False) -> str:
    """As `as_text`, of an element of a page."""
    from lxml import etree

    page, quotes, verbatim, rest_is_quoted = _Page(), [False], int(typed_breaks), False
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag, starts = element.tag, event == "start"
        page.breaks = max(page.breaks, 2 if tag in PARAGRAPHS else tag in LINES)
        verbatim += (tag == "pre") * (1 if starts else -1)
        text = element.text if starts else element is not root and element.tail
        if starts:
            marks = {element.get("id"), *element.get("class", "").split()}
            rest_is_quoted |= not marks.isdisjoint(QUOTING_THE_REST)
            quotes.append(quotes[-1] or _is_quote(element, marks))
            page.breaks += tag == "br"
            if tag in UNSEEN or not marks.isdisjoint(ADDED):
                walker.skip_subtree()
                continue
        else:
            quotes.pop()
            if tag == "br" and text:
                text = text.removeprefix("\n")
            elif tag in ("td", "th"):
                text = " "
        if text:
            page.write(
                text if verbatim else SOURCE_BREAK.sub(" ", text), quotes[-1] or rest_is_quoted
            )
    return str(page)


def _is_quote(element: Any, marks: set[str]) -> bool:
    # Gmail's wrapper holds answers between its blockquotes, or else a whole forwarded mail.
    forwarded = "gmail_quote" in marks and element.find("blockquote") is None
    return element.tag == "blockquote" or forwarded or not marks.isdisjoint(QUOTING)
