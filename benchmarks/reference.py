"""The papers' features in readable Python: the oracle for the C++ counter, and its baseline."""

import math
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from whowrote.features.definitions import Kind, Scale


def pattern(source: str) -> regex.Pattern:
    return regex.compile(source, regex.VERSION1)


MARK = r"[\p{M}\p{Emoji_Modifier}\u200c\u200d\U000e0020-\U000e007f]"
SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
UNSPACED = r"[\p{L}&&[" + "".join(rf"\p{{Script={name}}}" for name in SCRIPTS) + "]]"
PART = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
PICTURE = r"[\p{Extended_Pictographic}\p{Regional_Indicator}]"
RUN = rf"{PART}[{PART}{MARK}]*+"
TOKEN = pattern(
    rf"(?P<word>{RUN}(?:['’]{RUN})*|{UNSPACED}{MARK}*)"
    rf"|(?P<emoji>(?:\p{{Regional_Indicator}}{{2}}|{PICTURE}){MARK}*+(?:(?<=\u200d){PICTURE}{MARK}*+)*)"
    rf"|(?P<symbol>\P{{White_Space}}{MARK}*)"
)
UPPER, LOWER = pattern(r"[\p{Lu}\p{Lt}]"), pattern(r"\p{Ll}")
LETTER, DIGIT = pattern(r"\p{L}"), pattern(r"\p{N}")
SPACE, PUNCTUATION = pattern(r"\p{White_Space}"), pattern(r"\p{P}")
SPECIAL = pattern(rf"[^\p{{L}}\p{{N}}\p{{White_Space}}{MARK}]")
ACRONYM = pattern(r"[\p{Lu}\p{Lt}]{2,5}")
STOP = pattern(rf"(?!\.{MARK}*+{PART})[\p{{Sentence_Terminal}}…]")
BLANK = pattern(r"\p{White_Space}*")
QUOTE = pattern(r"""(?<![^\n])>|["“„«「]|\[quote""")
EMAIL = pattern(rf"{PART}@{PART}[\p{{L}}\p{{N}}\-]*\.{PART}")
PHONE = pattern(r"\p{N}(?:[ \-()]*\p{N}){6}")
URL = pattern(r"://|www\.")


