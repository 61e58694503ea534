"""One text a line."""

from collections.abc import Iterator

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.sources import Source

UNIT = "line"


def recognises(source: Source, head: str) -> bool:
    return source.suffix == ".lines"


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    roles = wanted.resolve(["text"])
    for block in text.blocks(source):
        texts, numbers, errors = list[str](), [], {}
        for number, line in enumerate(block.data.split(b"\n"), block.first):
            try:
                if not (found := line.decode()).strip():
                    continue
            except UnicodeDecodeError:
                found, errors[len(texts)] = "", text.encoding_problem(source)
            texts.append(found)
            numbers.append(number)
        yield Chunk({role: list(texts) for role in roles}, numbers, errors)
