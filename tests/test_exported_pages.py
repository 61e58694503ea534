"""The exports that come as web pages. All are model-written, after each exporter's template."""

import random
from contextlib import suppress

import pytest

from tests.files import damaged, rows, write, zipped
from whowrote import WhowroteError, read


def telegram(number, body, name=None, colour=1):
    picture = f'<div class="userpic_wrap"><div class="userpic userpic{colour}"></div></div>'
    return (
        f'<div class="message default clearfix{" joined" * (not name)}" id="message{number}">\n'
        f'{picture * bool(name)}<div class="body">\n'
        '<div class="pull_right date details" title="19.03.2024 20:05:09 UTC+02:00">20:05</div>'
        + f'<div class="from_name">\n{name}\n </div>' * bool(name)
        + f"{body}</div></div>"
    )


def said(text):
    return f'<div class="text">\n{text}\n       </div>'


TELEGRAM = "".join(
    [
        '<!DOCTYPE html><html><body><div class="page_header"><div class="text bold">\nSodas\n',
        '</div></div><div class="history">',
        '<div class="message service" id="message-1"><div class="body details">May</div></div>',
        '<div class="message service" id="message1"><div class="body details">Ann left</div></div>',
        telegram(2, said("Ačiū &amp; <strong>iki</strong><br>ryt"), "Ann"),
        telegram(3, '<div class="reply_to details">In reply to this</div>' + said("and so")),
        telegram(
            4, f'<div class="forwarded body"><div class="from_name">X</div>{said("no")}</div>'
        ),
        telegram(5, said("<blockquote>hers</blockquote>mine"), "Sam", 2),
        telegram(6, said("the other"), "Sam", 5),
        telegram(7, said("a film"), 'Sam <span class="details">via @gif</span>', 5),
        telegram(8, '<div class="media_wrap clearfix">Photo</div>', "Ann"),
        telegram(9, said("gone"), "Deleted Account"),
        "</div></body></html>",
    ]
)


def discord(name, *bodies, tag=""):
    header = (
        "<div class=chatlog__reply><div class=chatlog__reply-author title=x>X</div>not hers</div>"
        f"<div class=chatlog__header><span class=chatlog__author title={name} "
        f"data-user-id={len(name)}>Nick</span>{tag}</div>"
    )
    messages = (
        "<div class=chatlog__message-container data-message-id=175928847299117063>"
        f"<div class=chatlog__message>{header * (place == 0)}{body}</div></div>"
        for place, body in enumerate(bodies)
    )
    return f"<div class=chatlog__message-group>{''.join(messages)}</div>"


def content(text):
    return (
        '<div class="chatlog__content chatlog__markdown">'
        f"<span class=chatlog__markdown-preserve>{text}</span>"
        "<span class=chatlog__edited-timestamp>(edited)</span></div>"
    )


DISCORD = "".join(
    [
        "<!DOCTYPE html><html lang=en><style>.chatlog__message{}</style><div class=chatlog>",
        discord("ann", "<span class=chatlog__system-notification-content>joined.</span>"),
        discord(
            "ann",
            content('<strong>so</strong> dry\nok <img alt=pot_1 src=x> <img alt="🙂" src=y>'),
            content("<div class=chatlog__markdown-quote><div>theirs</div></div>mine"),
            "<div class=chatlog__forwarded><div class=chatlog__forwarded-content>no</div></div>",
        ),
        discord("helper", content("beep"), tag="<span class=chatlog__author-tag>BOT</span>"),
        "</div>",
    ]
)


def meta(name, text, more=""):
    return (
        f'<div class="pam _a6-g uiBoxWhite"><h2 class="_a6-h">{name}</h2>'
        f'<div class="_a6-p"><div><div></div><div>{text}</div><div>{more}</div>'
        "<div><ul><li>❤Bo</li></ul></div></div></div>"
        '<div class="_a6-o">Mar 19, 2024 8:05:09 pm</div></div>'
    )


META = "".join(
    [
        '<html><body><main><div class="_a6-g"><h2>Participants: Jo Ott and Bo</h2></div>',
        meta("Jo Ott", "schön &amp; gut<br />ja"),
        meta("Jo Ott", "Jo sent an attachment.", '<a href="x">a caption of theirs</a>'),
        meta("Bo", ""),
        meta("Bo", "Liked a message"),
        "</main></body></html>",
    ]
)


def test_telegram(tmp_path, caplog):
    corpus = read(write(tmp_path, "messages.html", TELEGRAM))
    assert rows(corpus) == [
        ("Ann", "Ačiū & iki\nryt"),
        ("Ann", "and so"),
        ("Sam (colour 2)", "mine"),
        ("Sam (colour 5)", "the other"),
    ]
    assert (corpus.dates[0], corpus.topics[0]) == ("2024-03-19T20:05:09+02:00", "Sodas")
    for note in ("1 notice", "1 forward", "1 message(s) by bots", "1 message(s) with no text"):
        assert note in caplog.text


def test_a_telegram_export_in_both_forms_is_read_once(tmp_path):
    write(tmp_path, "messages.html", TELEGRAM)
    message = {"type": "message", "date": "2024-01-01", "from": "Ann", "from_id": 1, "text": "hi"}
    write(tmp_path, "result.json", {"messages": [message]})
    assert read(tmp_path).texts == ["hi"]


def test_discord(tmp_path):
    corpus = read(write(tmp_path, "Guild - kiln [1].html", DISCORD))
    assert rows(corpus) == [("ann", "**so** dry\nok :pot_1: 🙂"), ("ann", "mine")]
    assert corpus.dates[0] == "2016-04-30T11:18:25.796000+00:00"  # The example in Discord's docs.


def test_meta(tmp_path):
    members = {
        "your_instagram_activity/messages/inbox/jo_1/message_1.html": META,
        "your_instagram_activity/likes/liked_posts.html": META,
        "start_here.html": "<html>",
    }
    corpus = read(write(tmp_path, "instagram.zip", zipped(members)))
    assert rows(corpus) == [("Jo Ott", "schön & gut\nja")]
    assert (corpus.dates, corpus.topics) == (["2024-03-19T20:05:09"], ["jo_1"])


@pytest.mark.parametrize("page", [TELEGRAM, DISCORD, META], ids=["Telegram", "Discord", "Meta"])
def test_a_damaged_page_is_read_or_refused_with_a_message(page, tmp_path):
    draw = random.Random(0)
    for _ in range(60):
        path = write(tmp_path, "message_1.html", damaged(page.encode(), draw))
        with suppress(WhowroteError):
            assert all(read(path).texts)
