PYTHON ?= python3
BIN := .venv/bin
MESSAGES := backstory/locale/zh_Hans/LC_MESSAGES/django
CHROMIUM := $(shell for name in chromium-headless-shell chromium chromium-browser google-chrome; do command -v $$name && break; done)
REQUIREMENTS := pyproject.toml client/pyproject.toml constraints.txt
TYPESCRIPT := client/typescript
NODE_MODULES := $(TYPESCRIPT)/node_modules/.package-lock.json
UV ?= uv
PYTHONS := 3.11.0 3.11.2 3.12.0 3.13.0 3.14.0
SYSTEMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin

.PHONY: run test suite lint format generated translations check-pins

# With EXTRAS=torch it also installs PyTorch, for a GPU or another local model.
run: .venv/installed$(EXTRAS:%=-%)
	@$(BIN)/backstory serve --demo $(ARGS)

test: lint suite

# Many tests start the real program, which is quicker once compiled. A third process fills the others' waits.
suite: .venv/installed-dev .venv/integrations/installed .venv/light/installed $(NODE_MODULES)
	$(BIN)/pip --python .venv/light install --quiet --no-deps --force-reinstall .
	$(if $(CHROMIUM),,$(BIN)/playwright install --with-deps chromium)
	$(BIN)/python -m compileall -q backstory consolidation memory recall
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder -m 'not long' $(ARGS)

lint: .venv/installed-dev $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	BACKSTORY_SECRET_KEY=lint $(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix $(TYPESCRIPT) run --silent lint

format: .venv/installed-dev $(NODE_MODULES)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	cd $(TYPESCRIPT) && npx biome check --write

# The files that are made from the code. A test fails when one is out of date.
generated: .venv/installed-dev $(NODE_MODULES)
	BACKSTORY_SECRET_KEY=lint $(BIN)/backstory spectacular --format openapi-json \
		| node $(TYPESCRIPT)/scripts/generate.js > $(TYPESCRIPT)/src/openapi.ts
	BACKSTORY_SECRET_KEY=lint $(BIN)/python docs/reference/generate.py

# Needs GNU gettext. The compiled file is committed, so that installing does not.
translations: .venv/installed-dev
	$(BIN)/backstory makemessages --locale zh_Hans --no-location --no-wrap --no-obsolete --ignore tests
	msgfmt --check $(MESSAGES).po --output-file $(MESSAGES).mo

# Wheels only, but for lunar-python, which has none and needs no compiler.
# uv reads only the lower bound of a Requires-Python; tests/test_pins.py checks the rest.
check-pins:
	@for python in $(PYTHONS); do for system in $(SYSTEMS); do \
		echo "Python $$python on $$system"; \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(UV) pip compile --quiet pyproject.toml client/pyproject.toml --extra dev \
			--constraint constraints.txt --only-binary :all: --no-binary lunar-python \
			--python-version $$python --python-platform $$system >/dev/null || exit 1; \
	done; done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: $(REQUIREMENTS) | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable . --editable client
	touch $@

.venv/installed-torch: .venv/installed
	$(BIN)/pip install --constraint constraints.txt --editable '.[torch]'
	touch $@

.venv/installed-dev: $(REQUIREMENTS) | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]' --editable client
	touch .venv/installed .venv/installed-torch $@

# Hindsight's packages for agent frameworks bring many others, so they have an environment of their own.
.venv/integrations/installed: tests/integrations/requirements.txt | $(BIN)/pip
	$(PYTHON) -m venv --without-pip $(@D)
	$(BIN)/pip --python $(@D) install --quiet --no-compile --no-deps --requirement $<
	touch $@

# What a plain `pip install` gives: the wheel, with no extra. tests/hosting/test_light_install.py runs it.
.venv/light/installed: $(REQUIREMENTS) | $(BIN)/pip
	$(PYTHON) -m venv --clear --without-pip $(@D)
	$(BIN)/pip --python $(@D) install --quiet --no-compile --constraint constraints.txt .
	touch $@

$(NODE_MODULES): $(TYPESCRIPT)/package-lock.json
	npm --prefix $(TYPESCRIPT) ci --no-audit --no-fund --ignore-scripts
