"""One mail in a file; and what any mail holds that its sender typed."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

if TYPE_CHECKING:
    from email.message import Message as Mail

UNIT = "mail"
LONGEST_MAIL = 50_000_000  # Bytes. What follows is attachments, which come after the text.
HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
MACHINE = re.compile(
    r"(?:mailer-daemon|postmaster|(?:[^@]*[-._+])?(?:no|do-?not)[-._]?reply)[^@]*@"
)
REFERENCE = re.compile(r"<[^<>\s]+>")
SPAM_LABELS = {"spam", "junk", "спам", "šlamštas"}


def recognises(source: Source, head: str) -> bool:
    found = HEADERS.match(head)
    names = set(re.findall(r"(?m)^[\w-]+", found[0].lower())) if found else set()
    return "from" in names and not names.isdisjoint(("message-id", "mime-version", "received"))


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    data = bytearray()
    for piece in text.with_line_feeds(source.pieces()):
        data += piece
        if len(data) > LONGEST_MAIL:
            break
    return read_mails([(1, bytes(data).removeprefix(b"\xef\xbb\xbf").lstrip())], source, wanted)


def read_mails(
    mails: Iterable[tuple[int, bytes]], source: Source, wanted: Wanted
) -> Iterator[Chunk]:
    from email import message_from_bytes
    from email.utils import parsedate_to_datetime

    from whowrote.corpus.containers import mail_bodies

    seen = source.loaded.setdefault("mail", set())

    def understand(data: bytes) -> Understood:
        mail = message_from_bytes(data)
        if not mail.keys():
            raise ValueError("it has no headers")
        sender, id = _sender(mail), _header(mail, "Message-ID") or None
        if kind := _not_typed(mail, sender):
            return kind
        typed = mail_bodies.typed(mail, wanted)
        # One mail may be filed under several labels, or come back from a list.
        if id and (key := hash((id, sender, typed[:100]))) in seen:
            return LeftOut.REPEAT
        if id:
            seen.add(key)
        try:
            date = parsedate_to_datetime(_header(mail, "Date").replace("-0000", "+0000"))
        except (ValueError, OverflowError):
            date = None
        earlier = REFERENCE.search(_header(mail, "References") + _header(mail, "In-Reply-To"))
        thread = _header(mail, "X-GM-THRID") or (earlier[0] if earlier else id)
        return Message(sender, typed, date, id, thread)

    return read_messages(mails, understand, source, wanted)


def _header(mail: "Mail", name: str) -> str:
    return " ".join(str(mail.get(name, "")).split())[:2000]


def _sender(mail: "Mail") -> str:
    from email.utils import parseaddr

    def address(name: str) -> str:
        written = _header(mail, name)
        # Mailman's archives write "ann at example.org (Ann)".
        found = re.search(r"<([^<>\s]+@[^<>\s]+)>|^([^\s<\"]+) at ([\w-]+\.[\w.-]+)", written)
        return (found[1] or f"{found[2]}@{found[3]}" if found else parseaddr(written)[1]).lower()

    sender = address("From")
    # A list that signs its mail puts itself there, for everyone: "Ann via List <list@...>".
    if (
        sender
        and sender in _header(mail, "List-Post").lower() + _header(mail, "Mailing-list").lower()
    ):
        others = map(address, ("X-Original-From", "X-Original-Sender", "X-MailFrom", "Reply-To"))
        return next((other for other in others if other and other != sender), "")
    return sender


def _not_typed(mail: "Mail", sender: str) -> LeftOut | None:
    labels = {label.strip() for label in _header(mail, "X-Gmail-Labels").casefold().split(",")}
    if labels & SPAM_LABELS or _header(mail, "X-Spam-Flag").lower() == "yes":
        return LeftOut.SPAM
    precedence = _header(mail, "Precedence").lower()
    # Discussion lists mark people's mail as bulk too, but say where to post.
    is_bulk = precedence in ("bulk", "junk") or "List-Unsubscribe" in mail
    is_discussed = any(name in mail for name in ("List-Post", "Mailing-list", "In-Reply-To"))
    is_automatic = (
        _header(mail, "Auto-Submitted").lower() not in ("", "no")
        or precedence == "auto_reply"
        or any(name in mail for name in ("X-Autoreply", "X-Autorespond", "X-Failed-Recipients"))
        or mail.get_content_type() == "multipart/report"
        or MACHINE.match(sender)
    )
    return LeftOut.AUTOMATIC if is_automatic or (is_bulk and not is_discussed) else None
