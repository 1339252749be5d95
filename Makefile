PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
SOIL_PEERS := build/soil-peers
STUDY_PEERS := build/study-peers
MODELS := src/leakcast/surrogate/models
# The OpenFOAM baseline (run_case.py and cases/), and where OpenFOAM is or will be installed
BASELINE ?= ../shared/peers/openfoam
OPENFOAM ?= build/openfoam

.PHONY: test lint demo bench bench-air bench-soil bench-data bench-surrogate
.PHONY: models model-open-ground model-buried study-buried

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(INSTALLED)
	mkdir -p out
	$(BIN)/leakcast example station > out/station.toml
	$(BIN)/leakcast simulate out/station.toml -o out/station.png -o out/station.nc -o out/station.html
	$(BIN)/leakcast example open-ground > out/open-ground.toml
	$(BIN)/leakcast predict out/open-ground.toml -o out/open-ground.png
	$(BIN)/leakcast example street > out/street.toml
	$(BIN)/leakcast simulate out/street.toml --at 0,6.9,-1 -o out/street.png

bench: bench-air bench-soil bench-data bench-surrogate

bench-air: $(INSTALLED) $(BASELINE)/run_case.py $(OPENFOAM)/bin/rhoSimpleFoam
	$(BIN)/python benchmarks/air/against_openfoam.py $(BASELINE) $(OPENFOAM)
	$(BIN)/python benchmarks/air/whole_runs.py

$(BASELINE)/run_case.py:
	$(error $@ is missing. Set BASELINE to the OpenFOAM baseline's folder)

$(OPENFOAM)/bin/rhoSimpleFoam:
	micromamba create --yes --quiet -p $(abspath $(OPENFOAM)) -c conda-forge openfoam=2412

bench-soil: $(INSTALLED) $(SOIL_PEERS)/bin/ogs
	$(BIN)/python benchmarks/soil/compare.py $(SOIL_PEERS)/bin/python

$(SOIL_PEERS)/bin/ogs:
	$(PYTHON) -m venv $(SOIL_PEERS)
	$(SOIL_PEERS)/bin/pip install --quiet --disable-pip-version-check fipy==4.0.3 ogs==6.5.9

# It keeps a data set of 1.4 billion rows, about 2 GB, in build/.
bench-data: $(INSTALLED)
	$(BIN)/python benchmarks/data/billion_rows.py build/billion-rows
	$(BIN)/python benchmarks/data/text_import.py 1000
	$(BIN)/python benchmarks/data/workers.py

bench-surrogate: $(INSTALLED) $(STUDY_PEERS)/bin/torchrun
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt shap==0.51.0
	$(BIN)/python benchmarks/surrogate/paper_network.py build/paper-network $(STUDY_PEERS)/bin/python
	$(BIN)/python benchmarks/surrogate/explaining.py build/paper-network/paper-mlp.safetensors 24

$(STUDY_PEERS)/bin/torchrun:
	$(PYTHON) -m venv $(STUDY_PEERS)
	$(STUDY_PEERS)/bin/pip install --quiet --disable-pip-version-check torch==2.13.0

# It resumes. docs/buried-study.md gives its time and memory.
study-buried: $(INSTALLED)
	$(BIN)/python studies/buried/study.py out/buried

# Each resumes, so after a change to its solver, remove its data from out/ first.
models: model-open-ground model-buried

model-open-ground: $(INSTALLED)
	$(BIN)/leakcast build studies/open-ground.toml -o out/open-ground
	$(BIN)/leakcast train out/open-ground -o $(MODELS)/open-ground.safetensors

model-buried: $(INSTALLED)
	$(BIN)/python studies/buried/cases.py shipped out/buried/shipped.csv
	cp studies/buried/shipped.toml out/buried
	$(BIN)/leakcast build out/buried/shipped.toml -o out/buried/shipped
	$(BIN)/leakcast train out/buried/shipped -o $(MODELS)/buried.safetensors

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@
