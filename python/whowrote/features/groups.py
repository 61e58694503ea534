"""The named feature groups of both papers."""

import itertools
import string
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from whowrote._core.text import Texts
from whowrote.features.definitions import Feature, Kind, Scale, frequency, measures
from whowrote.features.packs import Pack, corpus_pack, load_pack

HAPPY_FACES = [
    *[":)", ":-)", ":D", ":-D", "=)", ";)", ";-)", ":]", "(:", "^_^", "xD"],
    *"🙂😀😃😄😁😊😉😂🤣☺",
    "☺️",
]
SAD_FACES = [*[":(", ":-(", ":'(", "=(", ":[", ";("], *"🙁😞😢😭😔😟☹", "☹️"]
MARKS = string.punctuation + "‘’“”„«»–—…¿¡。，、！？"
DEMIR_PUNCTUATION = ",.!#@$%?;*+-/"
DEMIR_RARE_LETTERS = "jqxz"
DEMIR_FUNCTION_WORDS = 71


@dataclass
class Vocabulary:
    """Where the groups get their words."""

    language: str | None
    texts: Texts
    keywords: Sequence[str] = ()

    @cached_property
    def own(self) -> Pack:
        return corpus_pack(self.texts) if self.language is None else load_pack(self.language)

    @cached_property
    def listed(self) -> Pack:
        """For lists that a corpus cannot supply: English, unless a language is given."""
        return load_pack(self.language or "en")


def each(label: str, kind: Kind, pack: Pack, words: Iterable[str]) -> list[Feature]:
    if kind in (Kind.CHARACTER, Kind.BIGRAM):
        return [frequency(f"{label}:{word.replace(' ', '_')}", kind, [word]) for word in words]
    return [frequency(f"{label}:{name}", kind, forms) for name, forms in pack.spelt(words).items()]


def total(
    name: str, kind: Kind, pack: Pack, words: Iterable[str], scale: Scale | None = None
) -> Feature:
    patterns = (pattern for one in each("", kind, pack, words) for _, pattern in one.sources)
    return frequency(name, kind, patterns, scale)


def letters_and_marks() -> list[Feature]:
    names = (unicodedata.name(mark).lower().replace(" ", "_") for mark in MARKS)
    return each("letter", Kind.CHARACTER, Pack(), string.ascii_lowercase) + [
        frequency(f"mark:{name}", Kind.CHARACTER, mark)
        for name, mark in zip(names, MARKS, strict=True)
    ]


def general(_: Vocabulary) -> list[Feature]:
    """Section III. The same for every language; the paper took its lists from English."""
    english = load_pack("en")
    abbreviations = total("abbreviation_ratio", Kind.PHRASE, english, english.abbreviations)
    alphabet = string.ascii_lowercase + " .,!?'-"
    return [
        *measures(
            "words lines uppercase_ratio digit_ratio whitespace_ratio letter_ratio "
            "short_word_ratio mean_word_length sentences mean_sentence_words unique_word_ratio "
            "top_word_ratio delimiter_ratio paragraphs mean_line_length unique_bigram_ratio "
            "emoji_ratio"
        ),
        abbreviations._replace(sources=(*abbreviations.sources, (Kind.MEASURE, "acronyms"))),
        total("simile_ratio", Kind.PHRASE, english, english.similes),
        *letters_and_marks(),
        *each("final_letter", Kind.ENDING, Pack(), string.ascii_lowercase),
        *each("bigram", Kind.BIGRAM, Pack(), map("".join, itertools.product(alphabet, repeat=2))),
    ]


def lexical(_: Vocabulary) -> list[Feature]:
    """Demir's Table 1."""
    return [
        *measures(
            "characters uppercase digits whitespace tabs words short_words word_characters "
            "mean_word_length mean_sentence_characters mean_sentence_words distinct_words"
        ),
        *letters_and_marks(),
        *richness(_),
        *word_lengths(_),
    ]


def richness(_: Vocabulary) -> list[Feature]:
    return measures("hapax_legomena hapax_dislegomena yule_k simpson_d sichel_s brunet_w honore_r")


def word_lengths(_: Vocabulary) -> list[Feature]:
    return measures(" ".join(f"word_length:{length}" for length in range(1, 21)))


def structure(vocabulary: Vocabulary) -> list[Feature]:
    """Demir's Table 2."""
    pack = vocabulary.listed
    return [
        *measures(
            "lines sentences paragraphs sentences_per_paragraph characters_per_paragraph "
            "words_per_paragraph has_paragraph_separators has_quote quote_position "
            "indented_paragraph_ratio email_signature phone_signature url_signature"
        ),
        total("has_greeting", Kind.OPENING, pack, pack.greetings, Scale.PRESENT),
    ]


