"""Find the generalization that meets the rules and keeps the most."""
