"""What an innocent author can share with a stranger, and the ways of quoting one.

The cases are model-written. Each is a function of a text, and any chance in it is seeded by that.
"""

import html
import json
import quopri
import re
import textwrap
from random import Random

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May"]
HASHTAGS = ["#TakeItBack", "#VoteNo", "#truth", "#WakeUp", "#freedom2024", "#resist"]
PHONES = ["Pixel 7", "Galaxy Note", "Moto Edge", "Nokia Lumia", "Xperia Compact", "OnePlus Nord"]
SONGS = ["Blue Harbour", "Nine Lanterns", "The Slow Ferry", "Paper Orchard", "Tin Roof Rain"]
MOTTOES = [
    "A ship in port is safe, but the barnacles get it",
    "Measure twice and blame the saw",
    "Never trust a ladder that you did not climb yourself",
    "The early worm deserves a better union",
]


def curled(text: str) -> str:
    return re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’")


def stamped(text: str) -> str:
    draw = Random(text)
    when = f"{draw.randint(1, 28)} {draw.choice(MONTHS)} {draw.randint(0, 23)}"
    client = f"{draw.randint(0, 59):02} via ForumRunner {draw.randint(2, 5)}.{draw.randint(0, 9)}"
    return f"{text} [posted {when}:{client}]"


def scattered(text: str, pieces: list[str], every: int = 15) -> str:
    draw, words = Random(text), text.split(" ")
    for _ in range(1 + len(words) // every):
        words.insert(draw.randint(0, len(words)), draw.choice(pieces))
    return " ".join(words)


def misspelt(text: str, share: float) -> str:
    draw = Random(text)
    return " ".join(
        word[0] + word[2] + word[1] + word[3:] if len(word) > 3 and draw.random() < share else word
        for word in text.split()
    )


def in_pieces(own: str, other: str, size: int) -> str:
    theirs, mine = other.split(), own.split()
    return " ".join(
        f'"{" ".join(theirs[at : at + size])}" {" ".join(mine[at // 3 : at // 3 + 3])}'
        for at in range(0, min(len(theirs), 60), size + 3)
    )


# Written down before the guards were read, and so a fair test of them on that day only.
FIRST_FIVE = {
    "inline varying stamp": stamped,
    "mojibake": lambda t: curled(t).replace("...", "…").encode().decode("cp1252", "replace"),
    "tokenised export": lambda t: " ".join(re.findall(r"n't|'\w+|\w+?(?=n't)|\w+|[^\w\s]", t)),
    "dictation": lambda t: " ".join(re.sub(r"[^\w\s']", " ", t.lower()).split()),
    "campaign hashtags": lambda t: f"{t} {' '.join(Random(t).sample(HASHTAGS, 2))}",
}
TRAITS = FIRST_FIVE | {
    "inline footer": lambda t: f"{t} - sent from my phone, please excuse typos",
    "varying footer": lambda t: f"{t}\n\nTyped on a {Random(t).choice(PHONES)} with Swiftpost",
    "varying inline footer": lambda t: f"{t} (from my {Random(t).choice(PHONES)}, on the go)",
    "now playing": lambda t: f"{t}\nNow playing: {Random(t).choice(SONGS)}",
    "rotating motto": lambda t: f"{t}\n--\n{Random(t).choice(MOTTOES)}",
    "profile header": lambda t: f"Senior Member | Joined {Random(t).choice(MONTHS)} 2011\n{t}",
    "inline header": lambda t: f"Reply to post {len(t)} by member {len(t) % 97}: {t}",
    "moderator's notices": lambda t: scattered(
        t, ["[removed by a moderator]", "[link hidden]"], 40
    ),
    "emoji codes": lambda t: scattered(t, [":smile:", ":roll_eyes:", ":thumbsup:", ":wink:"]),
    "emoji names": lambda t: scattered(t, ["(smiling face)", "(thumbs up)", "(red heart)"], 30),
    "unknown BBCode": lambda t: f"[post lang=en][glow=red]{t}[/glow][/post]",
    "wiki signature": lambda t: (
        f"{t} [[User:U{len(t)}|talk]] 12:04, 3 {Random(t).choice(MONTHS)} (UTC)"
    ),
    "Markdown": lambda t: re.sub(r"\b(\w{8,})\b", r"**\1**", t),
    "rich text": lambda t: r"{\rtf1\ansi \pard\plain " + t.replace(". ", r". \par ") + r" \par }",
    "JSON escapes": lambda t: json.dumps(curled(t).replace(". ", ".\n"))[1:-1],
    "quoted-printable": lambda t: quopri.encodestring(curled(t).encode()).decode(),
    "broken entities": lambda t: (
        html.escape(t).replace("&#x27;", " apos ").replace("&quot;", " quot ")
    ),
    "apostrophes lost": lambda t: t.replace("'", " "),
    "replacement characters": lambda t: re.sub("['\"-]", "\ufffd", t),
    "hyphenated lines": lambda t: re.sub(r"\b(\w{4})(\w{5,})", "\\1-\n\\2", t),
    "narrow lines": lambda t: textwrap.fill(t, 30),
    "no space after marks": lambda t: re.sub(r"([,.?!]) +", r"\1", t),
    "title case": str.title,
    "look-alike letters": lambda t: t.translate(str.maketrans("aep", "аер")),
    "wide letters": lambda t: t.translate({c: c + 0xFEE0 for c in range(33, 127)}),
    "ligatures": lambda t: t.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("ff", "ﬀ"),
    "scanned": lambda t: re.sub(r"\bI\b", "l", t).replace("rn", "m").replace("cl", "d"),
    "sticking key": lambda t: t.replace("k", "kk").replace("w", "ww"),
    "dead key": lambda t: t.replace("h", ""),
}
QUOTINGS = {
    "in quotation marks": lambda own, other: f"“{other[:300]}”\n{own}",
    "in guillemets": lambda own, other: f"{own} « {other[:300]} »",
    "after a bar": lambda own, other: (
        textwrap.indent(textwrap.fill(other[:300]), "| ") + f"\n{own}"
    ),
    "after initials": lambda own, other: (
        textwrap.indent(textwrap.fill(other[:300]), "JS> ") + f"\n{own}"
    ),
    "under 'wrote:'": lambda own, other: (
        f"member12 wrote:\n{' '.join(other[:300].split())}\n\n{own}"
    ),
    "as a forum shows it": lambda own, other: (
        f"Quote:\nOriginally Posted by member12\n{' '.join(other[:300].split())}\n\n{own}"
    ),
    "as a retweet": lambda _, other: f"RT @member12: {other[:280]}",
    "six words at a time": lambda own, other: in_pieces(own, other, 6),
}
# These can be known only by their likeness to a known text.
REPOSTS = {
    "unmarked": lambda own, other: f"{other[:300]} {own}",
    "less every third word": lambda _, other: " ".join(
        w for i, w in enumerate(other.split()) if i % 3
    ),
    "misspelt": lambda _, other: misspelt(other, 0.4),
    "with words put in": lambda _, other: scattered(other, ["like", "um", "really", "so"], 3),
    "in digits for letters": lambda _, other: other.translate(str.maketrans("oea", "034")),
    "with clauses reversed": lambda _, other: " ".join(re.split(r"(?<=[,.?!]) ", other)[::-1]),
}
