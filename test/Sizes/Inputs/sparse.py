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


@case("f32[n,m]", "f32[m,3]", "f32[2,n]", n="0..4", m="0..3")
def products(a, b, c):
    multiply = tf.sparse.sparse_dense_matmul
    return multiply(thin(a), b), multiply(thin(a), c, adjoint_a=True, adjoint_b=True), tf.sparse.add(thin(a), a * a)


@case("i32[n,2] in 0..3", "c64[n]", "c64[2,3]", n="0..3", runs=8)
def complex_product(indices, values, b):
    options = {"a_shape": [3, 4], "adjoint_a": True, "adjoint_b": True}
    return raw.SparseTensorDenseMatMul(a_indices=indices, a_values=values, b=b, **options)


@case("f32[n,m,2]", "f32[k,1]", n="0..2", m="1..3", k="1..3")
def with_dense(x, dense):
    sparse = thin(x)
    added = raw.SparseDenseCwiseAdd(
        sp_indices=sparse.indices, sp_values=sparse.values, sp_shape=sparse.dense_shape, dense=2.0
    )
    return (sparse * dense).values, (sparse / dense).values, added


@case("f32[n,m]", "f32[n,m]", n="1..4", m="1..3", runs=2)
def two_operands(x, y):
    a, b = thin(x), thin(y)
    a = a.with_values(a.values - 1)
    return [triple(z) for z in (tf.sparse.add(a, b, 0.5), tf.sparse.maximum(a, b), tf.sparse.minimum(a, b))]


@case("f32[n,m,3]", n="1..3", m="1..3", runs=2)
def reductions(x):
    sparse = thin(x)
    sparse = sparse.with_values(sparse.values - 1)
    results = [tf.sparse.softmax(sparse).values]
    for reduce in tf.sparse.reduce_sum, tf.sparse.reduce_max:
        results += [reduce(sparse), reduce(sparse, [-1, 0], True), triple(reduce(sparse, 1, output_is_sparse=True))]
    return results


@case("i32[n,m] in 0..5", "f32[n,m]", "i64[n] in 0..m", n="1..3", m="1..4", options="--bound 6")
def counts(x, weights, lengths):
    sparse = thin(x)
    pairs = [(x, weights), (sparse, sparse.with_values(tf.gather_nd(weights, sparse.indices)))]
    pairs += [tuple(tf.RaggedTensor.from_tensor(y, lengths) for y in (x, weights)), (x[0], weights[0])]
    results = []
    for values, shares in pairs:
        results += [tf.math.bincount(values, shares, maxlength=4, axis=-1)]
        results += triple(tf.sparse.bincount(values, shares, minlength=3, axis=-1))
        results += triple(tf.sparse.bincount(values, maxlength=4, binary_output=True, axis=-1))
    return results


@case("i64[n,2] in 0..2", "i32[n] in 0..3", "i64[2] in 2..3", n="0..3", options="--bound 3", runs=10)
def bad_counts(indices, values, shape):
    return raw.SparseBincount(indices=indices, values=values, dense_shape=shape, size=3, weights=tf.zeros([0]))


@case("i32[n,2,m] in -2..3", "i32[n,2,3] in -2..3", n="1..3", m="0..4", runs=2)
def sets(a, b):
    results = [tf.sets.union(a, b), tf.sets.intersection(a, thin(b)), tf.sets.intersection(a, b)]
    results += [tf.sets.difference(thin(a), thin(b)), tf.sets.difference(a, b, aminusb=False)]
    return [triple(result) for result in results], tf.sets.size(thin(a))


@case("i64[n,m] in -2..3", "i64[n,2] in -2..3", "i64[n] in 0..2", n="0..3", m="0..3", runs=2)
def crosses(a, b, lengths):
    ragged = tf.ragged.cross_hashed([a, tf.RaggedTensor.from_tensor(b, lengths), thin(b), b], 100, 5)
    sparse = tf.sparse.cross_hashed([thin(a), b, thin(b)]), tf.sparse.cross_hashed([a, b], 7)
    return ragged.values, ragged.row_splits, [triple(result) for result in sparse]


def thin_text(x):
    indices = tf.where(tf.strings.length(x) > 1)
    return tf.SparseTensor(indices, tf.gather_nd(x, indices), tf.shape(x, tf.int64))


@case("text[n,m]", "i32[n,m] in 0..2", n="1..3", m="0..3", options="--bound 200")
def moved_strings(x, ids):
    words = thin_text(x)
    filled, _ = tf.sparse.fill_empty_rows(words, "none")
    return [
        tf.RaggedTensor.from_sparse(tf.sets.union(x, filled)).to_tensor("-"),
        tf.sparse.to_dense(tf.sparse.transpose(words), "?"),
        tf.unique_with_counts(tf.concat([words.values, filled.values], 0)),
        tf.dynamic_partition(x, ids, 3),
        tf.scatter_nd(ids[..., None], tf.stack([x, x[::-1]], -1), [3, 2]),
    ]


@case("text[n,m]", "i64[n,2] in -9..9", n="0..3", m="0..3", options="--bound 400")
def crossed_strings(x, y):
    a, b = thin_text(x), thin(y * 10**9)
    inputs = {"indices": [a.indices, b.indices], "values": [a.values, b.values]}
    inputs |= {"shapes": [a.dense_shape, b.dense_shape], "num_buckets": 1000, "salt": [137, -5]}
    # TensorFlow crashes on a strong hash of dense integers.
    salted = [raw.SparseCrossHashed(**inputs, dense_inputs=[z], strong_hash=z is x) for z in (x, y)]
    return salted, tf.sparse.cross([a, y], separator="|").values, tf.ragged.cross([b, x]).values


main()
