"""Crosses, as the feature columns of a model use them."""

from ..dtypes import I64, STRING
from ..facts import Facts, Need
from ..graph import Value
from .builder import TextBuilder
from .registry import text_recipe
from .tokens import even_splits, to_rows


@text_recipe("RaggedCross")
def cross(g: TextBuilder, op: str) -> list[Value]:
    x = g.few(2, 24, room=20)
    rows = x.shape[0]
    y = g.operand(g.draw.one_of([STRING, I64]), (rows, g.length(3)), Need(0, 24))
    types = {"ragged_values_types": [STRING], "ragged_splits_types": [I64], "dense_types": [y.dtype]}
    values, splits = g.ops(
        op,
        [g.reshape(x, [x.size]), even_splits(g, x, I64), y],
        [(I64, (x.size * y.shape[1],), Facts(0, 999)), (I64, (rows + 1,), Facts(0, 1 << 20))],
        input_order=g.draw.one_of(["RD", "DR"]),
        hashed_output=True,
        num_buckets=1000,
        hash_key=g.draw.between(0, 9),
        Nsparse=0,
        sparse_values_types=[],
        out_values_type=I64,
        out_row_splits_type=I64,
        **types,
    )
    g.allow(rows)
    return [splits, to_rows(g, values, rows, splits)]
