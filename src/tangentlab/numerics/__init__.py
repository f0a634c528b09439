"""Arrays in, arrays out: what several methods compute with. Rows are samples."""
