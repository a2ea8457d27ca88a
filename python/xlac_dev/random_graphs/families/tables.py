"""Lookup tables of integers: one is made, filled from constants and read, all in one step."""

from ...graphdef.graph import Dims
from .. import require
from ..builder import Builder
from ..dtypes import F32, F64, I32, I64, INDEX, RESOURCE
from ..facts import ZERO, Facts, Need, whole
from ..graph import Shape, Value
from .control import counted
from .registry import recipe

EXACT_SMALL = Need(-4, 4, exact=True)
MARKERS = (-1000, -1001)
"""The empty and the deleted key of a dense table. No lookup may have them."""


def hide_rank(g: Builder, x: Value) -> Value:
    sizes = g.move("PlaceholderWithDefault", [g.constant(x.shape)], [x.rank], shape=Dims([-1]))
    return g.move("Reshape", [x, sizes], x.shape)


class Table:
    """An op without V2 takes and gives a handle of the old kind, so all ops of a table agree in that."""

    def __init__(self, g: Builder, op: str, filler: str = "") -> None:
        require(g.scope is g.top)
        self.g, self.version = g, "V2" if op.endswith("V2") else ""
        self.is_dense = "Dense" in op
        self.key_type = g.dtype(INDEX)
        self.value_type = g.dtype([F32, F64, I32, I64] if self.key_type is I64 else [F32, F64, I32])
        has_vectors = "OfTensors" in op or (self.is_dense and g.draw.chance())
        self.value_shape: Shape = (g.size(5),) if has_vectors else ()
        self.keys = self.draw_keys()
        self.handle = g.op(
            op,
            [g.constant(marker, self.key_type) for marker in MARKERS * self.is_dense],
            (RESOURCE, (), ZERO),
            key_dtype=self.key_type,
            value_dtype=self.value_type,
            value_shape=Dims(self.value_shape) if has_vectors else None,
            shared_name=g.name("shared"),
        )
        keys = self.to_buckets() if self.is_dense else self.keys
        self.facts = g.fresh_facts(self.value_type, Need(exact=True, grain=1 / 8))
        shape = (len(keys), *(self.value_shape or [1] * self.is_dense))
        values = g.array(self.value_type, shape, self.facts)
        inputs = [g.constant(keys, self.key_type), g.constant(values, self.value_type)]
        if self.is_dense:
            # The kernel needs a matrix of keys, which the shape function would refuse.
            inputs = [hide_rank(g, x) for x in inputs]
        fill = g.op(filler or f"LookupTableImport{self.version}", [self.handle, *inputs], (RESOURCE, (), ZERO))
        self.handle.node.initializer = fill.node

    def draw_keys(self) -> list[int]:
        """Consecutive keys, keys with a few gaps, scattered ones, or those and the extremes of their type."""
        count, kind = self.g.size(200), self.g.draw.between(0, 3)
        keys = self.g.generator().permutation(count * [1, 1, 4, 4][kind] + 3 * (kind == 1))[:count] - count // 3
        return [*map(int, keys), *(self.key_type.limits if kind == 3 else ())]

    def to_buckets(self) -> list[list[int]]:
        """The keys as a dense table holds them. It probes in growing steps from a key's low bits."""
        buckets = [MARKERS[0]] * 2 ** (len(self.keys).bit_length() + 1)
        for key in self.keys:
            place, step = key % len(buckets), 1
            while buckets[place] != MARKERS[0]:
                place, step = (place + step) % len(buckets), step + 1
            buckets[place] = key
        return [[key] for key in buckets]

    def operand(self) -> Value:
        """Keys of which some are in the table."""
        need = Need(-9, 2 * len(self.keys)) if self.is_dense or self.g.draw.chance(0.7) else Need()
        return self.g.pick([self.key_type], *((1, 1) if self.is_dense else (0, 6)), need=need)

    def find(self, keys: Value) -> Value:
        shape = (*keys.shape, *self.value_shape)
        default = self.g.operand(self.value_type, self.value_shape, EXACT_SMALL)
        result = (self.value_type, shape, self.facts | default.facts)
        return self.g.op(f"LookupTableFind{self.version}", [self.handle, keys, default], result)


@recipe("HashTable HashTableV2 MutableHashTable MutableHashTableV2", 0.5)
@recipe("MutableHashTableOfTensors MutableHashTableOfTensorsV2 MutableDenseHashTableV2", 0.4)
def find(g: Builder, op: str) -> Value:
    table = Table(g, op)
    return table.find(table.operand())


@recipe("InitializeTable InitializeTableV2", 0.4)
def initialize(g: Builder, op: str) -> Value:
    table = Table(g, op.replace("Initialize", "Hash"), filler=op)
    return table.find(table.operand())


def any_table(g: Builder, op: str) -> Table:
    return Table(g, g.draw.one_of(["HashTable", "MutableHashTable"]) + "V2" * op.endswith("V2"))


@recipe("LookupTableSize LookupTableSizeV2", 0.3)
def size(g: Builder, op: str) -> Value:
    table = any_table(g, op)
    return g.op(op, [table.handle], (I64, (), Facts(0, len(table.keys))))


@recipe("LookupTableExport LookupTableExportV2", 0.3)
def export(g: Builder, op: str) -> list[Value]:
    """TensorFlow exports in no fixed order, so only the greatest key and value are compared."""
    table = any_table(g, op)
    shape = (len(table.keys),)
    results = [(table.key_type, shape, whole(table.key_type)), (table.value_type, shape, table.facts)]
    parts = g.ops(op, [table.handle], results, Tkeys=table.key_type, Tvalues=table.value_type)
    return [g.move("Max", [x, g.constant(0)], ()) for x in parts]


@recipe("While", 0.5)
def find_in_loop(g: Builder, op: str) -> list[Value]:
    table = Table(g, "HashTableV2")
    keys = g.operand(table.key_type, g.shape(0, 3), Need(-9, 9))
    first = table.find(keys)
    first = g.op("Identity", [first], (first.dtype, first.shape, first.facts | Facts(-4, 4, 0)))

    def body(number: Value, _: Value) -> list[Value]:
        moved = (keys.dtype, keys.shape, Facts(-9, 13))
        return [table.find(g.op("AddV2", [keys, g.cast(number, keys.dtype)], moved))]

    return counted(g, op, g.operand(I32, (), Need(0, 4)), [first], body)
