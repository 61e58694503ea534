"""Write cpp/text/unicode.toml, from the installed `regex` and this Python's case folding.

That file is part of the model format: a change to it needs a new format version.
"""

import textwrap
import unicodedata
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import regex

SNAPSHOT = Path(__file__).parents[1] / "cpp" / "text" / "unicode.toml"
EVERYTHING = "".join(map(chr, range(0x110000)))
UNSPACED_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
UNSPACED = "".join(rf"\p{{Script={script}}}" for script in UNSPACED_SCRIPTS)

# In the order of the bits of `Trait`, in characters.hpp.
TRAITS = {
    "letter": r"\p{L}",
    "upper": r"[\p{Lu}\p{Lt}]",
    "lower": r"\p{Ll}",
    "digit": r"\p{N}",
    "mark": r"[\p{M}\p{Emoji_Modifier}\u200c\u200d\U000e0020-\U000e007f]",
    "space": r"\p{White_Space}",
    "punctuation": r"\p{P}",
    "pictograph": r"[\p{Extended_Pictographic}\p{Regional_Indicator}]",
    "unspaced": rf"[\p{{L}}&&[{UNSPACED}]]",
    "sentence_end": r"[\p{Sentence_Terminal}\u2026]",
    "word_part": rf"[[\p{{L}}\p{{N}}]--[\p{{L}}&&[{UNSPACED}]]]",
}


def fold_case(character: str) -> str:
    """One character for one, so that offsets survive: İ gives i, and ß stays ß."""
    folded = character.casefold()
    return folded if len(folded) == 1 else character.lower()[0]


MAPPINGS = {"fold_case": fold_case}


def ranges(pattern: str) -> list[str]:
    runs = regex.finditer(pattern + "+", EVERYTHING, regex.VERSION1)
    return [f"{run.start():X}-{run.end() - 1:X}" for run in runs]


def changes(mapping: Callable[[str], str]) -> list[str]:
    return [f"{ord(c):X}>{ord(to):X}" for c in EVERYTHING if (to := mapping(c)) != c]


def main() -> None:
    lines = [
        "# Part of the model format. Written by tools/snapshot_unicode.py from Unicode's data:",
        f"# the traits as regex {version('regex')} has them, and the mappings from Unicode "
        f"{unicodedata.unidata_version}.",
    ]
    tables = {
        "traits": {name: ranges(pattern) for name, pattern in TRAITS.items()},
        "mappings": {name: changes(mapping) for name, mapping in MAPPINGS.items()},
    }
    for table, entries in tables.items():
        lines += ["", f"[{table}]"]
        for name, items in entries.items():
            lines += [
                f'{name} = """',
                *textwrap.wrap(" ".join(items), 100, break_on_hyphens=False),
                '"""',
            ]
    SNAPSHOT.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
