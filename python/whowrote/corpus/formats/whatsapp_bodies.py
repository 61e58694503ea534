"""The body of a WhatsApp message, less what WhatsApp put in and what was copied from others."""

import re

from whowrote.corpus.formats.phrases import WHATSAPP
from whowrote.corpus.messages import INVISIBLE, LeftOut, as_quote

MARKS = "\u200e\u200f"
# Messages that were copied into one keep a header of their own, which has no year.
PASTED = re.compile(r"^(?=\[\d{1,2}[./]\d{1,2}\.?,? [^\]\n]{4,14}\] [^:\n]{1,60}: )", re.MULTILINE)
ANGLED = re.compile(rf"(?:^|\s)([{MARKS}]?)<([^<>\n]{{2,150}})>\Z")
ATTACHED = re.compile(r"[^\n]{1,250}\.[A-Za-z0-9]{2,5} \([^()\n]{4,30}\)(?:\n|\Z)")
CAMERA_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")
FILE_NAME = re.compile(r"[^\n]{1,250}\.[A-Za-z0-9]{2,5}(?: •)?")
LOCATION = re.compile(r"[^\s:]{2,30} ?: https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S+")
POLL = re.compile(r"[^\W\da-z]{2,20} ?:\n.*(?>\n[^\W\da-z]{2,20} ?: .*\(.{0,9}\d.{0,20}\)$)+", re.M)
# WhatsApp fences a name that it puts into a sentence. A typed mention has an @ before it.
NAMES_SOMEONE = re.compile("(?<!@)[\u2068\u202a]|(?:WhatsApp|واتساب).{30}|.{60}(?:WhatsApp|واتساب)")
EVENT = re.compile(r"[^\W\da-z]{2,20} ?: .*\n(?:.*\n)*?.{2,40}: \d{13}\n(?s:.*)")


def typed(body: str, from_ios: bool, has_media: bool) -> str | LeftOut:
    own = _without_additions(body, from_ios, has_media)
    if isinstance(own, str) and "[" in own and (pasted := PASTED.search(own)):
        return own[: pasted.start()] + as_quote(own[pasted.start() :])
    return own


def _without_additions(body: str, from_ios: bool, has_media: bool) -> str | LeftOut:
    is_media = from_ios and has_media
    while body.endswith(">") and (angled := ANGLED.search(body[-160:])):
        if not (angled[1] or _is_label(angled[2])):
            break
        body = body[: -len(angled[0])].rstrip()
    if len(body) < 100 and (kind := WHATSAPP.get(INVISIBLE.sub("", body).rstrip(".。").casefold())):
        return kind
    if from_ios and body.startswith("\u200e"):
        return LeftOut.NO_TEXT if is_media else LeftOut.NOTICE
    # Right-to-left phones use their own mark, which may also start what was typed.
    if from_ios and body.startswith("\u200f") and _is_added(body, is_media):
        return LeftOut.NO_TEXT if is_media else LeftOut.NOTICE
    if is_media:
        caption = re.split(rf"\s[{MARKS}](?![@+])", body, maxsplit=1)[0].strip()
        return LeftOut.NO_TEXT if FILE_NAME.fullmatch(caption) else caption
    if ")" in body and (attached := ATTACHED.match(body)):
        label = attached[0].rpartition("(")[2].rstrip(")\n")
        if body[0] in MARKS or CAMERA_NAME.match(body) or label.casefold() in WHATSAPP:
            caption = body[attached.end() :]
            return LeftOut.NO_TEXT if caption.strip() in attached[0] else caption
    if body.startswith("<") and (label := body.partition("\n")[0]).endswith(">"):
        return body[len(label) :] if _is_label(label[1:-1]) else body
    if ":" in body[:32] and any(form.fullmatch(body) for form in (LOCATION, POLL, EVENT)):
        return LeftOut.NO_TEXT
    return body


def _is_added(body: str, is_media: bool) -> bool:
    return (is_media and len(body.split()) <= 5) or NAMES_SOMEONE.search(body) is not None


def _is_label(words: str) -> bool:
    """Whether what is in angle brackets reads like "Media omitted", and not like a typed "sigh"."""
    is_marked, words = words.startswith(tuple(MARKS)), INVISIBLE.sub("", words).rstrip(".。")
    if is_marked or words.casefold() in WHATSAPP:
        return True
    has_no_capitals = words.upper() == words.lower() and words[:1].isalpha()
    is_sentence = words[:1].isupper() and " " in words and not words.isupper()
    return (has_no_capitals or is_sentence) and not any(mark in words for mark in '=/@"!?')
