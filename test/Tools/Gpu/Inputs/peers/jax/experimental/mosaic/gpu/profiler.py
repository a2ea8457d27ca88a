"""The interface of JAX 0.11's profiler. Kernels take 2 ms. It crashes if it finalises CUPTI, or if $CRASH is set."""

import os
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Cupti:
    finalize: bool = True

    def measure(self, function):
        if self.finalize or "CRASH" in os.environ:
            os.abort()
        return lambda *arguments: (function(*arguments), 2.0)
