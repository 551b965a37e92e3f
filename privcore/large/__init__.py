"""Tables too large to load: an engine counts and rewrites them where they are."""
