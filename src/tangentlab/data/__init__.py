"""Data sets, their kinds, and reading them from files."""
