import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.reference import Reference
from tests.strategies import texts
from whowrote import WhowroteError, count_features
from whowrote._core.text import Texts
from whowrote.features.definitions import compile_features
from whowrote.features.groups import GROUPS, LANGUAGE_GROUPS, Vocabulary
from whowrote.features.selection import select

EVERYTHING = "+".join(GROUPS)


def counts(text, features=EVERYTHING, language="en", **options):
    table = count_features([text], features, language, **options)
    return dict(zip(table.names, table.values[0].tolist(), strict=True))


@pytest.mark.parametrize("language", ["en", "lt"])
def test_counts_match_the_reference(language):
    features = select(EVERYTHING, Vocabulary(language, Texts([]), ["of course", "你好"]))
    native, reference = compile_features(features), Reference(features)

    @settings(max_examples=150)
    @given(st.lists(texts, max_size=4))
    def check(batch):
        np.testing.assert_allclose(native.count(Texts(batch), 1), reference.count(batch), rtol=1e-5)

    check()


def test_vocabulary_richness_follows_its_definitions():
    # 8 words of 5 types: "a" three times, "b" twice, and three words once.
    found = counts("a A a b b cc ddd eeee")
    expected = {
        "hapax_legomena": 3,
        "hapax_dislegomena": 1,
        "yule_k": 1e4 * (9 + 4 + 3 - 8) / 64,
        "simpson_d": (3 * 2 + 2 * 1) / (8 * 7),
        "sichel_s": 1 / 5,
        "brunet_w": 8 ** (5**-0.172),
        "honore_r": 100 * math.log(8) / (1 - 3 / 5),
        "word_length:1": 5 / 8,
        "word_length:4": 1 / 8,
        "word_length:5": 0,
        "distinct_words": 5,
        "short_words": 7,
        "word_characters": 14,
        "mean_word_length": 14 / 8,
        "top_word_ratio": 3 / 8,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_structure_and_social_features_follow_their_definitions():
    text = (
        "Hello all. it rains :(\n\n\t> so?\nLOL 42 :)\n\nme@mail.example 555 123 4567 www.x.example"
    )
    found = counts(text, keywords=["rains", "it rains"])
    expected = {
        "characters": 84,
        "whitespace": 17,
        "characters_without_spaces": 67,
        "uppercase": 4,
        "digits": 12,
        "tabs": 1,
        "special_characters": 11,
        "words": 16,
        "lines": 4,
        "paragraphs": 3,
        "sentences": 5,
        "mean_sentence_words": 16 / 5,
        "mean_sentence_characters": 84 / 5,
        "sentences_per_paragraph": 5 / 3,
        "words_per_paragraph": 16 / 3,
        "characters_per_paragraph": 79 / 3,
        "has_paragraph_separators": 1,
        "indented_paragraph_ratio": 1 / 3,
        "has_greeting": 1,
        "has_quote": 0,
        "email_signature": 1,
        "phone_signature": 1,
        "url_signature": 1,
        "happy_faces": 1,
        "sad_faces": 1,
        "emoticons": 2 / 16,
        "lol": 1 / 16,
        "chat_abbreviations": 1 / 16,
        "unpunctuated_sentence_ratio": 3 / 5,
        "lowercase_sentence_ratio": 3 / 5,
        "no_first_person": 1,
        "keyword:rains": 1 / 16,
        "keyword:it rains": 1 / 16,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    reply = counts("We agree\n> yes")
    assert (reply["has_quote"], reply["no_first_person"], reply["has_greeting"]) == (1, 0, 0)
    assert reply["quote_position"] == pytest.approx(10 / 14)


@pytest.mark.parametrize("text", ["", " ", "word", "!"])
def test_every_feature_is_finite_on_next_to_nothing(text):
    assert np.isfinite(list(counts(text).values())).all()


@pytest.mark.parametrize("spelling", ["aš", "as", "ash", "AŠ", "as\u030c"])
def test_lithuanian_words_are_recognised_without_diacritics(spelling):
    assert counts(f"{spelling} einu", language="lt")["function_word:aš"] == 0.5


def test_each_lithuanian_group_counts_something():
    text = "Aš, pavyzdžiui, nebuvau šalia gyd. Shakes"
    assert len(LANGUAGE_GROUPS) == 14
    for group in LANGUAGE_GROUPS:
        assert count_features([text], group, "lt").values.any(), group


def test_normal_form_and_line_ends_do_not_matter():
    text = "Ąžuolas žaliuoja.\nČia gera\n\nLabai"
    assert counts(text) == counts(unicodedata.normalize("NFD", text).replace("\n", "\r\n"))


def test_demirs_numbers_pick_from_106_features():
    names = count_features([""], "demir").names
    assert len(names) == 106
    assert count_features([""], "1-12,34-37").names == names[:12] + names[33:37]
    assert (names[32], names[34], names[35]) == ("lol", "punctuation", "function_word:the")


def test_without_a_language_the_lists_come_from_the_texts():
    names = count_features(["και ο κόσμος", "και ο δρόμος", "ο κόσμος"], "language").names
    assert {"function_word:και", "ending:οσ", "letter:κ"} <= set(names)


def test_a_user_can_bring_a_pack(tmp_path):
    pack = tmp_path / "pl.toml"
    pack.write_text('function_words = ["że"]\n[spellings]\n"ż" = ["z"]', encoding="utf-8")
    assert counts("ze tak", "function-words", str(pack)) == {"function_word:że": 0.5}
    pack.write_text('letters = ["ab"]')
    with pytest.raises(WhowroteError, match=r"pl\.toml: 'ab' in letters"):
        counts("", language=str(pack))


@pytest.mark.parametrize(
    ("features", "language", "message"),
    [
        ("nope", None, "no feature or group"),
        ("100-107", None, "1 to 106"),
        ("language", "xx", "no language pack"),
    ],
)
def test_a_bad_choice_is_named(features, language, message):
    with pytest.raises(WhowroteError, match=message):
        count_features(["a"], features, language)
