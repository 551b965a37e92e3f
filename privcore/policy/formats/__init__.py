"""Turn each kind of file into plain text that keeps its lists and tables."""
