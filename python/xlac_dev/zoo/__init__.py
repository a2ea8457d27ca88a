"""The ten models on which xlac's speed is tuned and measured, on CPUs and on GPUs.

models.py states each in the terms of layers.py, which every in_*.py implements for one framework. Those two modules
use only the standard library, since the supervisor of a GPU pack reads the list of models.
"""
