"""Hold a table against a policy."""
