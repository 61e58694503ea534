import html
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote._core.text import Texts
from whowrote.data.preparation import prepare, without_quotes

LINK = "http://example.org"
QUOTED = {
    "> theirs\n&gt; too\n\nMine.": "Mine.",
    "Mine.\n  >> theirs\nMore.": "Mine.\nMore.",
    "&gt; theirs<br>Mine.": "Mine.",
    "<blockquote>a<blockquote>b</blockquote>c</blockquote>Mine.": "Mine.",
    'Mine.<div class="gmail_quote"><div>a</div>b</div>': "Mine.",
    "Mine.<blockquote>cut off": "Mine.",
    "So[QUOTE=x;12]one [quote]two[/quote][/quote]there": "So\nthere",
    "Mine.\n\nOn 4 Mar 2024, B wrote:\n> Coming?": "Mine.",
    "Le 4 mars 2024 à 10:02, B <b@x.fr> a\nécrit :\n\n> Tu viens ?\n\nMine.": "Mine.",
    "2024年3月4日 B <b@x.jp>:\n> theirs\nMine.": "Mine.",
    "Mine.\n\nAm 04.03.2024 schrieb B:\n\nKommst du?": "Mine.",
    "Mine.\n\n-----Original Message-----\nFrom: B\nSent: Monday\n\nComing?": "Mine.",
    "Mine.\n________\nVon: B\nGesendet: Montag\n\nKommst du?": "Mine.",
    "Mine.\n\nDe: B\nEnviado: lunes\nPara: A\n\n¿Vienes?": "Mine.",
}
OWN = [
    ">:( 2 > 1",
    ">!a spoiler!< of mine",
    ">_< a <b and c> d",
    "own [quote]open, [sic] AT&T; R&D",
    "Specs\n-----\nCPU: fast\nRAM: lots\nDisk: full",
    "In 2024 I tried these:\nbeans\npeas",
    "and/or 3.14/2 at 5@3, e.g./i.e. so...no/yes",
    "👩\u200d🌾 ❤\ufe0f می\u200cروم",
    "  spaces  stay ",
]


def prepared(text, **options):
    return prepare(Texts([text]), **options).texts.as_read()[0]


@pytest.mark.parametrize(("text", "own"), QUOTED.items())
def test_quoted_replies_go(text, own):
    assert prepared(text) == own
    assert without_quotes([text]) == [own]
    assert len(prepared(text, keep_quotes=True)) > len(own)


@pytest.mark.parametrize("text", OWN)
def test_own_prose_stays(text):
    assert prepared(text) == text
    assert without_quotes([text])[0] is text


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("<p>One &amp; two</p>\n<p>three<br />\nfour</p>", "One & two\n\nthree\nfour"),
        ("it&amp;#39;s caf&eacute;&#x21;&nbsp;ok", "it's café! ok"),
        ('<style>a {}</style><!-- x --><a href="y">see</a>', "see"),
        ("[B]so[/B] [color=red]red[/color][img]x.png[/img]", "so red"),
        ("gar\xadden\u200b pa\u200dth\ufeff", "garden path"),
        ("(https://a.b/c?d=1&e=2), www.x.lt. youtu.be/Ab!", f"({LINK}), {LINK}. {LINK}!"),
        ("[this](http://a.b/c)", f"[this]({LINK})"),
        ("看https://a.b/c很好", f"看{LINK}很好"),
        ("@ann_1: ask @bo@a.social, <@!12> or /u/some-one.", "@user: ask @user, @user or @user."),
        ("to a.b+c@mail.test.", "to user@example.org."),
    ],
)
def test_markup_goes_and_addresses_are_reduced(text, own):
    assert prepared(text) == own
    assert without_quotes([text]) == [text]


@given(st.text("ab &'\"\n.é", min_size=1).map(str.strip))
def test_a_page_gives_the_text_that_was_typed(text):
    assert prepared("<p>" + html.escape(text).replace("\n", "<br />") + "</p>") == text


PIECES = "< > </ [ [/ ] quote blockquote br p & ; # amp @ :// . / www u : -- <!-- --> = a 1 From"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\u200b"]), max_size=40).map("".join))
def test_any_syntax_leaves_little_more_than_it_was_given(text):
    assert len(without_quotes([text])[0]) <= len(text)
    assert len(prepared(text)) <= 5 * len(text)


@pytest.mark.parametrize(
    "unit",
    ["<a ", "[quote]", "<!--", "&amp;", "&a", "a.", "a@", "/u", "> a\n", "a:\n", "\u0323\u0301"],
)
def test_many_repeats_take_no_quadratic_time(unit):
    assert len(prepared("é中" + unit * 300_000).split("中")) == 2


@pytest.mark.parametrize(
    "variant",
    [
        "DON’T GRÜSSE, ČIA!",
        "dont gruesse cia",
        "dоn?t grüße (čiа)",
        unicodedata.normalize("NFD", "d0n't 𝐠rüße ｃia"),
        f"@user don't grüße {LINK} 12 ... čia",
    ],
)
def test_folding_sees_through_settings_and_disguises(variant):
    plain, changed, other = Texts(["don't grüße čia", variant, "does grüne čia"]).folded_words()
    assert changed == plain != other
