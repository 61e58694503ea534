"""Generated writers, each with a vocabulary and habits of their own."""

import itertools
import random

from whowrote import Corpus

SYLLABLES = [onset + vowel for onset in "bdklmnprstv" for vowel in "aeiou"]
_words = random.Random(0)
WORDS = ["".join(_words.choices(SYLLABLES, k=1 + min(rank // 40, 2))) for rank in range(600)]


def make_corpus(writers, messages, seed):
    """`messages` rounds of one message a writer. A writer's style follows from their number."""
    draw = random.Random(seed)
    styles = {writer: _style(writer) for writer in writers}
    rows = [(_message(draw, *styles[w]), f"w{w:03}") for _ in range(messages) for w in styles]
    return Corpus([text for text, _ in rows], [author for _, author in rows])


def _style(writer):
    draw = random.Random(f"style {writer}")
    weights = [draw.lognormvariate(0, 1) / (rank + 5) for rank in range(len(WORDS))]
    endings = draw.choices([".", "!", "...", "?", " :)", "!!", ""], k=3)
    return list(itertools.accumulate(weights)), endings, draw.random()


def _message(draw, weights, endings, capitals):
    sentences = []
    for _ in range(draw.randint(1, 4)):
        sentence = " ".join(draw.choices(WORDS, cum_weights=weights, k=draw.randint(5, 12)))
        if draw.random() < capitals:
            sentence = sentence.capitalize()
        sentences.append(sentence + draw.choice(endings))
    return " ".join(sentences)
