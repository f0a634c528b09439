"""The cached files that more than one stage reads."""
