import pytest
from hypothesis import settings

from benchmarks.common import CORPORA, load
from tests.synthetic import make_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def task():
    """Loads a public task, as in task("lithuanian", "known")."""
    if not CORPORA.is_dir():
        pytest.skip("the public corpora are not beside this checkout")
    return load


@pytest.fixture(scope="session")
def known():
    return make_corpus(range(30), messages=30, seed=1)


@pytest.fixture(scope="session")
def questioned():
    return make_corpus(range(30), messages=6, seed=2)


@pytest.fixture(scope="session")
def strangers():
    return make_corpus(range(100, 160), messages=6, seed=3)
