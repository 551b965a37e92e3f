"""The Anonymity page."""
