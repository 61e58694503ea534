"""The contents of a model file of an earlier format, as those of the present one."""

from typing import Any

import numpy as np

from whowrote._core.text import Texts
from whowrote.data.training import Training
from whowrote.evidence import looks
from whowrote.evidence.calibration.scale import CAUTIOUS_THRESHOLDS
from whowrote.evidence.guards import Guards, own_words
from whowrote.model import GUARDS
from whowrote.model.examples import Examples
from whowrote.model.storage import Arrays


def from_format_1(values: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """Its guards are learnt from its examples. Its screen, made from all its texts, stays."""
    examples = Examples(arrays["examples"], arrays["example_starts"])
    histories = [examples.by(author) or [""] for author in range(len(examples))]
    authors = np.repeat(np.arange(len(histories), dtype=np.int32), list(map(len, histories)))
    texts = Texts([text for history in histories for text in history])
    topics = np.arange(len(texts), dtype=np.int32)
    known = Training(texts, authors, len(histories), topics, language=None, seed=0, threads=1)
    guards = Guards.learn(own_words(known, keep_quotes=False)[0], keep_quotes=False)[0]
    screen = {name: arrays.pop(name) for name in ("spellings", "passages")}
    arrays |= {GUARDS + name: array for name, array in (guards.arrays | screen).items()}

    values["guards"] = {
        "familiarity": values["familiarity"],
        "keep_quotes": False,
        "orders_raw_text": True,
    }
    if values["provenance"]["method"] == "ngram":
        values["method"]["counts_once"] = True
    values["provenance"] |= {"population": 0, "removed": {}}
    calibration = values["calibration"]
    calibration["watch"] = {"thresholds": CAUTIOUS_THRESHOLDS, "characters": looks.WINDOW}
    for scale in filter(None, (calibration["single"], calibration["pooled"])):
        for band in scale["bands"]:
            band["suspect_thresholds"] = CAUTIOUS_THRESHOLDS
    return values, arrays
