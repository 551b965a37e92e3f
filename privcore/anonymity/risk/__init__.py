"""Count equivalence classes, and measure what they give away."""
