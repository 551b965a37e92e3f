"""Keep one column predictable from the quasi-identifiers, and measure whether it is."""
