"""What words mean: the lexicons, headers and names of people."""
