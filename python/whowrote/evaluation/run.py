"""`whowrote.evaluate`."""

import os
from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np

from whowrote.attributor import Attributor
from whowrote.comparison.routes import compare as compare_texts
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.pairs import is_pairs
from whowrote.data import defaults
from whowrote.data.arguments import share
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.progress import steps
from whowrote.evaluation import splits
from whowrote.evaluation import tables as closed
from whowrote.evaluation.ablation import ablation
from whowrote.evaluation.demir import demir_tables
from whowrote.evaluation.models import Model, check_model, fitted_copy, name_of, places, seed_of
from whowrote.evaluation.open_class import OpenClass
from whowrote.evaluation.pairs import evaluate_pairs
from whowrote.evaluation.pan import evaluate_problems
from whowrote.evaluation.ranks import KINDS, Ranked
from whowrote.evaluation.splits import Split, SplitName, authors_of
from whowrote.evaluation.subset import smallest_subset
from whowrote.results.evaluation import Evaluation, Table

Experiment = Literal["ablation", "demir", "subset", "all"]


def evaluate(
    model: Model,
    known: Corpus | PathLike,
    questioned: Corpus | None = None,
    *,
    split: SplitName | None = None,
    folds: int = defaults.FOLDS,
    strangers: Corpus | None = None,
    compare: Model | None = None,
    experiments: Sequence[Experiment] = (),
    draws: int = defaults.DRAWS,
    min_length: int = 0,
    alphabet: str | None = None,
    false_alarm: float = defaults.EVALUATED_FALSE_ALARM,
    coverage: float = defaults.COVERAGE,
) -> Evaluation:
    """Fit copies of `model` and measure them on text that they have not seen.

    The test text is `questioned`, or else a `split` of `known`: by default by date or by topic
    where every row has one. `compare` is a second model to set against the first.
    Either may be a scikit-learn classifier or pipeline. `known` may also be the path of a PAN
    collection, which is evaluated by PAN's rules. With `whowrote.compare` as the model, `known` is
    the path of a file of pairs, or of PAN's verification problems.
    """
    if model is compare_texts:
        others = (
            questioned or split or strangers or compare or experiments or min_length or alphabet
        )
        if others or not (isinstance(known, str | os.PathLike) and is_pairs(known, ReadOptions())):
            raise WhowroteError(
                "compare is evaluated on the path of a file of pairs, or of PAN's verification "
                "problems, and nothing else"
            )
        return evaluate_pairs(known, ReadOptions())
    wanted = _check(model, compare, [experiments] if isinstance(experiments, str) else experiments)
    share(false_alarm, "false_alarm")
    share(coverage, "coverage", one=True)
    if isinstance(known, str | os.PathLike):
        if questioned or split or strangers or wanted or min_length or alphabet:
            raise WhowroteError(
                f"{known}: a PAN collection has its own test texts, and takes no split, strangers, "
                "filter or experiment; for other texts, give a Corpus"
            )
        return evaluate_problems(model, known, compare)
    known = splits.filtered(known, min_length, alphabet)
    if questioned is None:
        split = split or splits.default_split(known)
        parts = list(splits.make_splits(known, split, folds, seed_of(model)))
    elif split is None:
        parts = [Split.of(known, splits.filtered(questioned, min_length, alphabet))]
    else:
        raise WhowroteError("give questioned texts or a split, not both")
    notes = [
        f"Split: {split or 'as given'}; {sum(len(part.test) for part in parts):,} test texts, "
        f"after dropping {sum(part.duplicates for part in parts):,} that duplicate training text."
    ]

    models = [fitted_copy(model, part.train) for part in steps(parts, "Fitting")]
    authors = max(len(fitted.classes_) for fitted in models)
    ours = {kind: Ranked.of(models, parts, kind) for kind in KINDS}
    results = {name_of(model): ours}
    tables = {
        "corpus": closed.corpus_table(known),
        "ranking": closed.metric_table(name_of(model), ours, authors),
    }
    if compare is not None:
        rivals = [
            fitted_copy(compare, part.train, calibrate=False) for part in steps(parts, "Comparing")
        ]
        other = {kind: Ranked.of(rivals, parts, kind) for kind in KINDS}
        results[name_of(compare) + " (other)" * (name_of(compare) in results)] = other
        title = f"{name_of(model)} against {name_of(compare)}"
        tables["comparison"] = closed.comparison_table(title, ours, other)
    precision = {
        f"{name}, {kind}": closed.precision_curve(ranked.ranks, authors)
        for name, result in results.items()
        for kind, ranked in result.items()
    } | {"random": closed.precision_curve(np.arange(1, authors + 1), authors)}
    tables["list_lengths"] = closed.length_table(precision)
    curves: dict[str, Any] = {"list_precision": precision}

    if any(not isinstance(one, Attributor | None) for one in (model, compare)):
        notes.append("A scikit-learn classifier's scores are summed over each pooled query.")
    problems = (getattr(m, "calibration_problem", "only an Attributor gives them") for m in models)
    if problem := next(filter(None, problems), None):
        # Less its advice, which is for fitting.
        notes.append(f"No figures for matches and strangers: {problem.partition(';')[0]}.")
    else:
        outsiders = None if strangers is None else splits.filtered(strangers, min_length, alphabet)
        outcomes = [OpenClass(kind, false_alarm, coverage) for kind in KINDS]
        for fitted, test in steps(_open_cases(models, parts, outsiders, notes), "Judging"):
            for outcome in outcomes:
                outcome.add(fitted, test)
        title = f"Matches and strangers, at false alarm {false_alarm:g} and coverage {coverage:g}"
        tables["open_class"] = Table(
            title,
            [row for outcome in outcomes for row in outcome.rows()],
            "Text that is not assessed counts as having no match. Cllr is of the ratios before "
            "corroboration, which can only lower one.",
        )
        curves["reliability"] = {outcome.kind: outcome.reliability() for outcome in outcomes}
        curves["tippett"] = {
            f"{name} author, {outcome.kind}": outcome.tippett(name)
            for outcome in outcomes
            for name in ("same", "different")
        }

    if "ablation" in wanted:
        rows = tables.setdefault("ablation", ablation(model, parts[0])).rows
        groups = [f"{row['number']} {row['group']}" for row in rows]
        curves["ablation"] = {
            key: (groups, [row[key] for row in rows]) for key in ("gain", "low", "high")
        }
    if "demir" in wanted:
        tables |= demir_tables(model, known, draws)
    if "subset" in wanted:
        tables["subset"] = smallest_subset(model, parts[0])

    figures = [
        row for name in ("ranking", "open_class") if name in tables for row in tables[name].rows
    ]
    metrics = {
        k: {row["metric"]: row["value"] for row in figures if row["queries"] == k} for k in KINDS
    }
    return Evaluation(ours["single"].ranks, ours["pooled"].ranks, metrics, tables, curves, notes)


