"""The model to keep, and its file."""
