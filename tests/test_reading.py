import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from whowrote import WhowroteError, read

AUTHORS = ["007", "7", "NA", "null"]
TEXTS = ['Ačiū, "labai"; tikrai', "two\nlines", "=1+1", "  spaced\tout"]
RECORDS = [{"author": a, "text": t} for a, t in zip(AUTHORS, TEXTS, strict=True)]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def table(header=("author", "text"), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(
        [header, *zip(AUTHORS, TEXTS, strict=True)]
    )
    return text.getvalue()


def write(folder, name, content):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


VARIANTS = {
    "plain.csv": table(),
    "semicolons.csv": table(delimiter=";"),
    "tabs.tsv": table(delimiter="\t"),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "windows.csv": "\ufeff" + table().replace("\n", "\r\n"),
    "titled.csv": "Comment\nexported, by someone\n\n" + table(delimiter=";"),
    "blank rows.csv": table(lineterminator="\n,\n\n"),
    "names.CSV": table((" User Name ", "BODY")),
    "unfinished.csv": table().rstrip("\n"),
    "no suffix": table(),
    "packed.csv.gz": gzip.compress(table().encode()),
    "plain.jsonl": JSON_LINES,
    "gaps.jsonl": "\ufeff" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "lines.json": JSON_LINES,
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"channel": "x", "messages": RECORDS}),
    "array.json.gz": gzip.compress(json.dumps(RECORDS).encode()),
    "dump.zst": pa.compress(JSON_LINES.encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_ordinary_variants_read_alike(name, tmp_path):
    corpus = read(write(tmp_path, name, VARIANTS[name]))
    assert (corpus.texts, corpus.authors, corpus.ids) == (TEXTS, AUTHORS, [1, 2, 3, 4])


def test_nested_fields_by_dotted_path(tmp_path):
    nested = [{"by": {"nick": r["author"]}, "text": r["text"]} for r in RECORDS]
    pq.write_table(pa.Table.from_pylist(nested), tmp_path / "a.parquet")
    for path in (tmp_path / "a.parquet", write(tmp_path, "a.json", json.dumps(nested))):
        corpus = read(path, author_column="by.nick")
        assert (corpus.texts, corpus.authors) == (TEXTS, AUTHORS)


def test_a_workbook_with_a_title_and_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Export"], [], ["User", "Comment"], [7, "labas"], [], ["007", 12]):
        book.active.append(row)
    book.create_sheet("Notes").append(["nothing", "here"])
    book.save(tmp_path / "a.xlsx")
    corpus = read(tmp_path / "a.xlsx")
    assert (corpus.texts, corpus.authors) == (["labas", "12"], ["7", "007"])


def test_folders_and_pan_problems(tmp_path):
    for name in ("ann/1.txt", "ann/.hidden.txt", "bob/2.txt", "unknown/u.txt"):
        write(tmp_path, name, f"by {name}\r\n")
    assert read(tmp_path).authors == ["ann", "bob", "unknown"]
    assert read(tmp_path / "ann/1.txt").texts == ["by ann/1.txt"]
    candidates = [{"author-name": "ann"}, {"author-name": "bob"}]
    write(
        tmp_path,
        "problem-info.json",
        json.dumps({"unknown-folder": "unknown", "candidate-authors": candidates}),
    )
    write(
        tmp_path,
        "ground-truth.json",
        json.dumps({"ground_truth": [{"unknown-text": "u.txt", "true-author": "bob"}]}),
    )
    assert read(tmp_path).authors == ["ann", "bob"]
    asked = read(tmp_path, questioned=True)
    assert (asked.texts, asked.authors) == (["by unknown/u.txt"], ["bob"])


def test_another_encoding_is_named_and_then_read(tmp_path):
    for encoding in ("cp1257", "utf-16", "utf-16-le"):
        path = write(tmp_path, "a.csv", table().encode(encoding))
        with pytest.raises(WhowroteError, match=r"a\.csv: .*--encoding"):
            read(path)
        assert read(path, encoding=encoding).texts == TEXTS


def test_unquoted_tsv_keeps_its_quotes(tmp_path):
    path = write(
        tmp_path, "a.tsv", 'author\ttext\na\t"Hi" she said\nb\t"open\nc\t5" nail\nd\t"e\nf\t6"\n'
    )
    assert read(path).texts == ['"Hi" she said', '"open', '5" nail', '"e', '6"']


def test_tabs_in_a_quoted_csv_text_are_not_rows(tmp_path):
    assert read(write(tmp_path, "a.csv", 'author,text\na,"x\t1\ny\t2"\n')).texts == ["x\t1\ny\t2"]


def test_half_an_emoji_and_nul_survive(tmp_path):
    assert read(write(tmp_path, "a.jsonl", r'{"text": "a\ud83d\u0000"}')).texts == ["a\ud83d\0"]


def test_placeholders_and_quotes_are_left_out_and_counted(tmp_path, caplog):
    rows = [
        ("[deleted]", "gone"),
        ("a", "> theirs\n&gt; too\n\nmine\n>:( 2 > 1"),
        ("b", "[QUOTE=x]one [quote]two[/quote][/quote] own [quote]open"),
        ("c", "[removed]"),
    ]
    path = write(tmp_path, "a.json", json.dumps([{"author": a, "text": t} for a, t in rows]))
    assert read(path).texts == ["mine\n>:( 2 > 1", "own [quote]open"]
    assert "quoted replies in 2 text(s)" in caplog.text
    assert "2 row(s) with a placeholder" in caplog.text
    assert read(path, keep_quotes=True, keep_placeholders=True).texts == [t for _, t in rows]


def test_dates_are_read_unless_their_order_is_ambiguous(tmp_path):
    def dates(*values, **options):
        return read(
            write(tmp_path, "a.csv", "text,date\n" + "".join(f"x,{v}\n" for v in values)), **options
        ).dates

    assert dates("2024-01-31", "") == ["2024-01-31", None]
    assert dates("31.01.2024", "01.02.2024 10:30") == ["2024-01-31T00:00:00", "2024-02-01T10:30:00"]
    with pytest.raises(
        WhowroteError, match="line 2: '01/02/2024' could be day first or month first"
    ):
        dates("01/02/2024", "02/01/2024")
    assert dates("01/02/2024", date_format="%m/%d/%Y") == ["2024-01-02T00:00:00"]
    assert dates("soon", date_column="none") is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no rows"),
        (
            "a.csv",
            "id,nick,words\n1,a,b\n",
            "no text column among id, nick, words; name it with --text-column",
        ),
        ("a.csv", "author,text,body\na,b,c\n", "text and body could each be the text column"),
        ("a.csv", 'author,text\na,"x\ny"\nb,one, two\n', "line 4: 3 fields where the header has 2"),
        ("a.csv", 'author,text\na,"open\nb,fine\n', "line 2: badly quoted"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"other": "b"}\n', "line 2: the text field is missing"),
        ("a.jsonl", '{"text": ["a"]}\n', "line 1: the text is a list"),
        ("a.csv.gz", gzip.compress(table().encode())[:-12], "cannot read"),
        ("a.jsonl.zst", VARIANTS["dump.zst"][:-9], "cannot read"),
        ("a.parquet", "nonsense", "cannot read as Parquet"),
        ("a.xlsx", "nonsense", "cannot read as a workbook"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_place(name, content, message, tmp_path):
    with pytest.raises(WhowroteError, match=f"{name}: .*{message}"):
        read(write(tmp_path, name, content))
