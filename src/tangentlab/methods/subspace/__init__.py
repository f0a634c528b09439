"""The nearest neighbour, as it is or in a subspace that is learned without labels."""
