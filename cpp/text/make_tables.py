"""Write the tables that characters.hpp declares, from unicode.toml. Run by the build."""

import sys
import tomllib
from pathlib import Path

CODE_POINTS = 0x110000
PAGE = 256
UNICODE = tomllib.loads(Path(__file__).with_name("unicode.toml").read_text("utf-8"))


def pairs(items: str, separator: str) -> list[list[int]]:
    return [[int(code, 16) for code in item.split(separator)] for item in items.split()]


def traits() -> list[int]:
    bits = [0] * CODE_POINTS
    for bit, ranges in enumerate(UNICODE["traits"].values()):
        for first, last in pairs(ranges, "-"):
            for code in range(first, last + 1):
                bits[code] |= 1 << bit
    return bits


def shifts(mapping: str) -> list[int]:
    """What to add to each code point."""
    found = [0] * CODE_POINTS
    for code, target in pairs(UNICODE["mappings"][mapping], ">"):
        found[code] = target - code
    return found


def main(path: Path) -> None:
    entries = list(zip(traits(), shifts("fold_case"), strict=True))
    pages: dict[tuple[tuple[int, ...], ...], int] = {}
    page_of = [
        pages.setdefault(tuple(entries[start : start + PAGE]), len(pages))
        for start in range(0, CODE_POINTS, PAGE)
    ]
    rows = ",\n".join(
        ",".join(f"{{{','.join(map(str, entry))}}}" for entry in page) for page in pages
    )
    path.write_text(
        '#include "text/characters.hpp"\n'
        "namespace whowrote {\n"
        f"const std::uint16_t kPageOf[] = {{{','.join(map(str, page_of))}}};\n"
        f"const CharacterInfo kCharacters[] = {{{rows}}};\n"
        "}\n",
        "utf-8",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
