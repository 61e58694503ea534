"""Who sent a mail, when, in which thread, and whether a person typed it."""

import re
from collections.abc import Iterable, Iterator
from email import message_from_bytes
from email.message import Message as Mail
from email.utils import parseaddr, parsedate_to_datetime

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import mail_bodies
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

MACHINE = re.compile(
    r"(?:mailer-daemon|postmaster|(?:[^@]*[-._+])?(?:no|do-?not)[-._]?reply)[^@]*@"
)
REFERENCE = re.compile(r"<[^<>\s]+>")
SPAM_LABELS = {"spam", "junk", "спам", "šlamštas"}


def read_mails(
    mails: Iterable[tuple[int, bytes]], source: Source, wanted: Wanted
) -> Iterator[Chunk]:
    seen = source.loaded.setdefault("mail", set())

    def understand(data: bytes) -> Understood:
        mail = message_from_bytes(data)
        headers = Headers(mail)
        if not headers.first:
            raise ValueError("it has no headers")
        sender, id = _sender(headers), headers["Message-ID"] or None
        if kind := _not_typed(headers, sender):
            return kind
        typed = mail_bodies.typed(mail, wanted)
        # One mail may be filed under several labels, or come back from a list.
        if id and (key := hash((id, sender, typed[:100]))) in seen:
            return LeftOut.REPEAT
        if id:
            seen.add(key)
        try:
            date = parsedate_to_datetime(headers["Date"].replace("-0000", "+0000"))
        except (ValueError, OverflowError):
            date = None
        earlier = REFERENCE.search(headers["References"] + headers["In-Reply-To"])
        thread = headers["X-GM-THRID"] or (earlier[0] if earlier else id)
        return Message(sender, typed, date, id, thread)

    return read_messages(mails, understand, source, wanted)


class Headers:
    """The library searches all of a mail's headers at every question."""

    def __init__(self, mail: Mail) -> None:
        self.first = {name.lower(): value for name, value in reversed(list(mail.raw_items()))}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.first

    def __getitem__(self, name: str) -> str:
        value = self.first.get(name.lower())
        return (
            " ".join(value.split())[:2000].encode(errors="surrogateescape").decode(errors="replace")
            if value
            else ""
        )


def _sender(headers: Headers) -> str:
    def address(name: str) -> str:
        written = headers[name]
        # Mailman's archives write "ann at example.org (Ann)".
        found = re.search(r"<([^<>\s]+@[^<>\s]+)>|^([^\s<\"]+) at ([\w-]+\.[\w.-]+)", written)
        return (found[1] or f"{found[2]}@{found[3]}" if found else parseaddr(written)[1]).lower()

    sender = address("From")
    # A list that signs its mail puts itself there, for everyone: "Ann via List <list@...>".
    if sender and sender in headers["List-Post"].lower() + headers["Mailing-list"].lower():
        others = map(address, ("X-Original-From", "X-Original-Sender", "X-MailFrom", "Reply-To"))
        return next((other for other in others if other and other != sender), "")
    return sender


def _not_typed(headers: Headers, sender: str) -> LeftOut | None:
    labels = {label.strip() for label in headers["X-Gmail-Labels"].casefold().split(",")}
    if labels & SPAM_LABELS or headers["X-Spam-Flag"].lower() == "yes":
        return LeftOut.SPAM
    precedence = headers["Precedence"].lower()
    # Discussion lists mark people's mail as bulk too, but say where to post.
    is_bulk = precedence in ("bulk", "junk") or "List-Unsubscribe" in headers
    is_discussed = any(name in headers for name in ("List-Post", "Mailing-list", "In-Reply-To"))
    is_automatic = (
        headers["Auto-Submitted"].lower() not in ("", "no")
        or precedence == "auto_reply"
        or any(name in headers for name in ("X-Autoreply", "X-Autorespond", "X-Failed-Recipients"))
        or headers["Content-Type"].lower().startswith("multipart/report")
        or MACHINE.match(sender)
    )
    return LeftOut.AUTOMATIC if is_automatic or (is_bulk and not is_discussed) else None
