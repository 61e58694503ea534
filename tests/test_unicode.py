import hashlib
import tomllib

import numpy as np

from tools.snapshot_unicode import SNAPSHOT
from whowrote._core.text import Texts
from whowrote.features.ngrams import Occurrences


def test_the_unicode_data_that_saved_models_depend_on():
    data = tomllib.loads(SNAPSHOT.read_text("utf-8"))
    items = " ".join([*data["traits"].values(), data["mappings"]["fold_case"]]).split()
    assert hashlib.sha256(" ".join(items).encode()).hexdigest()[:16] == "1756c18dc30fdc58"


def test_the_build_takes_nothing_from_the_installed_unicode_version():
    def words(text):
        found = Occurrences.of(Texts([text]), np.zeros(0, np.uint32), False)
        return set(found.labels)

    # A letter since Unicode 16, and a pictograph only until then.
    assert len(Texts(["a\U00010d50b"]).tokens()[0]) == 1
    assert len(Texts(["\u2605\u200d\u2605"]).tokens()[0]) == 2
    # Unicode 16 gave this capital a small letter, and format 1 folds case as Unicode 14 does.
    assert "⟨ \u1c89" in words("\u1c89")
