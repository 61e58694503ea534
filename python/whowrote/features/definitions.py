"""How a feature is described to the native counter."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core.stylometry import FeatureSet


class Kind(IntEnum):
    """`SourceKind` in cpp/features/stylometry.hpp."""

    MEASURE = 0
    PHRASE = 1
    OPENING = 2
    ENDING = 3
    PREFIX = 4
    CHARACTER = 5
    BIGRAM = 6


class Scale(IntEnum):
    """`Scale` in cpp/features/stylometry.hpp."""

    COUNT = 0
    PER_WORD = 1
    PER_CHARACTER = 2
    PRESENT = 3
    ABSENT = 4


class Feature(NamedTuple):
    """The sum of the counts of its sources, scaled. A tuple, so that it saves as JSON."""

    name: str
    scale: Scale
    sources: tuple[tuple[Kind, str], ...]


def measures(names: str) -> list[Feature]:
    return [Feature(name, Scale.COUNT, ((Kind.MEASURE, name),)) for name in names.split()]


def frequency(
    name: str, kind: Kind, patterns: Iterable[str], scale: Scale | None = None
) -> Feature:
    """How often any of the patterns occurs, by default for each character or word."""
    if scale is None:
        scale = Scale.PER_CHARACTER if kind in (Kind.CHARACTER, Kind.BIGRAM) else Scale.PER_WORD
    return Feature(name, scale, tuple((kind, pattern) for pattern in dict.fromkeys(patterns)))


_CONTEXTS = {
    Kind.PHRASE: r"(?<!\w)\L<patterns>(?!\w)",
    Kind.OPENING: r"^\s*\L<patterns>(?!\w)",
    Kind.ENDING: r"(?<=\w)\L<patterns>(?!\w)",
    Kind.PREFIX: r"(?<!\w)\L<patterns>(?=\w)",
    Kind.CHARACTER: r"\L<patterns>",
    Kind.BIGRAM: r"\L<patterns>",
}


def locate(feature: Feature, texts: Sequence[str]) -> NDArray[np.uint32]:
    """Roughly where a feature occurs, as rows of (text, start, end), for highlighting."""
    import regex

    kind = feature.sources[0][0] if feature.sources else Kind.MEASURE
    if kind == Kind.MEASURE:
        return np.zeros((0, 3), np.uint32)
    patterns = [pattern for source, pattern in feature.sources if source == kind]
    finder = regex.compile(_CONTEXTS[kind], regex.IGNORECASE, patterns=patterns)
    places = [(row, *hit.span()) for row, text in enumerate(texts) for hit in finder.finditer(text)]
    return np.array(places, np.uint32).reshape(-1, 3)


def compile_features(features: Sequence[Feature]) -> FeatureSet:
    return FeatureSet([(scale, sources) for _, scale, sources in features])
