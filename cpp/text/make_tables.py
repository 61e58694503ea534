"""Write the character tables that characters.hpp declares. Run by the build."""

import sys
from pathlib import Path

import regex

CODE_POINTS = 0x110000
PAGE = 256
UNSPACED_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
UNSPACED = "".join(rf"\p{{Script={script}}}" for script in UNSPACED_SCRIPTS)

# In the order of the bits of `Trait`.
TRAITS = (
    r"\p{L}",
    r"[\p{Lu}\p{Lt}]",
    r"\p{Ll}",
    r"\p{N}",
    r"[\p{M}\p{Emoji_Modifier}\u200c\u200d\U000e0020-\U000e007f]",
    r"\p{White_Space}",
    r"\p{P}",
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}]",
    rf"[\p{{L}}&&[{UNSPACED}]]",
    r"[\p{Sentence_Terminal}\u2026]",
    rf"[[\p{{L}}\p{{N}}]--[\p{{L}}&&[{UNSPACED}]]]",
)


def fold(character: str) -> str:
    """One character for one, so that offsets survive: İ gives i, and ß stays ß."""
    folded = character.casefold()
    return folded if len(folded) == 1 else character.lower()[0]


def main(path: Path) -> None:
    everything = "".join(map(chr, range(CODE_POINTS)))
    traits = [0] * CODE_POINTS
    for bit, pattern in enumerate(TRAITS):
        for run in regex.finditer(pattern + "+", everything, regex.VERSION1):
            for code in range(*run.span()):
                traits[code] |= 1 << bit
    entries = [(traits[code], ord(fold(chr(code))) - code) for code in range(CODE_POINTS)]
    pages: dict[tuple[tuple[int, int], ...], int] = {}
    page_of = [
        pages.setdefault(tuple(entries[start : start + PAGE]), len(pages))
        for start in range(0, CODE_POINTS, PAGE)
    ]
    rows = ",\n".join(",".join(f"{{{bits},{shift}}}" for bits, shift in page) for page in pages)
    path.write_text(
        '#include "text/characters.hpp"\n'
        "namespace whowrote {\n"
        f"const std::uint16_t kPageOf[] = {{{','.join(map(str, page_of))}}};\n"
        f"const CharacterInfo kCharacters[] = {{{rows}}};\n"
        "}\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
