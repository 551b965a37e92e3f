"""The Differential privacy page."""
