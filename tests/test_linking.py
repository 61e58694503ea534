import json

import numpy as np
import pytest

from benchmarks.common import write_jsonl
from tests.synthetic import make_corpus
from whowrote import Corpus, WhowroteError, link
from whowrote.linking import space


@pytest.fixture(scope="module")
def crowd():
    return make_corpus(range(80), 60, seed=0)


def joined(crowd, **accounts):
    texts = [text for own in accounts.values() for text in own]
    return Corpus(
        crowd.texts + texts, crowd.authors + [name for name, own in accounts.items() for _ in own]
    )


def by(writer, seed):
    return make_corpus([writer], 60, seed).texts


def test_twins_and_rings_stand_out_and_nobody_else(crowd):
    dump = joined(crowd, twin=by(0, 1), **{f"ring{n}": by(1, n) for n in range(1, 3)})
    links = link(dump.texts, dump.authors)
    assert (np.diff(links.scores) <= 0).all()
    assert (np.diff(links.expected) >= 0).all()
    assert links.queue().groups == [[*(f"ring{n}" for n in range(1, 3)), "w001"], ["twin", "w000"]]
    assert links.recall() > 0.5
    alone = link(crowd.texts, crowd.authors)
    assert len(alone.queue()) == 0
    assert np.unique([*alone.first, *alone.second], return_counts=True)[1].min() >= 10


def test_one_account_can_be_asked_about(crowd):
    dump = joined(crowd, twin=by(0, 1), quiet=["hi"])
    links = link(dump.texts, dump.authors, 3, account="w000")
    assert (links.first.tolist(), links.second[0]) == (["w000"] * 3, "twin")
    quiet = link(dump.texts, dump.authors, account="quiet")
    assert (len(quiet), quiet.not_assessed) == (0, ["quiet"])
    with pytest.raises(WhowroteError, match="no known account 'nobody'"):
        link(dump.texts, dump.authors, account="nobody")


def test_copied_text_is_flagged_apart_from_style(crowd):
    spam = by(500, 0)
    dump = joined(crowd, bot=by(501, 0) + spam, echo=by(502, 0) + [text.upper() for text in spam])
    links = link(dump.texts, dump.authors)
    assert [copy[:2] for copy in links.copies] == [("bot", "echo")]
    assert len(links.queue()) == 0


def test_topics_keep_opponents_in_one_thread_out_of_the_queue(crowd):
    random = np.random.default_rng(0)
    jargon = [["".join(random.choice(list("cfghjqwxyz"), 6)) for _ in range(12)] for _ in range(40)]
    topics = [row % 80 // 2 for row in range(len(crowd))]
    texts = [
        f"{text} {' '.join(random.choice(jargon[topic], 4))}"
        for text, topic in zip(crowd.texts, topics, strict=True)
    ]
    assert len(link(texts, crowd.authors).queue()) > 20
    assert len(link(texts, crowd.authors, topics=topics).queue()) <= 2


def test_blocks_and_sampled_references_find_the_same_twins(crowd, monkeypatch):
    dump = joined(crowd, twin=by(0, 1))
    whole = link(dump.texts, dump.authors)
    monkeypatch.setattr(space, "BLOCK_CELLS", 500)
    np.testing.assert_allclose(link(dump.texts, dump.authors).scores, whole.scores, atol=1e-3)
    monkeypatch.setattr(space, "MOST_REFERENCES", 45)
    sampled = link(dump.texts, dump.authors)
    assert (sampled.first[0], sampled.second[0]) == ("twin", "w000")


def test_few_accounts_are_ranked_without_a_chance_estimate():
    dump = joined(make_corpus(range(3), 20, seed=0), twin=by(0, 1))
    links = link(dump.texts, dump.authors)
    assert (links.first[0], links.second[0]) == ("twin", "w000")
    assert np.isnan(links.expected).all()
    with pytest.raises(WhowroteError, match="3 or more accounts"):
        link(["a", "b"], [1, 2])


def test_the_verb_shows_the_queue(run, crowd, tmp_path):
    path = write_jsonl(tmp_path / "dump.jsonl", joined(crowd, twin=by(0, 1), quiet=["hi"]))
    status, out, err = run("link", path, "--format", "jsonl")
    assert (status, json.loads(out)["first"], json.loads(out)["kind"]) == (0, "twin", "style")
    assert "Not assessed" in err
    assert "quiet" in err
    assert (
        run("link", path, "--account", "w005", "--top", "4", "--format", "csv")[1].count("\n") == 5
    )
    assert "twin" in run("link", path)[1]
