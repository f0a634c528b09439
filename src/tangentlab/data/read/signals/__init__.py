"""Recordings, one in each file, and the windows that are cut from them."""
