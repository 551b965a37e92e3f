"""Read Chinese policies with a lexicon and clause rules; no parser is needed."""
