"""Differential privacy: its theory for teaching, and real noisy answers."""
