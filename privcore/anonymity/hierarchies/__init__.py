"""The levels to which a column can be generalized."""
