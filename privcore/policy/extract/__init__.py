"""From sentences to statements: who does what with which data."""
