"""The parsers against Python's own, and against damaged files."""

import csv
import io
import json
import random
import re
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files import damaged, pdf, samples, write
from whowrote import WhowroteError, read
from whowrote._core.reading import Quoting, Stop, TableLayout, count_lines, split_rows
from whowrote.corpus import sources
from whowrote.corpus.containers import html
from whowrote.corpus.containers import json as streamed
from whowrote.corpus.containers.text import with_line_feeds

ROUNDS = 40
CELLS = st.text('ab ,;\t"\né😀', max_size=8).map(lambda cell: f"x{cell}")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=20),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4)
    ),
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzed")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;\t"), st.integers(1, 40))
def test_a_table_reads_back_however_its_bytes_arrive(folder, table, separator, size):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "text"), *table])
    with mock.patch.object(sources, "READ_SIZE", size):
        corpus = read(write(folder, "a.csv", text.getvalue()), quoting="standard", keep_quotes=True)
    assert list(zip(corpus.ids, corpus.texts, strict=True)) == table


@given(st.text('a,"\n', max_size=30))
def test_the_splitter_takes_the_rows_that_csv_does(text):
    layout = TableLayout(",", False, Quoting.DOUBTED, b"", 31, range(31))
    data, expected = f"{text}\n".encode(), []
    reader = csv.reader(io.StringIO(f"{text}\n"), strict=True)
    try:
        expected.extend(row for row in reader if "".join(row).strip())
        is_sound = True
    except csv.Error:
        is_sound = False
    rows = split_rows(data, 0, 1, layout, False)
    assert (rows.stop is Stop.END) == is_sound
    assert [fields for _, fields in rows.misfits] == [len(row) for row in expected if len(row) < 31]


@given(st.lists(st.text("a\r\n", max_size=300).map(str.encode)))
def test_line_ends_however_the_bytes_arrive(pieces):
    expected = re.sub(rb"\r\n?", b"\n", b"".join(pieces))
    assert b"".join(with_line_feeds(pieces)) == expected
    assert count_lines(expected) == expected.count(b"\n")


@given(st.lists(VALUES), st.integers(1, 30), st.sampled_from([None, 1]))
def test_json_reads_back_however_its_bytes_arrive(folder, items, size, indent):
    text = json.dumps({"before": items, "items": items}, indent=indent, ensure_ascii=bool(indent))
    with mock.patch.object(sources, "READ_SIZE", size):
        source = sources.Source(str(write(folder, "a.json", text)))
        assert list(streamed.items(source, "items")) == items


@given(
    st.lists(
        st.sampled_from(
            ["<p>", "</p>", "<br>", "<b>", "</b>", "<div>", "</div>", "\n", "1", "2 ", "<3"]
        )
    )
)
def test_html_loses_no_text(parts):
    typed = "".join(part for part in parts if not part.endswith(">"))
    assert "".join(html.as_text("".join(parts)).split()) == "".join(typed.split())


@pytest.mark.parametrize("sample", [source for source, _ in samples()], ids=lambda path: path.name)
def test_a_damaged_export_is_read_or_refused_with_a_message(sample, tmp_path):
    draw = random.Random(sample.name)
    files = [sample] if sample.is_file() else sorted(p for p in sample.rglob("*") if p.is_file())
    copies = {
        write(tmp_path, file.relative_to(sample.parent), data := file.read_bytes()): data
        for file in files
    }
    for _ in range(ROUNDS):
        copy = draw.choice(list(copies))
        copy.write_bytes(damaged(copies[copy], draw))
        with suppress(WhowroteError):
            assert all(isinstance(text, str) for text in read(tmp_path / sample.name).texts)
        copy.write_bytes(copies[copy])


def test_a_damaged_pdf_is_read_or_refused_with_a_message(tmp_path):
    draw, data = random.Random(0), pdf(["Some words"], ["More"])
    for _ in range(ROUNDS):
        with suppress(WhowroteError):
            assert len(read(write(tmp_path, "a.pdf", damaged(data, draw)))) == 1
