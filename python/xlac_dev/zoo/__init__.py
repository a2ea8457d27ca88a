"""The timed models. zoo.py states each once, in the terms of layers.py, which every in_*.py implements.

Packing has no NumPy, so what it imports from here uses only the standard library.
"""
