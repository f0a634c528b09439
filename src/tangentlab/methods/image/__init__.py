"""Methods that see a sample as a matrix of pixels."""
