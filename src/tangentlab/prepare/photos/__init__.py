"""Describing photographs with a pretrained network."""
