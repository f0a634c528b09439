"""Steps for images."""
