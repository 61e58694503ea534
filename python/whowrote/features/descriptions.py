"""Features in plain words."""

import re
from itertools import groupby

START, END, GAP = "⟨", "⟩", "∗"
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
SHAPES = {
    "AA": ("a word in capitals", "words in capitals"),
    "Aa": ("a capitalised word", "capitalised words"),
    "A": ("a capital letter", "capital letters"),
    "a": ("a word", "words"),
    "x": ("a word", "words"),
    "0": ("a number", "numbers"),
}
NUMBERS = ("two", "three", "four", "five", "six")  # No n-gram is longer.
# Between words, or after a mark that usually has one, a space goes without saying.
USUAL_SPACE = re.compile(r"(?:^|(?<=[\w,.;:!?])) (?=\w|$)")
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
    return f"the sign “{mark}”" if name is None else f"{'an' if name[0] in 'aeo' else 'a'} {name}"


def _letters(letters: str) -> str:
    if len(letters) == 1 and not letters.isalnum():
        return _mark(letters)
    if not (word := letters.strip(" ")).isalpha():
        return f"the characters “{letters}”".replace("\n", "↵")
    kinds = {
        (True, True): "the word",
        (True, False): "words that start with",
        (False, True): "words that end in",
        (False, False): "the letters",
    }
    return f"{kinds[letters[0] == ' ', letters[-1] == ' ']} “{word}”"


def _shape(shape: str) -> str:
    parts = re.findall("AA|Aa|[^\0]", USUAL_SPACE.sub("\0", shape)) or [" "]
    names = []
    for part, run in groupby(parts):
        one, several = SHAPES.get(part) or (_mark(part), None)
        if (count := len(list(run))) > 1:
            several = several or (f"{MARKS[part]}s" if part in " \n" else f"“{part}” marks")
            one = f"{NUMBERS[count - 2]} {several}"
        names.append(one)
    return ", then ".join(names)


def _tokens(inner: str) -> str:
    tokens = inner.split(" ")
    if GAP in tokens and len(tokens) == 3:
        return f"“{inner.replace(GAP, '___')}”, with any less common word in a gap"
    if len(tokens) > 1 and all(token[:1].isalnum() for token in tokens):
        return f"the words “{inner}”"
    return ", then ".join(map(_token, tokens))


def _token(token: str) -> str:
    if token == GAP:
        return "a less common word"
    if not token[:1].isalnum():
        return _mark(token)
    return f"the {'number' if token.isdigit() else 'word'} “{token}”"


def describe(kind: str, feature: str) -> str:
    """For a `Contribution`'s kind and feature."""
    if kind == "stylometry":
        return feature.replace("_", " ")
    has_tokens = kind in ("words", "skeleton")
    inner = feature.strip(START + END + " " * has_tokens)
    if not inner:
        return "the start or end of a text"
    bare = {"shape": _shape, "characters": _letters}.get(kind, _tokens)(inner)
    bare += " at the start" * feature.startswith(START) + " at the end" * feature.endswith(END)
    for pattern, words in () if has_tokens else PATTERNS:
        if found := re.search(pattern, feature):
            mark = found[1] if found.groups() else " "
            return f"{words.format(mark=_mark(mark), name=MARKS[mark])} ({bare})"
    return bare
