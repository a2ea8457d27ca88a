"""Checks and times compiled models on a machine with a GPU. pack.py writes the one file that goes there."""
