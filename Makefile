PYTHON ?= python3
BIN := .venv/bin
WERROR ?= OFF
NATIVE := $(shell find cpp cmake -type f) CMakeLists.txt

.PHONY: build demo test lint format

build: .venv/.built

demo: build
	$(BIN)/whowrote demo

test: build .venv/.test
	$(BIN)/pytest

lint: build .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $$(find cpp tests -name '*.[ch]pp')

format: .venv/.lint
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	$(BIN)/clang-format -i $$(find cpp tests -name '*.[ch]pp')

.venv/.created:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'
	touch $@

.venv/.build .venv/.test .venv/.lint .venv/.benchmark: .venv/.%: pyproject.toml .venv/.created
	$(BIN)/pip install --quiet --group $*
	touch $@

.venv/.built: .venv/.build $(NATIVE)
	PATH="$(CURDIR)/$(BIN):$$PATH" pip install --quiet --no-build-isolation --editable . \
		-Cbuild-dir=build/editable -Ccmake.define.WHOWROTE_WERROR=$(WERROR)
	touch $@
