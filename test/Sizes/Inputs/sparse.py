"""Sparse tensors, sets and crosses. compare_sizes.py says how a case is written."""

from compare_sizes import case, main, tf

raw = tf.raw_ops


def thin(x):
    """About half of the elements."""
    indices = tf.where(x > 0)
    return tf.SparseTensor(indices, tf.gather_nd(x, indices), tf.shape(x, tf.int64))


def triple(sparse):
    return [sparse.indices, sparse.values, sparse.dense_shape]


@case("f32[n,m,4]", n="0..3", m="0..3")
def reshape(x):
    shapes = [-1, 2], [tf.shape(x)[0], 2, 2 * tf.shape(x)[1]], tf.shape(x), [-1]
    return [triple(tf.sparse.reshape(thin(x), shape)) for shape in shapes]


@case("i64[n,2] in 0..1", "i64[2] in 2..3", "i64[m] in -1..3", n="0..2", m="1..3", runs=30)
def fed_shapes(indices, shape, new_shape):
    return raw.SparseReshape(input_indices=indices, input_shape=shape, new_shape=new_shape)


@case("i64[n,3] in 0..3", "f32[n]", "i64[3] in 3..6", n="0..7", options="--bound 16", runs=3)
def unordered(indices, values, shape):
    filled = raw.SparseFillEmptyRows(indices=indices, values=values, dense_shape=shape, default_value=9.0)
    # TensorFlow leaves the order of repeated indices open.
    distinct = tf.concat([indices, -tf.range(tf.size(values, tf.int64))[:, None] % 7], 1)
    return filled, raw.SparseReorder(input_indices=distinct, input_values=values, input_shape=[4, 4, 4, 7])


@case("f32[n,m]", "f32[n,2]", n="0..3", m="0..3")
def concat(x, y):
    across = tf.sparse.concat(-1, [thin(x), thin(y), thin(-x)])
    return triple(across), triple(tf.sparse.concat(0, [thin(x), thin(-x)])), tf.sparse.to_dense(across)


@case("f32[n,m]", "i64[2] in 0..3", "i64[2] in 0..3", n="1..4", m="2..5")
def parts(x, start, size):
    pieces = tf.sparse.split(thin(x), num_split=3, axis=1)
    return triple(tf.sparse.slice(thin(x), start, size)), [triple(piece) for piece in pieces]


@case("f32[9,3]", "i64[n,m] in -3..8", "f32[n,m] in -1..2", n="1..4", m="1..3", runs=2)
def embedding_bags(table, ids, weights):
    where = tf.where(ids > -2)
    ids, weights = (tf.SparseTensor(where, tf.gather_nd(x, where), tf.shape(x, tf.int64)) for x in (ids, weights))
    return [
        tf.nn.safe_embedding_lookup_sparse(table, ids),
        tf.nn.safe_embedding_lookup_sparse(table, ids, weights, combiner="sqrtn", default_id=2),
    ]


main()
