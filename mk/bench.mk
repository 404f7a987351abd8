DUCKDB ?= $(or $(shell command -v duckdb),$(BUILD)/duckdb/bin/duckdb)

.PHONY: bench accuracy

bench: $(PROGRAM) $(DUCKDB) ## measure speed and memory beside DuckDB
	@sh scripts/deps.sh install time
	python3 bench/speed.py $(PROGRAM) --duckdb $(DUCKDB)
	python3 bench/reports.py $(PROGRAM)

$(BUILD)/duckdb/bin/duckdb:
	@command -v micromamba >/dev/null || \
		{ echo "make bench needs duckdb on PATH, or micromamba to fetch it" >&2; exit 1; }
	micromamba create -y -q -p $(abspath $(BUILD))/duckdb -c conda-forge duckdb-cli

accuracy: $(PROGRAM) ## check the scaling on computeprof 4.0 sessions: SESSIONS=FOLDER
	python3 bench/accuracy.py $(PROGRAM) $(or $(SESSIONS),$(error give SESSIONS=FOLDER))/*.csv
