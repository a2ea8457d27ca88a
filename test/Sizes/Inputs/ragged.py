"""Ragged tensors. compare_sizes.py says how a case is written."""

from compare_sizes import case, main, tf

raw = tf.raw_ops


def cut(x, lengths):
    """Rows of the first values of x."""
    return tf.RaggedTensor.from_row_lengths(x[: tf.reduce_sum(lengths)], lengths, validate=False)


def nest(x, outer, inner):
    return cut(cut(x, inner), outer)


def parts(ragged):
    return [ragged.flat_values, *ragged.nested_row_splits]


def triple(sparse):
    return [sparse.indices, sparse.values, sparse.dense_shape]


@case("f32[12,m]", "i64[n] in 0..3", "f32[m]", n="0..4", m="1..3", runs=2)
def to_tensor(x, lengths, fill):
    rows = cut(x, lengths)
    return rows.to_tensor(), rows.to_tensor(fill, shape=[None, 2, None]), rows.to_tensor(shape=[3, 5, None])


@case("i32[18]", "i32[n] in 0..2", "i32[6] in 0..3", "i64[3] in -1..4", n="0..3", options="--bound 6", runs=8)
def nested_to_tensor(x, outer, inner, shape):
    rows = nest(x, outer, inner)
    splits = {"row_partition_tensors": rows.nested_row_splits, "row_partition_types": ["ROW_SPLITS"] * 2}
    return rows.to_tensor(-1), raw.RaggedTensorToTensor(shape=shape, values=rows.flat_values, default_value=7, **splits)


@case("f32[n]", "i64[n] in 0..3", "i64[4] in 0..2", "i64[] in 2..5", n="0..6", options="--bound 5", runs=4)
def row_ids_to_tensor(x, inner, outer, rows):
    tensors = [rows, tf.sort(outer), tf.sort(inner)]
    kinds = ["FIRST_DIM_SIZE", "VALUE_ROWIDS", "VALUE_ROWIDS"]
    return raw.RaggedTensorToTensor(
        shape=-1, values=x, default_value=0.5, row_partition_tensors=tensors, row_partition_types=kinds
    )


@case("f32[18,m]", "i64[n] in 0..2", "i64[6] in 0..3", n="0..3", m="0..2", runs=2)
def to_sparse(x, outer, inner):
    return triple(nest(x, outer, inner).to_sparse()), triple(cut(tf.reduce_sum(x, 1), outer).to_sparse())


@case("f32[n]", "i32[3] in 0..2", n="0..2", runs=40)
def bad_splits(x, splits):
    return raw.RaggedTensorToSparse(rt_nested_splits=[splits], rt_dense_values=x)


@case("f32[18,2]", "i64[3] in 0..2", "i64[6] in 0..3", "i32[n,m] in 0..2", "i64[n] in 0..3", n="0..3", m="0..2", runs=3)
def gather(x, outer, inner, table, indices):
    return parts(tf.gather(nest(x, outer, inner), table)), parts(tf.gather(cut(x, outer), indices))


@case("i32[n] in -5..5", "i32[n] in -5..5", "i32[] in -3..3", "f64[n]", n="0..4", options="--bound 99", runs=6)
def ranges(starts, limits, delta, x):
    return parts(tf.ragged.range(starts, limits, delta)), parts(tf.ragged.range(x, 1, 0.4, row_splits_dtype=tf.int32))


@case("f32[n]", "i64[n] in 0..3", "i64[] in 2..5", n="0..5", options="--bound 12", runs=4)
def fill_empty_rows(x, ids, rows):
    return raw.RaggedFillEmptyRows(value_rowids=ids, values=x, nrows=rows, default_value=9.0)


@case("f32[n,m,3]", "i64[n] in 0..m", n="1..3", m="0..4")
def batch(x, lengths):
    rows = tf.RaggedTensor.from_tensor(x, lengths)
    joined = tf.concat([rows, rows[:, :1] * 2], axis=1)
    return tf.reduce_sum(rows, 1), tf.reduce_max(rows[:, 1:], 1), joined.to_tensor(), parts(tf.reverse(rows, [1]))


@case("f32[12,2]", "i64[n] in 0..3", n="0..4", runs=2)
def map_rows(x, lengths):
    rows = cut(x, lengths)
    return tf.map_fn(tf.reduce_sum, rows, fn_output_signature=tf.float32), tf.map_fn(tf.cumsum, rows).row_splits


@case("f32[18]", "i64[n] in 0..2", "i64[6] in 0..3", n="1..3", options="--bound 18", runs=3)
def map_nested_rows(x, outer, inner):
    return parts(tf.map_fn(lambda row: row[::-1] + 1, nest(x, outer, inner)))


main()
