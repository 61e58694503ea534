import html
import re
import shutil
import subprocess

import pytest

from benchmarks.common import write_jsonl
from whowrote import Corpus

HOSTILE = '</td><script>document.title="pwned"</script><img src=x onerror=document.title="pwned">'


@pytest.fixture
def reports(run, known, questioned, tmp_path):
    """Each kind of report, with markup in a name and in the texts."""
    rename = {"w000": HOSTILE}
    authors = [rename.get(author, author) for author in known.authors]
    texts = [
        f"{text} <b>{HOSTILE}"[: len(text) + 3 + 99 * (row == 0)]
        for row, text in enumerate(known.texts)
    ]
    own = [*questioned.texts[::30], f"{questioned.texts[0][::-1]} {HOSTILE}"]
    known_file = write_jsonl(tmp_path / "known.jsonl", Corpus(texts, authors))
    asked = write_jsonl(tmp_path / "asked.jsonl", Corpus(own, [HOSTILE] * 7))
    dump = write_jsonl(
        tmp_path / "dump.jsonl",
        Corpus(
            texts, [a if row < 450 or a != HOSTILE else "twin" for row, a in enumerate(authors)]
        ),
    )
    commands = {
        "rank": (known_file, asked, "--group-by", "author", "--false-alarm", 0.1),
        "verify": (known_file, asked, "--author", HOSTILE),
        "link": (dump, "--top", 1),
    }
    for verb, arguments in commands.items():
        assert run(verb, *arguments, "--report", tmp_path / f"{verb}.html")[0] == 0
    return {verb: tmp_path / f"{verb}.html" for verb in commands}


def test_reports_say_what_they_must_and_need_no_network(reports, tmp_path):
    pages = {verb: path.read_text() for verb, path in reports.items()}
    for part in (
        "Match: the style fits",
        "30 candidates",
        "The two propositions",
        "A stranger is given a match",
    ):
        assert part in pages["rank"]
    assert "support for this author" in pages["verify"]
    assert "twin" in pages["link"]
    for page in pages.values():
        assert "SHA-256" in page
        assert HOSTILE in html.unescape(page)
        assert not re.search(r"<(script|img|link|iframe|b)\b|url\(", page)
        assert str(tmp_path) not in page


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser_comments_and_names_stay_text(reports, tmp_path):
    for path in reports.values():
        options = [
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            f"--user-data-dir={tmp_path}/profile",
        ]
        page = subprocess.check_output(
            ["chromium", *options, "--dump-dom", path.as_uri()], text=True, timeout=120
        )
        assert "<h2>Provenance</h2>" in page
        assert "&lt;script&gt;" in page
        assert not re.search("<script|<img|<title>pwned", page)
