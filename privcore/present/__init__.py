"""Results as people read them: sentences, charts and reports."""