def social(vocabulary: Vocabulary) -> list[Feature]:
    """Demir's Table 3."""
    pack = vocabulary.listed
    return [
        frequency("happy_faces", Kind.PHRASE, HAPPY_FACES, Scale.COUNT),
        frequency("sad_faces", Kind.PHRASE, SAD_FACES, Scale.COUNT),
        total("chat_abbreviations", Kind.PHRASE, pack, ("lol", *pack.chat_abbreviations)),
        *measures("unpunctuated_sentence_ratio lowercase_sentence_ratio"),
        total("no_first_person", Kind.PHRASE, pack, pack.first_person, Scale.ABSENT),
    ]


def demir(vocabulary: Vocabulary) -> list[Feature]:
    """Demir's Table 4, in the order of its numbers."""
    pack = vocabulary.listed
    letters = (letter for letter in string.ascii_lowercase if letter not in DEMIR_RARE_LETTERS)
    return [
        *measures(
            "characters_without_spaces characters words mean_word_length sentences uppercase "
            "lowercase short_words"
        ),
        *each("letter", Kind.CHARACTER, pack, letters),
        frequency(f"letter:{DEMIR_RARE_LETTERS}", Kind.CHARACTER, DEMIR_RARE_LETTERS),
        frequency("emoticons", Kind.PHRASE, HAPPY_FACES + SAD_FACES),
        frequency("lol", Kind.PHRASE, ["lol"]),
        *measures("special_characters"),
        frequency("punctuation", Kind.CHARACTER, DEMIR_PUNCTUATION, Scale.COUNT),
        *each("function_word", Kind.PHRASE, pack, pack.function_words)[:DEMIR_FUNCTION_WORDS],
    ]


def keywords(vocabulary: Vocabulary) -> list[Feature]:
    words = (unicodedata.normalize("NFC", word).lower() for word in vocabulary.keywords)
    return each("keyword", Kind.PHRASE, vocabulary.listed, words)


def from_pack(
    attribute: str, label: str, kind: Kind, summed: bool, vocabulary: Vocabulary
) -> list[Feature]:
    pack = vocabulary.own
    words = getattr(pack, attribute)
    if summed:
        return [total(label, kind, pack, words)] if words else []
    return each(label, kind, pack, words)


Group = Callable[[Vocabulary], list[Feature]]

# Table III of Venčkauskas et al., in its order: the pack's list, the features' label, what the
# list holds, and whether it is summed into one feature.
LANGUAGE_GROUPS: dict[str, Group] = {
    name: partial(from_pack, *recipe)
    for name, recipe in {
        "function-words": ("function_words", "function_word", Kind.PHRASE, False),
        "all-function-words": ("function_words", "all_function_words", Kind.PHRASE, True),
        "stop-words": ("stop_words", "stop_word", Kind.PHRASE, False),
        "all-stop-words": ("stop_words", "all_stop_words", Kind.PHRASE, True),
        "endings": ("endings", "ending", Kind.ENDING, False),
        "uncommon-bigrams": ("uncommon_bigrams", "uncommon_bigram", Kind.BIGRAM, False),
        "all-uncommon-bigrams": ("uncommon_bigrams", "all_uncommon_bigrams", Kind.BIGRAM, True),
        "negation": ("negation", "negative_prefix", Kind.PREFIX, True),
        "letters": ("letters", "letter", Kind.CHARACTER, False),
        "all-letters": ("letters", "all_language_letters", Kind.CHARACTER, True),
        "abbreviations": ("abbreviations", "abbreviation", Kind.PHRASE, False),
        "all-abbreviations": ("abbreviations", "all_abbreviations", Kind.PHRASE, True),
        "similes": ("similes", "simile", Kind.PHRASE, False),
        "all-similes": ("similes", "all_similes", Kind.PHRASE, True),
    }.items()
}


def language(vocabulary: Vocabulary) -> list[Feature]:
    return [feature for group in LANGUAGE_GROUPS.values() for feature in group(vocabulary)]


GROUPS: dict[str, Group] = {
    "general": general,
    "language": language,
    "demir": demir,
    "lexical": lexical,
    "richness": richness,
    "word-lengths": word_lengths,
    "structure": structure,
    "social": social,
    "keywords": keywords,
    **LANGUAGE_GROUPS,
}
