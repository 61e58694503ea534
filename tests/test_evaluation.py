import json
import random
import re
from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest
import scipy.stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.common import write_jsonl
from tests.synthetic import make_corpus
from whowrote import Attributor, Corpus, WhowroteError, evaluate, metrics
from whowrote.evaluation import intervals, splits
from whowrote.features import definitions


def bare(method="ngram", **settings):
    return Attributor(method, calibrate=False, **settings)


@pytest.fixture(scope="module")
def annotated(known):
    return replace(
        known,
        dates=[row // 30 for row in range(900)],
        topics=[row // 60 for row in range(900)],
        ids=range(900),
    )


def test_the_default_split_uses_what_every_row_has(annotated):
    assert splits.default_split(annotated) == "date"
    assert splits.default_split(replace(annotated, dates=[None, *annotated.dates[1:]])) == "topic"
    assert splits.default_split(Corpus(annotated.texts, annotated.authors)) == "random"


def test_each_split_keeps_its_promise(annotated):
    (by_date,), (by_topic,), (at_random,), folds = (
        list(splits.make_splits(annotated, name, 3, 0))
        for name in ("date", "topic", "random", "k-fold")
    )
    assert max(by_date.train.dates) < min(by_date.test.dates)
    assert not set(by_topic.train.topics) & set(by_topic.test.topics)
    assert {at_random.test.authors.count(author) for author in annotated.authors} == {6}
    assert sorted(row for fold in folds for row in fold.test.ids) == list(range(900))


@pytest.mark.parametrize("method", ["ngram", "one-class", "pairwise"])
def test_shuffled_labels_score_at_chance_even_with_duplicates(known, method):
    authors = random.Random(0).sample(known.authors, len(known))
    twins = [text.upper().replace(" ", ", ") for text in known.texts[:450]]
    found = evaluate(
        bare(method), Corpus(known.texts + twins, authors + authors[:450]), split="k-fold", folds=3
    )
    assert found.metrics["single"]["wta"] < 0.07
    assert "dropping 0 " not in found.notes[0]


def test_the_papers_filters():
    corpus = Corpus(["labas what Ąžuole 12!", "a b c d e f"], ["a", "b"])
    assert splits.filtered(corpus, 7, "ąabcdeflosuž").texts == ["labas Ąžuole 12!"]


def test_tables_and_a_comparison(known, questioned, strangers, tmp_path):
    other = bare("one-class", features="general")
    found = evaluate(Attributor(), known, questioned, strangers=strangers, compare=other)
    first = found.tables["ranking"].rows[0]
    assert first["random"] == pytest.approx(1 / 30)
    assert first["low"] < first["value"] == pytest.approx(metrics.wta(found.ranks))

    ours, theirs = (
        (e.ranks == 1).reshape(6, 30).mean(axis=0)
        for e in (found, evaluate(other, known, questioned))
    )
    test, row = scipy.stats.ttest_rel(ours, theirs), found.tables["comparison"].rows[0]
    assert (row["p"], row["low"], row["high"]) == pytest.approx(
        (test.pvalue, *test.confidence_interval())
    )

    lengths = found.tables["list_lengths"].rows[2]
    assert lengths["length for 0.9"] == np.quantile(
        evaluate(other, known, questioned).ranks, 0.9, method="inverted_cdf"
    )
    assert found.metrics["single"]["strangers_matched"] < 0.1
    assert found.metrics["pooled"]["cllr"] < 0.3
    assert [path.read_bytes()[1:4] for path in found.plot(tmp_path)] == [b"PNG"] * 3


def test_the_ablation_counts_once_and_agrees_with_a_real_fit(known, questioned, monkeypatch):
    real, counted = definitions.FeatureSet.sample, []
    monkeypatch.setattr(definitions.FeatureSet, "sample", lambda *a: counted.append(1) or real(*a))
    rows = evaluate(bare(), known, questioned, experiments=["ablation"]).tables["ablation"].rows
    assert (len(rows), len(counted)) == (14, 2)
    direct = evaluate(bare("one-class", features="general+endings"), known, questioned)
    assert rows[4]["mean rank"] == pytest.approx(direct.pooled_ranks.mean())


def test_demirs_tables():
    corpus = make_corpus(range(12), 45, seed=0)
    tables = evaluate(bare("pairwise"), corpus, experiments=["demir"], draws=2).tables
    assert [row["runs"] for row in tables["demir_5"].rows] == [0, 0, 0, 2, 2, 2, 2]
    assert tables["demir_7"].rows[0]["runs"] == 2 * 11
    ten = tables["demir_ten"].rows[0]
    assert 0.1 < ten["mean"] <= ten["highest"] < tables["demir_7"].rows[0]["highest"]


def test_the_smallest_subset_is_chosen_without_the_test_text_and_can_be_fitted(known, questioned):
    def subset(test):
        return evaluate(bare("pairwise"), known, test, experiments=["subset"]).tables["subset"].rows

    everything, chosen = subset(questioned)
    assert chosen["size"] < everything["size"]
    assert chosen["features"] == subset(make_corpus(range(30), 2, seed=9))[1]["features"]
    model = bare("pairwise", features=chosen["features"]).fit(known.texts, known.authors)
    assert model.score(questioned.texts, questioned.authors) == pytest.approx(chosen["wta"])


def test_the_verb_writes_tables_and_json(run, known, tmp_path):
    path = write_jsonl(tmp_path / "known.jsonl", known)
    out = run("evaluate", path, "--compare-method", "one-class")[1]
    assert "true author first (WTA)" in out
    assert not re.search(r"(\d\.\d+) to \1|_|nan", out)
    assert run("evaluate", path, "-o", tmp_path / "tables.parquet")[0] == 0
    assert "open_class" in pq.read_table(tmp_path / "tables.parquet")["table"].to_pylist()
    found = json.loads(run("evaluate", path, "--format", "json")[1])
    assert found["metrics"]["pooled"]["wta"] > 0.9
    assert found["notes"][1].startswith("Strangers: 6 authors")


def test_bad_evaluations_are_refused(known):
    with pytest.raises(WhowroteError, match="no dates to split by"):
        evaluate(bare(), known, split="date")
    with pytest.raises(WhowroteError, match="no test text"):
        evaluate(bare(), known, known)


def test_an_interval_agrees_with_its_test_however_uneven_the_authors():
    random = np.random.default_rng(0)
    found = set()
    for _ in range(200):
        differences, counts = random.normal(0.4, 1, 12), random.integers(1, 40, 12) ** 2
        _, low, high = intervals.of_mean(differences, counts)
        found.add((low > 0 or high < 0, intervals.t_test(differences, counts)[1] < 0.05))
    assert found == {(True, True), (False, False)}


def test_a_share_of_none_or_all_still_has_an_interval():
    wilson = scipy.stats.binomtest(0, 400).proportion_ci(method="wilson")
    assert intervals.of_share(np.zeros(400), np.ones(400))[1:] == pytest.approx(wilson, abs=1e-4)
    assert 0.8 < intervals.of_share(np.ones(40), np.full(40, 9)).low < 0.95


@pytest.mark.parametrize("writers", [2, 6])
def test_any_scikit_learn_classifier_is_the_model_or_the_comparison(writers):
    known, asked = make_corpus(range(writers), 20, seed=1), make_corpus(range(writers), 9, seed=2)
    for classifier in (LinearSVC(random_state=0), MultinomialNB()):
        pipeline = make_pipeline(CountVectorizer(), classifier)
        found = evaluate(pipeline, known, asked, compare=bare())
        assert not hasattr(classifier, "classes_")
        accuracy = pipeline.fit(known.texts, known.authors).score(asked.texts, asked.authors)
        assert found.metrics["single"]["wta"] == pytest.approx(accuracy)
        assert found.metrics["pooled"]["wta"] == 1
    table = evaluate(bare(), known, asked, compare=LinearSVC()).tables["comparison"]
    assert table.title == "ngram against LinearSVC on TF-IDF"
    assert table.rows[0]["other"] > 0.6


def test_a_pan_collection_is_scored_and_answered(run, tmp_path):
    truths = {}
    for seed, name in enumerate(("problem00001", "problem00002")):
        folder = tmp_path / "pan" / name
        known, asked = make_corpus(range(9), 15, seed), make_corpus(range(12), 3, seed + 5)
        for corpus, homes in ((known, known.authors), (asked, ["unknown"] * len(asked))):
            for row, (text, home) in enumerate(zip(corpus.texts, homes, strict=True)):
                (folder / home).mkdir(parents=True, exist_ok=True)
                (folder / home / f"{row:03}.txt").write_text(text, "utf-8")
        candidates = sorted(set(known.authors))
        truths[name] = [a if a in candidates else "<UNK>" for a in asked.authors]
        rows = [
            {"unknown-text": f"{n:03}.txt", "true-author": a} for n, a in enumerate(truths[name])
        ]
        info = {
            "unknown-folder": "unknown",
            "candidate-authors": [{"author-name": a} for a in candidates],
        }
        (folder / "problem-info.json").write_text(json.dumps(info), "utf-8")
        (folder / "ground-truth.json").write_text(json.dumps({"ground_truth": rows}), "utf-8")
    out = run("evaluate", tmp_path / "pan", "--answers", tmp_path / "out", "--format", "json")[1]
    scores = []
    for name, expected in truths.items():
        answers = json.loads((tmp_path / "out" / f"answers-{name}.json").read_bytes())
        assert answers[0]["unknown-text"] == "000.txt"
        given = [answer["predicted-author"] for answer in answers]
        scores.append(f1_score(expected, given, labels=candidates, average="macro"))
    assert 0.3 < json.loads(out)["metrics"]["single"]["macro_f1"] == pytest.approx(np.mean(scores))
