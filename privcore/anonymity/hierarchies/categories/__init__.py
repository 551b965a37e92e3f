"""Ordered scales and trees of categories, from the files in data/hierarchies."""
