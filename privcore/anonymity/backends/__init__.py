"""Tables too large to load: DuckDB or Spark counts and rewrites them where they are."""
