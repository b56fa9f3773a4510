# Needs only Python and make: uv is installed into .tools if the machine has none.
PYTHON ?= python3
UV := $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
# Where this is set, as in many containers, every command would compile its libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test lint docs benchmark

demo: | $(UV)
	$(UV) run --no-dev goodspend demo $(ARGS)

# The ledger's rules, the readers, statements and planners, with no browser or server.
QUICK := tests/pull/test_response.py tests/outcomes/test_figures.py \
	$(patsubst %,tests/ledger/test_%.py,rules worked_cases against_brute_force) \
	$(patsubst %,tests/files/test_%.py,dialects refusals) \
	$(patsubst %,tests/month_end/test_%.py,chargeback rounding) \
	$(patsubst %,tests/planning/test_%.py,arithmetic formats keep_alive schedule)

# Planning small queries spends a fifth of its time in malloc, which a larger cache for each thread cuts down.
quick test: export GLIBC_TUNABLES := glibc.malloc.tcache_count=4000

quick: | $(UV)
	$(UV) run pytest -n 2 --dist worksteal -m "not outside" $(QUICK) $(ARGS)

# ARGS='-m "not outside"' leaves out the tests that run Chromium, Prometheus, PostgreSQL, Spark and the like.
test: | $(UV)
	$(UV) run pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: | $(UV)
	$(UV) run ruff check .
	$(UV) run ruff format --check .
	$(UV) run mypy --strict
	$(UV) run lint-imports

docs: | $(UV)
	$(UV) run python -m docs.references

benchmark: | $(UV)
	$(UV) run python -m benchmarks $(ARGS)

.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools "uv>=0.8,<1" || \
		{ $(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet "uv>=0.8,<1"; }
