import numpy as np
import pytest
from sklearn.svm import LinearSVC, OneClassSVM

from tests.synthetic import make_corpus
from whowrote import Attributor, WhowroteError
from whowrote._core import ranking, svm
from whowrote._core.text import Texts
from whowrote.features.definitions import compile_features
from whowrote.methods.stylometric import Scaling


def fitted(known, method, **settings):
    model = Attributor(method, calibrate=False, **settings).fit(known.texts, known.authors)
    training = model.prepare(known.texts, known.authors, None, None)[1]
    return model, model.make_method().sample(training)


def sampled(samples, texts):
    return compile_features(samples.features).sample(
        Texts(texts), np.arange(len(texts) + 1), 1500, 1
    )[0]


@pytest.mark.parametrize("settings", [{}, {"nu": 0.6, "gamma": 1.5}, {"pca": 20}])
def test_the_fast_one_class_scorer_agrees_with_dlib_and_scikit_learn(known, questioned, settings):
    model, samples = fitted(known, "one-class", sample_length=400, **settings)
    method, texts = model.make_method(), questioned.texts[:40]
    scaling, components, points = method.points(samples)
    probes = scaling(sampled(samples, texts))
    probes = probes if components is None else probes @ components.T
    probes /= np.linalg.norm(probes, axis=1, keepdims=True)

    arrays = model.model_.parameters.arrays
    ours = model.decision_function(texts) * arrays["outsider_deviations"] + arrays["outsider_means"]
    dlib = svm.train_one_class(points, samples.starts, method.nu, method.gamma, probes, 1)[2]
    sklearn = [
        OneClassSVM(nu=method.nu, gamma=method.gamma, tol=1e-7).fit(own).decision_function(probes)
        for own in np.split(points, samples.starts[1:-1])
    ]
    assert ours.std() > 100 * 2e-5
    np.testing.assert_allclose(ours, dlib.reshape(ours.shape), atol=2e-5)
    np.testing.assert_allclose(ours, np.transpose(sklearn), atol=2e-5)


def test_the_vote_counts_a_querys_positive_samples(known):
    model, _ = fitted(known, "one-class", vote=True, sample_length=100, nu=0.05, pca=3)
    votes = model.decision_function(known.texts, known.authors)
    assert np.array_equal(votes, votes.round())
    assert votes.diagonal().mean() > max(10, votes.mean())


def test_a_duel_agrees_with_scikit_learn(known, questioned):
    two = known.take(row for row, author in enumerate(known.authors) if author < "w002")
    model, samples = fitted(two, "pairwise")
    scaling, cost = Scaling.of(samples.values), model.make_method().cost / 30
    expected = LinearSVC(C=cost, tol=1e-8).fit(scaling(samples.values), samples.authors == 0)
    margins = expected.decision_function(scaling(sampled(samples, questioned.texts)))
    scores = model.author_scores(questioned.texts)[:, 0]
    np.testing.assert_allclose(scores, margins, atol=0.03)


def test_authors_are_ranked_by_duels_won(known, questioned):
    model, samples = fitted(known, "pairwise")
    scaling = Scaling.of(samples.values)
    planes = svm.train_pairs(scaling(samples.values), samples.starts, 0.3, 1).reshape(435, -1)
    margins = scaling(sampled(samples, questioned.texts[:20])) @ planes[:, :-1].T + planes[:, -1]
    winners = np.where(margins > 0, *np.triu_indices(30, 1))
    for won, order in zip(winners, model.rank(questioned.texts[:20], top=30).indices, strict=True):
        assert (np.diff(np.bincount(won, minlength=30)[order]) <= 0).all()


def test_too_many_pairs_are_refused_with_the_way_out():
    with pytest.raises(WhowroteError, match="use the default method"):
        Attributor("pairwise").fit(["some words"] * 401, range(401))


def test_one_class_training_stops_at_its_limit_with_a_feasible_solution():
    points = np.random.default_rng(0).normal(size=(400, 5)).astype(np.float32)

    def alphas(**limit):
        starts = np.array([0, 200, 400])
        return svm.train_one_class(points, starts, 0.3, 0.5, points[:0], 1, **limit).alphas[:200]

    early, late, settled = (
        alphas(most_steps_per_sample=0.05),
        alphas(most_steps_per_sample=0.5),
        alphas(),
    )
    assert np.abs(early - settled).sum() > np.abs(late - settled).sum() > 0
    assert early.sum() == pytest.approx(0.3 * 200)
    assert 0 <= early.min() <= early.max() <= 1


@pytest.mark.parametrize("method", ["one-class", "pairwise"])
def test_a_large_query_scores_as_the_bare_method_does(method, known):
    model = Attributor(method, calibrate=False).fit(known.texts, known.authors)
    texts = make_corpus(range(9), 80, seed=7).texts
    bare = ranking.score(model.model_.scorer, Texts(texts), np.array([0, len(texts)]), 1)
    np.testing.assert_array_equal(model.author_scores(texts, [0] * len(texts)), bare)
