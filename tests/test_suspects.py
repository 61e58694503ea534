import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

import whowrote
from tests.synthetic import make_corpus
from whowrote import Attributor, Corpus, WhowroteError
from whowrote.report.alerts import write_alerts
from whowrote.report.case import write_ranking, write_verification


def renamed(corpus, rename):
    return Corpus(corpus.texts, list(map(rename, corpus.authors)))


def joined(*corpora):
    return Corpus([t for c in corpora for t in c.texts], [a for c in corpora for a in c.authors])


@pytest.fixture(scope="module")
def suspect():
    return make_corpus([6], 30, seed=1)


@pytest.fixture(scope="module")
def population():
    return renamed(make_corpus(range(200, 225), 20, seed=4), "bystander {}".format)


@pytest.fixture(scope="module")
def among(any_model, suspect, population):
    return clone(any_model).fit(suspect.texts, suspect.authors, population=population)


def test_one_suspect_is_enough_for_every_method_saved_or_not(among, tmp_path):
    among.save(tmp_path / "model")
    asked = make_corpus([6, *range(100, 130), *range(200, 210)], 25, seed=2)
    for model in (among, whowrote.load(tmp_path / "model"), pickle.loads(pickle.dumps(among))):
        assert (model.classes_.tolist(), model.population) == (["w006"], 25)
        assert model.calibration_problem is None
        ranking = model.rank(asked.texts, asked.authors, false_alarm=0.05)
        assert ranking.authors.shape == model.predict_proba(asked.texts, asked.authors).shape
        assert ranking.matches[0] == "w006"
        assert ranking.matched[1:].sum() <= 4
        assert ranking.unknown[0] < 0.5 < np.nanmedian(ranking.unknown[1:])
        assert set(ranking.shortlist.tolist()) <= {0, 1}


def test_the_population_is_never_named_or_quoted(among, population, tmp_path):
    asked, pages = make_corpus([6, 200, 201], 20, seed=2), [tmp_path / f"{n}.html" for n in "abc"]
    ranking, found = among.rank(asked.texts, asked.authors), among.verify(asked.texts, "w006")
    with among.watch(false_alarm=0.2) as watch:
        alerts = watch.update(asked.texts, [f"new {author}" for author in asked.authors])
    write_ranking(pages[0], among, asked.texts, asked.authors, ranking)
    write_verification(pages[1], among, asked.texts, found)
    write_alerts(pages[2], among, alerts)
    among.save(tmp_path / "model", examples=True)
    results = ranking, found, alerts, among.explain(asked.texts, "w006"), among
    shown = b"".join([*map(Path.read_bytes, tmp_path.iterdir()), *map(pickle.dumps, results)])
    assert b"w006" in shown
    assert b"bystander" not in shown
    assert not any(text[:40].encode() in shown for text in population.texts if len(text) > 40)
    with pytest.raises(WhowroteError, match=r"the nearest names are w006$"):
        among.verify(asked.texts, "bystander w200")


@pytest.mark.parametrize(
    "double",
    [
        lambda suspect: renamed(make_corpus([6], 20, seed=7), str.upper),
        lambda suspect: Corpus(suspect.texts, ["alias"] * 30),
        lambda suspect: Corpus([f"{text.upper()} ka" for text in suspect.texts], ["alias"] * 30),
    ],
    ids=["name", "texts", "edited texts"],
)
def test_a_suspect_in_the_population_is_set_aside_with_a_note(suspect, population, double, caplog):
    def fitted(others):
        return Attributor(calibrate=False).fit(suspect.texts, suspect.authors, population=others)

    clean = fitted(population)
    assert not caplog.text
    assert fitted(joined(double(suspect), population)).provenance == clean.provenance
    assert "set aside 1 account" in caplog.text


def test_someone_who_quotes_a_suspect_stays_in_the_population(suspect, population):
    fan = Corpus([f"> {text}\n\nbo ka {n}" for n, text in enumerate(suspect.texts)], ["fan"] * 30)
    model = Attributor(calibrate=False)
    model.fit(suspect.texts, suspect.authors, population=joined(fan, population))
    assert model.population == 26


def test_too_few_authors_are_told_to_add_a_population(suspect):
    for others in (None, suspect):
        with pytest.raises(WhowroteError, match="as a population"):
            Attributor().fit(suspect.texts, suspect.authors, population=others)
    few = make_corpus(range(3), 20, seed=1)
    assert "as a population" in Attributor().fit(few.texts, few.authors).calibration_problem
    for others in (few.texts, Corpus(few.texts), Corpus([], [])):
        with pytest.raises(WhowroteError, match="population must be a Corpus"):
            Attributor().fit(suspect.texts, suspect.authors, population=others)


def test_chosen_suspects_are_all_that_is_named(any_model, questioned):
    chosen = ["w007", "w003", "w011"]
    ranking = any_model.rank(questioned.texts, suspects=chosen)
    assert ranking.classes.tolist() == sorted(chosen)
    scores = any_model.author_scores(questioned.texts)[:, [3, 7, 11]]
    assert np.array_equal(ranking.scores, -np.sort(-scores))
    assert ranking.shortlist.max() <= 3
    total = ranking.probabilities.sum(axis=1) + ranking.unknown
    assert np.allclose(total[ranking.assessed], 1, atol=1e-5)
    for same in (set(chosen), np.array(chosen), iter(chosen * 2)):
        assert np.array_equal(
            any_model.rank(questioned.texts, suspects=same).scores, ranking.scores
        )


def test_a_search_among_few_is_more_sensitive_at_the_same_rate(model, strangers):
    later, right, wrong = make_corpus(range(30), 20, seed=2), 0, []
    for first in range(0, 30, 2):
        chosen = model.classes_[first : first + 2]
        right += np.sum(model.rank(later.texts, suspects=chosen).matches == later.authors)
        wrong.append(model.rank(strangers.texts, suspects=chosen).matched.mean())
    assert right > 1.2 * np.sum(model.rank(later.texts).matches == later.authors)
    assert np.mean(wrong) < 0.015


@pytest.mark.parametrize(
    ("suspects", "message"), [([], "is empty"), ("w1", "nearest names"), ([["w001"]], "a list of")]
)
def test_bad_suspects_are_named(model, suspects, message):
    with pytest.raises(WhowroteError, match=message):
        model.rank(["a b"], suspects=suspects)
