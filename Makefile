PYTHON ?= python3
PORT ?= 8000
MODEL ?= openai:local
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: bench demo test lint lock real-model

demo: .venv/installed
	$(BIN)/rashomon demo --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs PostgreSQL and Redis: see docs/performance.md.
bench: .venv/installed-dev
	@$(BIN)/python -m benchmarks.bench $(ARGS)

# Needs a model that is already served: see docs/diagnosing.md.
real-model: .venv/installed
	@test -n '$(BASE_URL)' || { echo 'Say where the model is served: make real-model BASE_URL=URL MODEL=openai:NAME' >&2; exit 2; }
	@$(BIN)/python benchmarks/real_model.py --model '$(MODEL)' --base-url '$(BASE_URL)' $(ARGS)

# Pins the newest versions that pyproject.toml allows.
lock:
	$(PYTHON) -m venv --clear .venv/lock
	.venv/lock/bin/python -m pip install --quiet '.[dev,lora]'
	.venv/lock/bin/python -m pip freeze --exclude rashomon | sed 's/+cpu$$//' > constraints.txt
	rm -r .venv/lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rashomon needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute the first time."
	@$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, with the test tools."
	@$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