def _check(model: Model, compare: Model | None, experiments: Sequence[str]) -> set[str]:
    check_model(model)
    if compare is not None:
        check_model(compare)
    if experiments and not isinstance(model, Attributor):
        raise WhowroteError("the papers' experiments need an Attributor as the model")
    names = get_args(Experiment)
    for name in set(experiments) - set(names):
        raise WhowroteError(f"no experiment named {name!r}; choose from {', '.join(names)}")
    return set(names if "all" in experiments else experiments)


def _open_cases(
    models: list[Attributor], parts: list[Split], strangers: Corpus | None, notes: list[str]
) -> list[tuple[Attributor, Corpus]]:
    """Models, each with test text by its candidates and by strangers."""
    cases = [(model, part.test) for model, part in zip(models, parts, strict=True)]
    model, train, test = models[0], parts[0].train, parts[0].test
    if strangers is not None:
        return [*cases, (model, Split.of(train, strangers).test)]
    if np.any(places(model, authors_of(test)) < 0):
        return cases
    left_out = set(np.random.default_rng(model.seed).permutation(model.classes_)[::5].tolist())
    fewer = fitted_copy(
        model, train.take(i for i, a in enumerate(authors_of(train)) if a not in left_out)
    )
    if fewer.calibration_problem:
        return cases
    notes.append(f"Strangers: {len(left_out):,} authors who were left out of a second model.")
    return [*cases, (fewer, test.take(i for i, a in enumerate(authors_of(test)) if a in left_out))]
