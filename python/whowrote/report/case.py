"""The case report of `rank` and `verify`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from whowrote.attributor import Attributor
from whowrote.data.columns import Column
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.progress import steps
from whowrote.data.queries import Queries, as_one_query, as_queries
from whowrote.output.words import counted
from whowrote.ranking import Ranking
from whowrote.report.page import Heading, text_hash, write_page
from whowrote.report.sections import Section
from whowrote.results.verification import Verification

MOST_CASES = 20  # A judgement: some sixty printed pages.


def write_ranking(
    path: PathLike,
    model: Attributor,
    texts: Column,
    groups: Column | None,
    ranking: Ranking,
    *,
    ids: Sequence[Any] | None = None,
    known: Corpus | None = None,
    **heading: Unpack[Heading],
) -> None:
    """Report on `ranking`, the result of `model.rank(texts, groups)`.

    Habits are counted in, and quoted from, `known` or else the model's own examples.
    """
    queries = _checked(as_queries(texts, groups), len(ranking))
    names = ranking.ids if ids is None else ids

    def section(row: int) -> Section:
        query = _texts_of(queries, row)
        found = model.verify(query, ranking.authors[row].tolist()[0])
        # The finding is the ranking's own. Verifying adds only the ratio.
        found = replace(found, status=ranking.status[row] or found.status)
        found = replace(found, doubt=ranking.doubt[row] or found.doubt)
        made = Section.of(found, 0, names[row], len(query))
        return replace(made.explain(model, query, known, ranking.false_alarm), row=row)

    strength = np.nan_to_num(ranking.probabilities[:, 0], nan=-1) + ranking.matched
    write_page(
        path,
        "ranking.html",
        heading,
        cases=list(map(section, steps(strongest(strength), "Explaining"))),
        total=len(ranking),
        ranking=ranking,
        candidates=len(ranking.classes),
        **about(model, queries.texts.as_read(), known),
    )


def write_verification(
    path: PathLike,
    model: Attributor,
    texts: Column,
    found: Verification,
    *,
    groups: Column | None = None,
    ids: Sequence[Any] | None = None,
    known: Corpus | None = None,
    **heading: Unpack[Heading],
) -> None:
    """Report on `found`, the result of `model.verify(texts, author, groups=groups)`."""
    queries = as_queries(texts, groups) if np.ndim(found.log10_lr) else as_one_query(texts)
    _checked(queries, np.size(found.log10_lr))
    if ids is None:
        ids = queries.ids.tolist() if np.ndim(found.log10_lr) else ["all the texts"]
    cases = []
    for row in steps(strongest(np.atleast_1d(found.log10_lr)), "Explaining"):
        query = _texts_of(queries, row)
        cases.append(Section.of(found, row, ids[row], len(query)).explain(model, query, known))
    write_page(
        path,
        "verification.html",
        heading,
        cases=cases,
        total=len(queries.ids),
        author=found.author,
        **about(model, queries.texts.as_read(), known),
    )


def _checked(queries: Queries, count: int) -> Queries:
    if len(queries.ids) != count:
        raise WhowroteError(
            f"the result has {count:,} queries but the texts make {len(queries.ids):,}; "
            "give the texts and groups that it came from"
        )
    return queries


def strongest(strengths: Any) -> list[int]:
    return list(np.argsort(-strengths, kind="stable")[:MOST_CASES].tolist())


def _texts_of(queries: Queries, row: int) -> list[str]:
    return queries.texts_of(row).as_read()


def about(model: Attributor, questioned: list[str], known: Corpus | None) -> dict[str, Any]:
    """What every report says of the model and its population, who are counted but not named."""
    others, unnamed = len(model.classes_) - 1, model.population
    parts = [counted(others, "other author") + " of the known texts"] * bool(others)
    parts += [counted(unnamed, "unnamed writer") + " given for comparison"] * bool(unnamed)
    return {
        "population": f"{' and '.join(parts)}. The ratio holds as far as they are like the "
        "people who could have written the text.",
        "provenance": model.provenance,
        "problem": model.calibration_problem,
        "has_examples": known is not None or model.has_examples,
        "hashes": {
            "Known texts": model.provenance["sha256"],
            "Questioned texts": text_hash(questioned),
        },
    }
