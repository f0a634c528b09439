"""Methods that align the tangent spaces of patches."""
