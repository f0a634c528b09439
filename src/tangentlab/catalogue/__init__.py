"""What can be named: methods, steps and the parts of a model. Imports no numeric library."""
