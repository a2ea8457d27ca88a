"""What is known of a tensor's elements without computing them: their range, and how far rounding can move them."""

import math
from dataclasses import dataclass, replace

from . import require
from .dtypes import COMPLEX, F16, DType

FINEST_GRAIN = 2.0**-14
"""The least normal f16. A back end may flush anything smaller to zero."""


@dataclass(frozen=True)
class Facts:
    """The operators work on real numbers; `rounded` then accounts for the type."""

    low: float
    high: float
    """The range of the finite elements, or of both parts of complex ones."""
    grain: float = 1
    """A power of two that divides every element, or 0."""
    error: float = 0
    """A bound on the distance of any correct result from the real one. If it is 0, all correct results are equal."""
    special: bool = False
    """There may be NaNs and infinities, which are in the same places in all correct results."""

    @property
    def bound(self) -> float:
        return max(-self.low, self.high)

    @property
    def is_wild(self) -> bool:
        """Nothing is known, so no later step can use the tensor, and only the interpreter's bounds can judge it."""
        return self.error == math.inf

    def is_exact_in(self, dtype: DType) -> bool:
        # The spare bit is for rewrites such as (x + b) * w to x * w + b * w.
        return not self.error and self.grain >= FINEST_GRAIN and self.bound <= self.grain * 2 ** (dtype.digits - 1)

    def __neg__(self) -> "Facts":
        return replace(self, low=-self.high, high=-self.low)

    def __abs__(self) -> "Facts":
        return replace(self, low=max(0, self.low, -self.high), high=self.bound)

    def __add__(self, other: "Facts") -> "Facts":
        grain, special = min(self.grain, other.grain), self.special or other.special
        return Facts(self.low + other.low, self.high + other.high, grain, self.error + other.error, special)

    def __sub__(self, other: "Facts") -> "Facts":
        return self + -other

    def __mul__(self, other: "Facts") -> "Facts":
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        error = self.error * other.bound + other.error * self.bound + self.error * other.error
        return Facts(min(corners), max(corners), self.grain * other.grain, error, self.special or other.special)

    def __or__(self, other: "Facts") -> "Facts":
        """Each element comes from one or the other."""
        low, high, error = min(self.low, other.low), max(self.high, other.high), max(self.error, other.error)
        return Facts(low, high, min(self.grain, other.grain), error, self.special or other.special)

    def clipped(self, low: float, high: float) -> "Facts":
        grain = min(self.grain, grain_of(low), grain_of(high))
        return replace(self, low=min(max(self.low, low), high), high=max(min(self.high, high), low), grain=grain)

    def symmetric(self) -> "Facts":
        return self | -self

    def times(self, other: "Facts", dtype: DType) -> "Facts":
        product = self * other
        return product.symmetric() + product.symmetric() if dtype in COMPLEX else product

    def summed(self, count: int, dtype: DType) -> "Facts":
        """A sum of up to `count` elements in any order, each of which may itself be a product yet to be rounded."""
        return (self * Facts(0, count)).rounded(dtype, count + 1)

    def multiplied(self, count: int, dtype: DType) -> "Facts":
        """A product of up to `count` elements."""
        if dtype.is_integer:
            return whole(dtype)
        require(count <= 64)
        product = ONE
        for _ in range(count):
            product = (product | product.times(self, dtype)).rounded(dtype, 2)
        return product

    def rounded(self, dtype: DType, roundings: float = 1) -> "Facts":
        if dtype.is_integer:
            least, most = dtype.limits
            return Facts(self.low, self.high) if least <= self.low and self.high <= most else whole(dtype)
        require(self.bound <= (2**14 if dtype is F16 else 2**24))
        if self.is_exact_in(dtype):
            return self
        error = self.error + roundings * dtype.epsilon * max(self.bound, 1 / 16)
        # With a larger error, comparing would prove little.
        require(error <= max(self.bound, 1) * (1 / 16 if dtype.digits < 24 else 1 / 2048))
        return replace(self, grain=0, error=error)


ZERO, ONE, TRUTH = Facts(0, 0), Facts(1, 1), Facts(0, 1)
WILD = Facts(-math.inf, math.inf, 0, math.inf, special=True)
UNFORESEEN = replace(WILD)
"""Not even the shape is known."""


def whole(dtype: DType) -> Facts:
    return Facts(*dtype.limits)


def grain_of(number: float) -> float:
    return 1 / number.as_integer_ratio()[1] if math.isfinite(number) else 1


def number(value: float) -> Facts:
    return Facts(value, value, grain_of(value))


def smooth(dtype: DType, low: float, high: float, carried: float = 0, roundings: float = 16) -> Facts:
    """The result of a function that no two libraries round alike. `carried` is its slope times its operands' error."""
    return Facts(low, high, 0, carried).rounded(dtype, roundings if dtype.digits >= 24 else roundings / 4)


@dataclass(frozen=True)
class Need:
    """What an op asks of an operand."""

    low: float = -math.inf
    high: float = math.inf
    exact: bool = False
    """The op is not continuous, so it would magnify a rounding error."""
    grain: float = 0
    """If not 0, the operand is exact and a multiple of this."""
    special: bool = False
    """NaNs and infinities are welcome."""

    def admits(self, facts: Facts) -> bool:
        """Whether `facts` will do, once the range is clipped."""
        if facts.is_wild or (facts.special and not self.special) or (facts.error and (self.exact or self.grain)):
            return False
        return facts.grain >= self.grain

    def covers(self, facts: Facts) -> bool:
        return self.low <= facts.low - facts.error and facts.high + facts.error <= self.high


FINITE, EXACT, ANYTHING = Need(), Need(exact=True), Need(special=True)
SMALL = Need(-4, 4)