def normalise(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@cache
def fold_character(character: str) -> str:
    folded = character.casefold()
    return folded if len(folded) == 1 else character.lower()[0]


def fold(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(fold_character, text))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else 0.0


def sentences_of(text: str, tokens: list[regex.Match]) -> list[tuple[str, bool]]:
    """Each sentence's first word, and whether it ends in a stop."""
    found, first, previous_end = [], None, 0
    for token in tokens:
        if first and "\n" in text[previous_end : token.start()]:
            found.append((first, False))
            first = None
        previous_end = token.end()
        if token.lastgroup == "word":
            first = first or token[0]
        elif first and STOP.match(text, token.start()):
            found.append((first, True))
            first = None
    return [*found, (first, False)] if first else found


def measure(text: str, tokens: list[regex.Match]) -> dict[str, float]:
    words = [token[0] for token in tokens if token.lastgroup == "word"]
    frequencies = Counter(map(fold, words))
    lengths = Counter(min(len(word), 20) for word in words)
    size, n, v = len(text), len(words), len(frequencies)
    letters, upper, digits, spaces = (len(p.findall(text)) for p in (LETTER, UPPER, DIGIT, SPACE))
    once, twice = (sum(count == k for count in frequencies.values()) for k in (1, 2))
    squares = sum(count**2 for count in frequencies.values())
    short = lengths[1] + lengths[2] + lengths[3]
    emoji = sum(token.lastgroup == "emoji" for token in tokens)
    sentences = sentences_of(text, tokens)
    rows = text.split("\n")
    lines = [row for row in rows if not BLANK.fullmatch(row)]
    openers = [
        row
        for before, row in pairwise(["", *rows])
        if BLANK.fullmatch(before) and not BLANK.fullmatch(row)
    ]
    last_line, quote = lines[-1] if lines else "", QUOTE.search(text)
    return {
        "characters": size,
        "characters_without_spaces": size - spaces,
        "uppercase": upper,
        "lowercase": len(LOWER.findall(text)),
        "digits": digits,
        "whitespace": spaces,
        "tabs": text.count("\t"),
        "special_characters": len(SPECIAL.findall(text)),
        "uppercase_ratio": ratio(upper, letters),
        "digit_ratio": ratio(digits, size),
        "whitespace_ratio": ratio(spaces, size),
        "letter_ratio": ratio(letters, size),
        "delimiter_ratio": ratio(len(PUNCTUATION.findall(text)), size),
        "emoji_ratio": ratio(emoji, emoji + n),
        "unique_bigram_ratio": ratio(len(set(pairwise(fold(text)))), size - 1),
        "words": n,
        "acronyms": sum(bool(ACRONYM.fullmatch(word)) for word in words),
        "short_words": short,
        "short_word_ratio": ratio(short, n),
        "word_characters": sum(map(len, words)),
        "mean_word_length": ratio(sum(map(len, words)), n),
        "distinct_words": v,
        "unique_word_ratio": ratio(v, n),
        "top_word_ratio": ratio(max(frequencies.values(), default=0), n),
        "hapax_legomena": once,
        "hapax_dislegomena": twice,
        "yule_k": 1e4 * ratio(squares - n, n * n),
        "simpson_d": ratio(squares - n, n * (n - 1)),
        "sichel_s": ratio(twice, v),
        "brunet_w": n ** (v**-0.172) if n else 0,
        "honore_r": 100 * math.log(n) * v / max(v - once, 0.5) if n else 0,
        "sentences": len(sentences),
        "mean_sentence_words": ratio(n, len(sentences)),
        "mean_sentence_characters": ratio(size, len(sentences)),
        "unpunctuated_sentence_ratio": ratio(
            sum(not stop for _, stop in sentences), len(sentences)
        ),
        "lowercase_sentence_ratio": ratio(
            sum(bool(LOWER.match(w)) for w, _ in sentences), len(sentences)
        ),
        "lines": len(lines),
        "mean_line_length": ratio(sum(map(len, lines)), len(lines)),
        "paragraphs": len(openers),
        "sentences_per_paragraph": ratio(len(sentences), len(openers)),
        "words_per_paragraph": ratio(n, len(openers)),
        "characters_per_paragraph": ratio(sum(map(len, lines)), len(openers)),
        "has_paragraph_separators": len(openers) > 1,
        "indented_paragraph_ratio": ratio(sum(bool(SPACE.match(o)) for o in openers), len(openers)),
        "has_quote": bool(quote),
        "quote_position": (quote.start() + 1) / size if quote else 0,
        "email_signature": bool(EMAIL.search(last_line)),
        "phone_signature": bool(PHONE.search(last_line)),
        "url_signature": bool(URL.search(last_line)),
    } | {f"word_length:{length}": count / n for length, count in lengths.items()}


def phrase_steps(tokens: list[regex.Match]) -> list[str]:
    """Folded tokens, each after a space unless it touches the one before."""
    ends = [-1, *(token.end() for token in tokens)]
    return [" " * (t.start() != end) + fold(t[0]) for t, end in zip(tokens, ends, strict=False)]


class Reference:
    def __init__(self, features) -> None:
        self.scales = np.array([feature.scale for feature in features])
        self.columns = {kind: defaultdict(set) for kind in Kind}
        self.phrase_starts = set()
        for column, feature in enumerate(features):
            for kind, source in feature.sources:
                key = fold(source)
                if kind in (Kind.PHRASE, Kind.OPENING):
                    key = ""
                    for step in phrase_steps(list(TOKEN.finditer(source))):
                        key = (key + step).lstrip(" ")
                        self.phrase_starts.add(key)
                self.columns[kind][key].add(column)

    def occurrences(self, text: str, tokens: list[regex.Match]):
        """Every (kind, pattern) in the text that could be a source."""
        folded, steps = fold(text), phrase_steps(tokens)
        yield from ((Kind.CHARACTER, character) for character in folded)
        yield from ((Kind.BIGRAM, first + second) for first, second in pairwise(folded))
        for first, token in enumerate(tokens):
            phrase = word = steps[first].lstrip(" ")
            following = first + 1
            while phrase in self.phrase_starts:
                yield Kind.PHRASE, phrase
                if first == 0:
                    yield Kind.OPENING, phrase
                phrase += steps[following] if following < len(steps) else " "
                following += 1
            if token.lastgroup == "word":
                endings = (word[cut:] for cut in range(1, len(word)))
                prefixes = (word[:-cut] for cut in range(1, len(word)))
                for kind, affixes in ((Kind.ENDING, endings), (Kind.PREFIX, prefixes)):
                    yield kind, next(filter(self.columns[kind].__contains__, affixes), "")

    def count(self, texts) -> np.ndarray:
        table = np.zeros((len(texts), len(self.scales)), np.float32)
        table[:, self.scales == Scale.ABSENT] = 1
        scales = self.scales.tolist()
        for row, text in zip(table, map(normalise, texts), strict=True):
            tokens = list(TOKEN.finditer(text))
            measures = measure(text, tokens)
            found = Counter(self.occurrences(text, tokens))
            found.update({(Kind.MEASURE, name): value for name, value in measures.items()})
            totals = defaultdict(float)
            for (kind, key), amount in found.items():
                for column in self.columns[kind].get(key, ()):
                    totals[column] += amount
            divisors = (1, max(measures["words"], 1), max(len(text), 1))
            for column, total in totals.items():
                scale = scales[column]
                row[column] = total / divisors[scale] if scale < 3 else scale == Scale.PRESENT
        return table
