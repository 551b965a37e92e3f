"""k-anonymity: audit a table, generalize it and release it."""
