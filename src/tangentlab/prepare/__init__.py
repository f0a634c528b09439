"""From samples as they were read to rows of features."""
