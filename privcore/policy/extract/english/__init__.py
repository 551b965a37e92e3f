"""Read English policies with spaCy."""
