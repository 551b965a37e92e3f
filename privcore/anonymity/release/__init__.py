"""What is handed over: the file, its recipe and what it costs its readers."""
