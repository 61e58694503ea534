import pytest
from hypothesis import given

from benchmarks.reference import TOKEN, normalise
from tests.strategies import texts
from whowrote import WhowroteError
from whowrote._core.text import MAX_LENGTH, Texts

KINDS = ("word", "emoji", "symbol")


def tokens(text):
    return [(normalise(text)[a:b], KINDS[kind]) for a, b, kind in Texts([text]).tokens()[0]]


@given(texts)
def test_tokens_match_the_reference(text):
    assert tokens(text) == [(t[0], t.lastgroup) for t in TOKEN.finditer(normalise(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("į a don't", ["į", "a", "don't"]),
        ("Καλημέρα мир", ["Καλημέρα", "мир"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("你好ok", ["你", "好", "ok"]),
        ("👨‍👩‍👧👍🏽🇱🇹🇱🇻", ["👨‍👩‍👧", "👍🏽", "🇱🇹", "🇱🇻"]),
    ],
)
def test_every_script_has_tokens(text, expected):
    assert [token for token, _ in tokens(text)] == expected


def test_a_missing_or_huge_text_is_refused_by_position():
    with pytest.raises(WhowroteError, match=r"texts\[1\] is None"):
        Texts(["a", None])
    with pytest.raises(WhowroteError, match=r"texts\[0\] is longer than the limit"):
        Texts(["a" * (MAX_LENGTH + 1)])
