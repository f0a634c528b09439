"""Classifiers that ask which class reconstructs a sample best."""
