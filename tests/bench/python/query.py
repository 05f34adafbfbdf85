"""INPUT PER [COLUMN...]: DuckDB's self totals over the Arrow stream, as JSON."""

import json
import sys

import duckdb

import stackreel

rows = stackreel.open(sys.argv[1], jobs=1).rows(sys.argv[2], sys.argv[3:] or None)
duckdb.sql("SET threads = 1")
totals = duckdb.sql("SELECT function, file, sum(samples), count(*) FROM rows GROUP BY ALL")
print(json.dumps(totals.fetchall()))
