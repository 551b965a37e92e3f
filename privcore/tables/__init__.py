"""Reading and writing tables, and telling what each column holds."""
