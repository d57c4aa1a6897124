# `make demo` shows the main job and `make test` runs the tests. Both do all set-up first.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
NGRAMPROB := $(BIN)/ngramprob
INSTALLED := $(VENV)/.installed

.PHONY: demo test lint docs tables merged bench bench-large bench-survey agreement clean
.DELETE_ON_ERROR:
.SECONDARY:

demo: export NGRAMPROB_MODEL := build/demo.ngp
demo: $(INSTALLED) | build
	@show() { printf '\n$$ ngramprob %s\n' "$$*"; eval "$(NGRAMPROB) $$* $$form"; }; set -e; \
	form='--format table'; \
	show 'count "corpora/p&p.txt" -o build/demo.ngp'; \
	show prob am; \
	show prob I am; \
	show cond I am; \
	show next I -k 5; \
	show top -n 3 -k 5 --no-punctuation; \
	form=; show sample -k 5 --seed 1

test: $(INSTALLED)-test
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: $(INSTALLED)-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rewrite the command reference and the output of the examples in the docs.
docs: $(INSTALLED)-test
	$(BIN)/python -m tests.examples

clean:
	rm -rf build

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q ngramprob
	touch $@

$(INSTALLED)-test: $(INSTALLED)
	$(BIN)/pip install -q -e '.[test]'
	touch $@

$(INSTALLED)-lint: $(INSTALLED)-test
	$(BIN)/pip install -q -e '.[lint]'
	touch $@

# Batch work: `make -j tables merged`. Names are quoted because one of them holds an &.
NAMES := $(sort $(patsubst corpora/%.txt,%,$(wildcard corpora/*.txt)))
MODELS := $(NAMES:%=build/%.ngp)

tables: $(NAMES:%=build/%.words.tsv) $(NAMES:%=build/%.bigrams.tsv)
merged: build/merged/all.ngp

build/%.ngp: corpora/%.txt | $(INSTALLED) build
	$(NGRAMPROB) count -q '$<' -o '$@'

build/%.words.tsv: build/%.ngp
	$(NGRAMPROB) top -m '$<' --header > '$@'

build/%.bigrams.tsv: build/%.ngp
	$(NGRAMPROB) top -m '$<' -n 2 --min-count 2 --header > '$@'

# The folder is a prerequisite so that removing a text merges again.
build/merged/all.ngp: $(MODELS) corpora | build/merged
	$(NGRAMPROB) merge -q $(foreach model,$(MODELS),'$(model)') -o '$@'

build build/merged:
	mkdir -p $@

# Benchmarks and the live comparison with peers: docs/benchmarks.md says what they need.
bench: BENCHMARK := main $(SECTIONS)
bench-large: BENCHMARK := large
bench-survey: BENCHMARK := survey
agreement: BENCHMARK := agreement
bench bench-large bench-survey agreement: $(INSTALLED) build/peers/.installed
	$(BIN)/python -m compileall -q ngramprob
	$(BIN)/python -m benchmarks.data
	$(BIN)/python -m benchmarks.$(BENCHMARK)

build/peers/.installed: benchmarks/requirements.txt
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install -q -r $<
# KenLM's module comes with C++ that an old Cython wrote, and that today's Python cannot build.
	build/peers/bin/pip download -q --no-deps -d build/peers kenlm
	cd build/peers && tar xf kenlm-*.tar.gz && bin/cython -3 --cplus kenlm-*/python/kenlm.pyx
	build/peers/bin/pip install -q build/peers/kenlm-*/
	touch $@
