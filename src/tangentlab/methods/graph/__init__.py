"""Projections that preserve a neighbourhood graph."""
