"""Quoted replies, which are not the writer's own words."""

import re

# Not the faces >:( >_< >.< or >_>.
QUOTED_LINE = re.compile(
    r"^[ \t]{0,3}(?:>|&gt;)(?![:;][-(\[)DOo]|[_.]*(?:<|&lt;)|[_.]+>).*\n*", re.MULTILINE
)
QUOTE_TAG = re.compile(r"\[(/?)quote(?:[=: ][^\[\]]*)?\]", re.IGNORECASE)


def may_quote(texts: list[str]) -> list[int]:
    """The texts worth a closer look. One character is much quicker to search for than several."""
    return [
        row
        for row, text in enumerate(texts)
        if ">" in text or ("[" in text and "[/" in text) or ("&" in text and "&gt;" in text)
    ]


def without_quotes(text: str) -> str:
    """The text itself if it quotes nothing."""
    blocks: list[tuple[int, int]] = []
    opened: list[int] = []
    for tag in QUOTE_TAG.finditer(text):
        if not tag[1]:
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            while blocks and blocks[-1][0] > start:
                blocks.pop()
            blocks.append((start, tag.end()))
    starts, ends = [*(start for start, _ in blocks), len(text)], [0, *(end for _, end in blocks)]
    own = "".join(text[end:start] for end, start in zip(ends, starts, strict=True))
    own = QUOTED_LINE.sub("", own)
    return text if len(own) == len(text) else own.strip()
