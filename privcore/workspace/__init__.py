"""The store: datasets, budgets, accounts and the audit log. The only door to stored rows."""
