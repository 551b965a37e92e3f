"""Which columns identify people, which outsiders know, and which may go out."""
