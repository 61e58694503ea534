"""Five model-written traits that played no part in building the guards. Tune nothing on them."""

import random
import re

import numpy as np

from benchmarks.common import histories, load, show
from whowrote import Attributor

SPELT_OUT = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'m": " am"}


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text)


TRAITS = {
    "a chat bridge's prefix": lambda text: (
        f"[bridged from room {random.Random(text).randrange(99)}] guest says: {text}"
    ),
    "spoiler bars": lambda text: " ".join(f"||{part}||" for part in sentences(text)),
    "thin spaces": lambda text: text.replace(" ", "\u2009").replace("-", "\u2011"),
    "contractions spelt out": lambda text: re.sub(
        "|".join(SPELT_OUT), lambda found: SPELT_OUT[found[0]], text
    ),
    "a numbered thread": lambda text: "\n\n".join(
        f"{number}/ {part} (cont.)" for number, part in enumerate(sentences(text), 1)
    ),
}


def main() -> None:
    known, strangers = load("forum200", "known"), load("forum200", "strangers")
    own = histories("forum200", "known")
    victim = sorted(own, key=lambda author: len(own[author]))[len(own) // 2]
    rows = []
    for name, trait in TRAITS.items():
        pairs = zip(known.texts, known.authors, strict=True)
        model = Attributor().fit([trait(t) if a == victim else t for t, a in pairs], known.authors)
        texts = list(map(trait, strangers.texts))
        matched = [
            np.mean(model.rank(texts, groups, top=1).matches == victim)
            for groups in (None, strangers.authors)
        ]
        rows.append((name, *matched, np.mean(model.verify(texts, victim, each=True).log10_lr >= 2)))
    header = ("", "matched, single", "pooled", "ratio of 100")
    show("Strangers who share a trait with one author of forum200", header, rows)


if __name__ == "__main__":
    main()
