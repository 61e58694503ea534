"""Every result in Python: as a frame, as one line, and in a notebook."""

import csv
import html
import io

import pytest

import whowrote
from benchmarks.common import write_jsonl
from whowrote import Attributor, Corpus

NAME = "<img src=x>$a$\x1b"
RESULTS = {
    "corpus": lambda model, asked: asked,
    "ranking": lambda model, asked: model.rank(asked.texts),
    "pooled ranking": lambda model, asked: model.rank(asked.texts, asked.authors),
    "verification": lambda model, asked: model.verify(asked.texts[::30], NAME),
    "not assessed": lambda model, asked: model.verify("", NAME),
    "verifications": lambda model, asked: model.verify(asked.texts, NAME, each=True),
    "explanation": lambda model, asked: model.explain(asked.texts[::30], NAME),
    "alerts": lambda model, asked: alerts(model, asked),
    "alert": lambda model, asked: alerts(model, asked)[0],
    "links": lambda model, asked: whowrote.link(asked.texts, asked.authors, account=NAME),
}
FIGURES = {
    "validation": lambda model, asked: model.validation(100, False),
    "features": lambda model, asked: whowrote.count_features(asked.texts, "general", "en"),
    "evaluation": lambda model, asked: whowrote.evaluate(Attributor(calibrate=False), asked),
}


def alerts(model, asked):
    with model.watch([NAME], 0.1) as watch:
        return watch.update(asked.texts[::30], ["new"] * 6)


def renamed(corpus):
    return Corpus(corpus.texts, [NAME if name == "w000" else name for name in corpus.authors])


@pytest.fixture(scope="module")
def marked(known):
    return Attributor().fit(known.texts, renamed(known).authors)


@pytest.mark.parametrize("kind", RESULTS | FIGURES)
def test_every_result_has_a_frame_a_short_repr_and_an_escaped_table(kind, marked, questioned):
    result = (RESULTS | FIGURES)[kind](marked, renamed(questioned))
    frame, line, page = result.to_frame(), repr(result), result._repr_html_()
    assert len(frame) > 0
    assert (len(line) < 150, line.isprintable()) == (True, True)
    assert ("<table>" in page, len(page) < 20_000) == (True, True)
    assert not any(part in page for part in ("<img", "\x1b", "$a$"))
    assert ("<img src=x>" in html.unescape(page)) == (kind in RESULTS)


def test_a_frame_has_the_command_lines_columns(run, saved, model, questioned, tmp_path):
    out = run("rank", saved, write_jsonl(tmp_path / "q.jsonl", questioned), "--format", "csv")[1]
    rows, frame = list(csv.DictReader(io.StringIO(out))), model.rank(questioned.texts).to_frame()
    assert list(frame) == [name for name in rows[0] if name != "error"]
    assert frame.author_2.tolist() == [row["author_2"] for row in rows]
    assert frame.score_2.tolist() == pytest.approx([float(r["score_2"]) for r in rows], abs=1e-4)


def test_empty_results_show_too(model):
    with model.watch() as watch:
        for result in (model.rank([]), model.verify([], "w001", each=True), watch.update([], [])):
            assert (len(result.to_frame()), "<table>" in result._repr_html_()) == (0, True)
