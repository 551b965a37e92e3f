"""Privacy policies: what they state, and where they contradict themselves."""
