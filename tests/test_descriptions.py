import pytest

from whowrote.features.descriptions import describe


@pytest.mark.parametrize(
    ("kind", "feature", "words"),
    [
        ("characters", "s,a", "no space after a comma (the characters “s,a”)"),
        ("characters", "ise ", "words that end in “ise”"),
        ("shape", "\nAa a ", "a line break, then a capitalised word, then a word"),
        ("shape", "a a a.⟩", "three words, then a full stop at the end"),
        ("shape", " AA", "a word in capitals"),
        ("shape", "a -", "a word, then a space, then a hyphen"),
        ("shape", " ", "a space"),
        ("words", "had one", "the words “had one”"),
        ("words", "⟨ isn't", "the word “isn't” at the start"),
        ("words", "this .", "the word “this”, then a full stop"),
        ("skeleton", "∗ !", "a less common word, then an exclamation mark"),
        ("skeleton", "the ∗ of", "“the ___ of”, with any less common word in a gap"),
    ],
)
def test_a_habit_is_described_in_plain_words(kind, feature, words):
    assert describe(kind, feature) == words


def test_every_feature_of_an_awkward_text_has_words(model):
    text = "Ba  bo\t\n\n…… ((((((( 12 3 ∗ ⟨x⟩ 東京 😀😀 I A B\x00c ?!? ,,, -- ba 'bo'   \nBA BO"
    found = model.explain([text], "w001").contributions
    assert all(describe(part.kind, part.feature) for part in found)
