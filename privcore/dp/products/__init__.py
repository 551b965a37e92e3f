"""What one charge buys besides an answer: a bulletin of tables, or a model of synthetic rows."""
