"""Private files, kept inputs, and inputs that must not take all of the time or memory."""

import gzip
import os
import stat
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tests.files import write, zipped
from whowrote import WhowroteError
from whowrote.corpus.destinations import check_destinations
from whowrote.data.files import create_private, replacing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses modes, /dev and limits")


def mode_after(path, before=None, **options):
    if before:
        path.touch()
        path.chmod(before)
    with replacing(path, **options) as stream:
        stream.write(b"new")
    return stat.S_IMODE(path.stat().st_mode)


def test_files_are_for_their_owner_alone(tmp_path, saved):
    umask = os.umask(0o022)
    try:
        assert mode_after(tmp_path / "new") == 0o600
        assert mode_after(tmp_path / "was open to all", 0o644) == 0o600
        assert mode_after(tmp_path / "shared with a group", 0o640) == 0o640
        assert mode_after(tmp_path / "rows", private=False) == 0o644
        create_private(tmp_path / "state")
    finally:
        os.umask(umask)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "state", saved)} == {0o600}


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_a_name_for_an_open_descriptor_is_appended_to(name, tmp_path):
    log = write(tmp_path, "log", "old ")
    with log.open("ab") as stream:
        (tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")
        with replacing(tmp_path / name.format(stream.fileno())) as output:
            output.write(b"new")
    assert log.read_bytes() == b"old new"


def test_no_name_for_an_input_is_written_to(tmp_path):
    text, outside = write(tmp_path, "in/ann/1.txt", "words"), write(tmp_path, "q.csv", "text")
    (tmp_path / "hard").hardlink_to(text)
    (tmp_path / "in/ann/2.txt").symlink_to(outside)
    for destination in (text, tmp_path / "in/new.csv", tmp_path / "hard", outside):
        with pytest.raises(WhowroteError, match="inside the input"):
            check_destinations([tmp_path / "in"], destination)
    with pytest.raises(WhowroteError, match="already in use"):
        check_destinations([f"{tmp_path}/*.csv"], outside)
    check_destinations([tmp_path / "in", outside], tmp_path / "out.csv", "/dev/null")


@pytest.mark.external
def test_results_sent_to_dev_stdout_join_a_log(saved, tmp_path):
    command = [sys.executable, "-m", "whowrote", "rank", saved, "--text", "ba bo"]
    with write(tmp_path, "log", "old\n").open("ab") as log:
        subprocess.run([*command, "--format", "jsonl", "-o", "/dev/stdout"], stdout=log, check=True)
    assert (tmp_path / "log").read_text("utf-8").startswith('old\n{"id"')


def capped(path, seconds=10, megabytes=900, model=""):
    """The rows that are read as questioned, or the error, within that CPU time and new memory.

    With a `model`, they are ranked too.
    """
    program = f"""
import resource, sys
from whowrote import WhowroteError, load
from whowrote.cli.questions import Questions
from whowrote.corpus.options import ReadOptions
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + {megabytes} * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({seconds},) * 2)
try:
    batch = Questions(sys.argv[1], None, ReadOptions(), writers=True).every_row()
    if sys.argv[2]:
        load(sys.argv[2], threads=1).rank(batch.texts)
    print(len(batch.texts), "rows,", len(batch.faults), "malformed")
except WhowroteError as error:
    print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", program, path, model], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.external
@pytest.mark.parametrize(
    ("cell", "place"), [("XFD5000", "5,000 and column XFD"), ("Z1048576", "1,048,576 and column Z")]
)
def test_a_workbook_with_a_far_stray_cell_is_refused_at_once(cell, place, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["author", "text"])
    book.active[cell] = "x"
    book.save(tmp_path / "a.xlsx")
    assert f"reaches row {place}" in capped(tmp_path / "a.xlsx", megabytes=200)


@pytest.mark.external
def test_an_open_document_sheet_with_a_far_stray_cell(tmp_path):
    rows = (
        '<table-row number-rows-repeated="999999"/><table-row>'
        '<c number-columns-repeated="99"/><c value-type="string"/></table-row>'
    )
    path = write(
        tmp_path, "a.ods", zipped({"content.xml": f'<d><table name="S">{rows}</table></d>'})
    )
    assert "reaches row 1,000,000 and column CV" in capped(path, megabytes=200)


@pytest.mark.external
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.json.gz", '[{"text": "'),
        ("a.jsonl.gz", '{"text": "'),
        ("result.json.gz", '{"messages": [{"type": "message", "date": "", "from_id": 1, "text": "'),
        ("a.csv.gz", "text\n"),
        ("a.txt.gz", "so"),
        ("messages.html.gz", '<div class="message default" id="message1">'),
        ("a.mbox.gz", "From a Mon Mar  4 09:15:00 2024\n"),
    ],
)
def test_four_gigabytes_in_one_string_are_refused_at_the_limit(name, start, tmp_path):
    bomb = gzip.compress(start.encode()) + gzip.compress(b"a" * 2**22) * 1024
    assert "the limit of" in capped(write(tmp_path, name, bomb))


@pytest.mark.external
@pytest.mark.parametrize("name", ["text", "author", "chat", "mail"])
def test_one_letter_with_800_000_marks_is_quick(name, saved, tmp_path):
    letter = "a" + "\u0301\u0323" * 400_000  # Out of order, which is the slow case.
    content = {
        "text": f"text\n{letter}\n",
        "author": f"author,text\n{letter},so\n",
        "chat": f"19/03/2024, 20:05 - Ann: {letter}\n",
        "mail": f"From: a@example.org\nMessage-ID: <1@example.org>\n\n{letter}\n",
    }[name]
    assert capped(write(tmp_path, name, content), 5, 300, saved).startswith("1 rows")


@pytest.mark.external
def test_texts_that_almost_fit_a_pattern_are_quick(tmp_path):
    poll = "POLL:\nWhen?" + "\nOPTION: (12 (34 votes)" * 100 + "\nor not"
    write(tmp_path, "chat.txt", f"19/03/2024, 20:05 - Ann: {poll}")
    write(tmp_path, "day.json", [{"type": "message", "ts": "1.2", "text": "<@" * 300_000}])
    write(tmp_path, "a.eml", "From: a@example.org\n\nso" + " \n" * 300_000 + "long")
    assert capped(tmp_path, seconds=5).startswith("3 rows")


@pytest.mark.external
def test_a_zip_that_unpacks_to_too_much_is_refused_at_once(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("a.csv", "text\nx\n")
        file.filelist[0].file_size = 10**9
    assert "over the limit of 200 times" in capped(tmp_path / "a.zip", megabytes=200)
    deep = zipped({"b.zip": zipped({"c.zip": zipped({"a.csv": "text\nx\n"})})})
    assert "2 deep at most" in capped(write(tmp_path, "b.zip", deep))


@pytest.mark.external
@pytest.mark.parametrize(
    ("first", "line", "expected"),
    [
        ('a,"open\n', "b,some words\n", "100001 rows, 1 malformed"),
        ("", 'a,"open\n', "100000 rows, 100000 malformed"),
        ("", 'x","y\n', "100000 rows, 100000 malformed"),
    ],
)
def test_stray_quotes_take_linear_time(first, line, expected, tmp_path):
    assert expected in capped(write(tmp_path, "a.csv", "author,text\n" + first + line * 100_000))
