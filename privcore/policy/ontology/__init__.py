"""Terms for data and entities, and which is a kind of which."""
