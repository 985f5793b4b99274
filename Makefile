PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
KERNELS := $(wildcard src/cutwater/kernels/*/*.py src/cutwater/kernels/*/*.pxd)

PYTEST := $(BIN)/pytest -q --numprocesses auto --maxprocesses 4

.PHONY: demo test lint docs test-checked test-sanitized test-oldest test-package test-vectorised bench pictures clean

demo: $(VENV)/built
	$(BIN)/cutwater knights examples/knights.txt --show
	$(BIN)/cutwater lizards examples/lizards.txt --show

test: $(VENV)/built $(VENV)/dev
	$(PYTEST)

lint: $(VENV)/built $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes the site to build/site. A broken link, like any other warning, makes it fail.
docs: $(VENV)/built $(VENV)/site
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --doctree-dir build/doctrees docs build/site

# The same tests, on a separate build whose kernels check every index and every sum.
test-checked: $(VENV)/built $(VENV)/dev
	CUTWATER_CHECKED=1 $(BIN)/python setup.py -q build --build-lib build/checked/lib
	CUTWATER_CHECKED=1 PYTHONPATH=$(CURDIR)/build/checked/lib $(PYTEST)

# The same tests, on a build that stops at any undefined behaviour. It needs gcc or clang.
test-sanitized: $(VENV)/built $(VENV)/dev
	CUTWATER_SANITIZED=1 $(BIN)/python setup.py -q build --build-lib build/sanitized/lib
	PYTHONPATH=$(CURDIR)/build/sanitized/lib $(PYTEST) --capture sys

# The same tests, in an environment of their own. It needs Python 3.11.
test-oldest:
	PIP_CONSTRAINT=$(CURDIR)/.ci/oldest.txt $(MAKE) test VENV=.venv-oldest

# Builds an sdist, builds a wheel from that, and runs the wheel away from the checkout.
test-package: $(VENV)/dev
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/python -m build --quiet --outdir $$scratch .; \
	$(PYTHON) -m venv $$scratch/venv; \
	$$scratch/venv/bin/pip install --quiet $$scratch/*.whl; \
	cd $$scratch; venv/bin/python $(CURDIR)/.ci/smoke.py

# Fails if a loop marked "Vectorised" is not, on x86-64. It needs x86_64-linux-gnu-gcc.
test-vectorised: $(VENV)/created
	$(BIN)/python .ci/vectorised.py

# For some suites only: make bench ARGS="knights lizards"
bench: $(VENV)/built $(VENV)/dev $(VENV)/bench
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(ARGS)

pictures: $(VENV)/built $(VENV)/dev
	$(BIN)/cutwater knights examples/knights.txt --plot docs/knights.png
	$(BIN)/cutwater lizards examples/lizards.txt --plot docs/lizards.png
	$(BIN)/cutwater flow examples/network.csv --source spring --sink town --plot docs/network.png
	$(BIN)/cutwater lizards examples/lizards.txt --marks --plot docs/marks.png
	$(BIN)/cutwater knights examples/lesson.txt --format map --trace --plot docs/steps.gif
	$(BIN)/python examples/segment.py docs/segment.png
	$(BIN)/python examples/grabcut.py docs/grabcut.png
	$(BIN)/python examples/mesh.py docs/mesh.png
	$(BIN)/python examples/pit.py docs/pit.png
	$(BIN)/python examples/surface.py docs/surface.png
	$(BIN)/python examples/seam.py docs/seam.png
	$(BIN)/python examples/stereo.py docs/stereo.png
	$(BIN)/python examples/denoise.py docs/denoise.png
	$(BIN)/python examples/colours.py docs/colours.png
	$(BIN)/python examples/schools.py docs/schools.png

clean:
	rm -rf $(VENV) .venv-oldest build dist src/*.egg-info src/cutwater/kernels/*.so src/cutwater/kernels/*/*.so

$(VENV)/created: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet --group build
	touch $@

# A stale extension would silently win over an edited kernel, so any edit rebuilds.
$(VENV)/built: $(VENV)/created setup.py $(KERNELS)
	$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	touch $@

$(VENV)/dev $(VENV)/bench $(VENV)/site: $(VENV)/created
	$(BIN)/python -m pip install --quiet --group $(@F)
	touch $@
