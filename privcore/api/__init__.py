"""Each workflow, once. Pages, commands and programs all call these."""
