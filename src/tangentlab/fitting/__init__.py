"""What stands around every method: its training set, its grid, its PCA step and its matching."""
