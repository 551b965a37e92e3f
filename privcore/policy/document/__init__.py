"""From a file to sentences, with their lists and tables."""
