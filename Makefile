PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint lock

setup: .venv/.installed

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.installed: requirements.lock pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --no-deps -r requirements.lock -e .
	touch $@

demo: setup
	$(BIN)/index-kb demo/kb.xml --crosswikis demo/dictionary.txt --index indexes/demo
	$(BIN)/link-tac demo/queries.xml --docs demo/docs.sgml --index indexes/demo --explain -o indexes/demo.tab
	$(BIN)/score-tac demo/gold.tab indexes/demo.tab

test: setup
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --group dev --excludes excludes.txt --universal \
		--python-version 3.11 --no-header --no-annotate -o requirements.lock
