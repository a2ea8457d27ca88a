"""LiteRT, the successor of TFLite."""

import functools

from ai_edge_litert.interpreter import Interpreter

from .interpreter import load_with

load = functools.partial(load_with, Interpreter)
