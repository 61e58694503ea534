PYTHON ?= python3
BIN := .venv/bin
WERROR ?= OFF
NATIVE := $(shell find cpp cmake -type f) CMakeLists.txt
PACKAGE := $(shell find python -type f -not -name '*.pyc')

.PHONY: build demo test lint format sanitize package lowest

build: .venv/.built

demo: build
	$(BIN)/whowrote demo

test: build .venv/.test
	$(BIN)/pytest

lint: build .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/python -m tools.check_includes
	$(BIN)/python -m tools.check_stubs
	$(BIN)/clang-format --dry-run --Werror $$(find cpp -name '*.[ch]pp')

format: .venv/.lint
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(BIN)/clang-format -i $$(find cpp -name '*.[ch]pp')

# The tests that reach the C++, fuzzers included, under ASan and UBSan. -S keeps the editable
# install out of the way.
sanitize: build .venv/.test
	PATH="$(CURDIR)/$(BIN):$$PATH" pip install --quiet --no-build-isolation --no-deps --upgrade . \
		--target build/sanitized -Cbuild-dir=build/sanitize -Ccmake.define.WHOWROTE_SANITIZE=ON
	LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 WHOWROTE_SHARED=none \
		PYTHONPATH=build/sanitized:$$(echo .venv/lib/python*/site-packages) \
		$(BIN)/python -S -m pytest --capture=sys -q -m "not external" tests

# From the sdist to a wheel, to a clean environment outside the checkout, which must do the common
# jobs with no extras.
package: dist/.built
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && $(PYTHON) -m venv "$$home" && \
		"$$home/bin/pip" install --quiet dist/*.whl && cd "$$home" && \
		PYTHONPATH="$(CURDIR)" bin/python -m tests.default_install

# The tests, on that wheel and the lowest version of each library that pyproject.toml allows.
lowest: dist/.built
	$(PYTHON) -m venv --without-pip build/lowest
	$(BIN)/python -m tools.lowest_versions >build/lowest/versions.txt
	$(BIN)/pip --python build/lowest install --quiet --group test -r build/lowest/versions.txt
	$(BIN)/pip --python build/lowest install --quiet --force-reinstall --no-deps dist/*.whl
	WHOWROTE_SHARED=none build/lowest/bin/python -m pytest -q -p no:cacheprovider -m "not external"

dist/.built: .venv/.build $(NATIVE) $(PACKAGE)
	rm -rf dist
	$(BIN)/python -m build --outdir dist . >/dev/null
	touch $@

.venv/.created:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'
	touch $@

.venv/.build .venv/.test .venv/.lint .venv/.spark .venv/.training .venv/.benchmark: .venv/.%: pyproject.toml .venv/.created
	$(BIN)/pip install --quiet --group $*
	touch $@

.venv/.built: .venv/.build $(NATIVE)
	PATH="$(CURDIR)/$(BIN):$$PATH" pip install --quiet --no-build-isolation --editable . \
		-Cbuild-dir=build/editable -Ccmake.define.WHOWROTE_WERROR=$(WERROR)
	touch $@
