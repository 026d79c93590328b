# Each target does its own set-up: system packages, the virtual environment and Python packages.
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
DEMO := out/demo
DOCUMENTS := 2
# Set-up compiles nothing, so without cached bytecode every process would compile all its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint setup setup-test eval-data gallery constraints

demo: setup
	$(BIN)/tashif build $(DEMO) --category tax_invoice --category till_receipt \
		--documents $(DOCUMENTS) --effort quick --family camera --traps corrected --clean
	$(BIN)/tashif eval $(DEMO) --engine tesseract --json $(DEMO)-result.json --report $(DEMO)-report.html
	@echo "Open $(DEMO)/index.html for the ladders, and $(DEMO)-report.html for the scores."

test: setup-test
	$(BIN)/pytest -n 2 --dist loadfile

lint: setup-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(DENO) lint
	$(DENO) fmt --check

setup:
	@scripts/setup

setup-test:
	@scripts/setup test

eval-data: setup
	$(BIN)/tashif release --output-root benchmarks/eval_data --generator-seed 1 --scale 0.01 --clean

gallery: setup
	$(BIN)/python scripts/gallery.py

# Pins whatever a new environment resolves to. Run it after changing the dependencies.
constraints:
	rm -rf build/constraints
	python3 -m venv build/constraints
	build/constraints/bin/pip install --quiet -e '.[dev,dask,parquet,pdf,rapidocr]'
	build/constraints/bin/pip freeze --exclude-editable > constraints.txt
