import pytest
from hypothesis import settings

from benchmarks.common import CORPORA, load
from tests.synthetic import make_corpus
from whowrote import Attributor
from whowrote.cli import main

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


@pytest.fixture(scope="session")
def model(known):
    return Attributor().fit(known.texts, known.authors)


@pytest.fixture(scope="session", params=["ngram", "one-class", "pairwise"])
def any_model(request, known):
    settings = {"features": "demir+language"} if request.param == "pairwise" else {}
    return Attributor(request.param, **settings).fit(known.texts, known.authors)


@pytest.fixture(scope="session")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "known.whowrote"
    model.save(path)
    return path


@pytest.fixture
def run(capsys):
    """Runs the command line in this process, for its status, stdout and stderr."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
