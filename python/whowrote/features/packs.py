"""Language packs: word lists from a data file, or drawn from the corpus."""

import itertools
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

from whowrote._core import stylometry
from whowrote._core.text import Texts
from whowrote.data.errors import WhowroteError

LANGUAGES = Path(__file__).with_name("languages")
MOST_SPELLINGS = 4096


@dataclass(frozen=True)
class Pack:
    function_words: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    uncommon_bigrams: tuple[str, ...] = ()
    negation: tuple[str, ...] = ()
    letters: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    similes: tuple[str, ...] = ()
    first_person: tuple[str, ...] = ()
    greetings: tuple[str, ...] = ()
    chat_abbreviations: tuple[str, ...] = ()
    spellings: dict[str, list[str]] = field(default_factory=dict)

    def spelt(self, words: Iterable[str]) -> dict[str, list[str]]:
        """Each word with its other spellings. Words that are alike without diacritics are one."""
        plain = {ord(letter): others[0] for letter, others in self.spellings.items()}
        alike: dict[str, list[str]] = {}
        for word in dict.fromkeys(words):
            alike.setdefault(word.translate(plain), []).append(word)
        return {
            "|".join(group): list(dict.fromkeys(s for word in group for s in self._spellings(word)))
            for group in alike.values()
        }

    def _spellings(self, word: str) -> Iterable[str]:
        choices = ([letter, *self.spellings.get(letter, ())] for letter in word)
        return map("".join, itertools.islice(itertools.product(*choices), MOST_SPELLINGS))


def load_pack(language: str | Path) -> Pack:
    """A built-in pack by its code, or the user's own by its path."""
    built_in = sorted(path.stem for path in LANGUAGES.glob("*.toml"))
    if language in built_in:
        return _built_in(language)
    if not isinstance(language, str | Path) or not Path(language).is_file():
        raise WhowroteError(
            f"no language pack {language!r}; give {', '.join(built_in)} or the path of a .toml "
            "pack, or leave the language out to draw word lists from the corpus"
        )
    return _parse(Path(language))


@cache
def _built_in(code: str) -> Pack:
    return _parse(LANGUAGES / f"{code}.toml")


def _parse(path: Path) -> Pack:
    try:
        data = tomllib.loads(unicodedata.normalize("NFC", path.read_text("utf-8-sig")))
    except (OSError, ValueError) as error:
        raise WhowroteError(f"{path}: not a language pack in UTF-8 TOML ({error})") from None
    spellings = data.pop("spellings", {})
    if not isinstance(spellings, dict) or not all(
        len(letter) == 1 and others and _is_strings(others) for letter, others in spellings.items()
    ):
        raise WhowroteError(f'{path}: each of the spellings must look like "š" = ["s", "sh"]')
    names = [entry.name for entry in fields(Pack)]
    lists = {}
    for name, entries in data.items():
        if name not in names:
            raise WhowroteError(f"{path}: no list is called {name!r}; use {', '.join(names)}")
        entries = entries.replace("\n", ",").split(",") if isinstance(entries, str) else entries
        if not _is_strings(entries):
            raise WhowroteError(f"{path}: {name} must be a list, or one string with commas")
        lists[name] = tuple(dict.fromkeys(e.strip().lower() for e in entries if e.strip()))
        size = {"letters": 1, "uncommon_bigrams": 2}.get(name)
        for entry in lists[name]:
            if size and len(entry) != size:
                raise WhowroteError(f"{path}: {entry!r} in {name} must have {size} character(s)")
    return Pack(**lists, spellings=spellings)


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) for entry in value)


def corpus_pack(texts: Texts) -> Pack:
    """The commonest words and endings, and the letters and bigrams that are not ASCII."""
    words = Counter(stylometry.word_counts(texts))
    endings: Counter[str] = Counter()
    letters: Counter[str] = Counter()
    bigrams: Counter[str] = Counter()
    for word in _commonest(words, 20_000):
        count = words[word]
        for size in range(1, min(4, len(word) - 1)):
            endings[word[-size:]] += count
        if not word.isascii():
            letters.update({letter: count for letter in word if not letter.isascii()})
            pairs = map("".join, itertools.pairwise(word))
            bigrams.update({pair: count for pair in pairs if not pair.isascii()})
    common = _commonest(words, 400)
    return Pack(
        function_words=common[:150],
        stop_words=common[150:],
        endings=_commonest(endings, 150),
        letters=_commonest(letters, 300),
        uncommon_bigrams=_commonest(bigrams, 400),
    )


def _commonest(counts: Counter[str], most: int) -> tuple[str, ...]:
    return tuple(sorted(counts, key=lambda entry: (-counts[entry], entry))[:most])
