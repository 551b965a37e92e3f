"""The store: datasets and their budgets. The only door to stored rows."""
