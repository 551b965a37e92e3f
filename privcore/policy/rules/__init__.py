"""PolicyLint's rules, and what explains a clash."""
