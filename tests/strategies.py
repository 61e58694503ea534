"""Generated text that is awkward in the ways real text is."""

import tomllib

from hypothesis import strategies as st

from tools import snapshot_unicode

FRAGMENTS = [
    *[
        "the",
        "The",
        "AND",
        "i",
        "I",
        "we",
        "a",
        "aš",
        "as",
        "ash",
        "Šalia",
        "nebuvo",
        "gyd.",
        "t.t.",
        "e.g.",
        "lol",
        "LOL",
        "don't",
        "don’t",
        "of",
        "course",
    ],
    *[
        "Καλημέρα",
        "ΟΔΟΣ",
        "привет",
        "İstanbul",
        "straße",
        "हिन्दी",
        "你好",
        "ภาษาไทย",
        "ǅ",
        "é",
        "́",
        "3.14",
        "٣",
        "²",
    ],
    *[
        "👨\u200d👩\u200d👧",
        "👍🏽",
        "🇱🇹🇱🇻",
        "❤️",
        "\u200d",
        ":)",
        ":(",
        ".",
        "...",
        "!",
        "?",
        "。",
        "…",
        ",",
        "'",
        "’",
        '"',
        ">",
        "[quote",
        "-",
        "@",
        "_",
    ],
    *["me@mail.example", "http://x.example", "www.", "555 123-4567", "hello", "good morning"],
    *[" ", " ", " ", " ", "  ", "\t", "\n", "\n\n", "\r\n", "\r", "\xa0", "\0", "\ud83d"],
]


def unsettled():
    """What the references, which use the installed Unicode version, may read differently."""
    fixed, found = tomllib.loads(snapshot_unicode.SNAPSHOT.read_text("utf-8")), set()

    def codes(ranges):
        ends = ([int(end, 16) for end in item.split("-")] for item in ranges)
        return {code for first, last in ends for code in range(first, last + 1)}

    for name, pattern in snapshot_unicode.TRAITS.items():
        ours, theirs = set(fixed["traits"][name].split()), set(snapshot_unicode.ranges(pattern))
        found |= codes(ours - theirs) ^ codes(theirs - ours)
    folds = set(snapshot_unicode.changes(snapshot_unicode.fold_case))
    differing = folds ^ set(fixed["mappings"]["fold_case"].split())
    return "".join(map(chr, found | {int(item.split(">")[0], 16) for item in differing}))


texts = st.lists(
    st.sampled_from(FRAGMENTS) | st.characters(exclude_characters=unsettled()), max_size=40
).map("".join)
