"""Features in plain words."""

import re

START, END = "⟨", "⟩"
MARKS = {
    ",": "comma",
    ".": "full stop",
    "!": "exclamation mark",
    "?": "question mark",
    ";": "semicolon",
    ":": "colon",
    "-": "hyphen",
    "'": "apostrophe",
    "’": "curly apostrophe",
    '"': "quotation mark",
    "(": "opening bracket",
    ")": "closing bracket",
    "…": "ellipsis",
    " ": "space",
    "\n": "line break",
}
SHAPES = {"AA": "capitals", "A": "a capital", "a": "small letters", "0": "a number", "x": "letters"}
# The first pattern that an n-gram of characters or of shapes holds says what it shows.
PATTERNS = (
    (r"\.\.", "a row of dots"),
    (r"([!?,])\1", "more than one {name}"),
    (r"([,;!?])[^\W\d]", "no space after {mark}"),
    (r" ([,.;:!?])", "a space before {mark}"),
    (r"([,.;:!?])  ", "two spaces after {mark}"),
    (r"([.!?]) +[a-z]", "a small letter after {mark}"),
    (r"  ", "two spaces in a row"),
    (r"\n\n", "a blank line"),
    (rf"{START}[a-z]", "a small letter at the start"),
    (rf"\w{END}", "no mark at the end"),
)


def _mark(mark: str) -> str:
    name = MARKS.get(mark)
    return f"“{mark}”" if name is None else f"{'an' if name[0] in 'aeo' else 'a'} {name}"


def _letters(letters: str) -> str:
    if not (word := letters.strip(" ")).isalpha():
        return _mark(letters) if len(letters) == 1 else f"“{letters}”".replace("\n", "↵")
    kinds = {
        (True, True): "the word",
        (True, False): "words that start with",
        (False, True): "words that end in",
        (False, False): "the letters",
    }
    return f"{kinds[letters[0] == ' ', letters[-1] == ' ']} “{word}”"


def _bare(kind: str, inner: str) -> str:
    if kind == "shape":
        parts = re.findall("AA|.", inner, re.DOTALL)
        return ", then ".join(SHAPES.get(part) or _mark(part) for part in parts)
    if kind == "characters":
        return _letters(inner)
    if inner == "∗":
        return "a less common word"
    if "∗" in inner:
        return f"the frame “{inner.replace('∗', '___')}”"
    if inner in MARKS:
        return _mark(inner)
    return f"the word “{inner}”" if inner.isalpha() else f"“{inner}”"


def describe(kind: str, feature: str) -> str:
    """For a `Contribution`'s kind and feature."""
    if kind == "stylometry":
        return feature.replace("_", " ")
    has_tokens = kind in ("words", "skeleton")
    inner = feature.strip(START + END + " " * has_tokens)
    if not inner:
        return "the start or end of a text"
    bare = _bare(kind, inner)
    bare += " at the start" * feature.startswith(START) + " at the end" * feature.endswith(END)
    for pattern, words in () if has_tokens else PATTERNS:
        if found := re.search(pattern, feature):
            mark = found[1] if found.groups() else " "
            return f"{words.format(mark=_mark(mark), name=MARKS[mark])} ({bare})"
    return bare
