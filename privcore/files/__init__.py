"""Bytes on disk: reading them within limits, turning them into text, and saving them whole."""
