"""Sparse and ragged tensors."""

import tensorflow as tf

from ..builder import Builder, Outputs


def features(b: Builder) -> Outputs:
    """Bags of ids, some of them empty, as a recommender embeds, crosses and counts them."""
    ids = b.integers(0, 7, 5, 3, dtype="int64") * b.feed([[1], [0], [1], [1], [0]], "int64")
    bags, table = tf.sparse.from_dense(ids), b.input(7, 19)
    crossed = tf.sparse.cross_hashed([bags, ids[:, :2]], 7)
    weights = tf.sparse.transpose(tf.cast(bags, tf.float32))
    return [
        tf.nn.safe_embedding_lookup_sparse(table, bags),
        tf.math.bincount(crossed, minlength=7, maxlength=7, axis=-1),
        tf.sparse.sparse_dense_matmul(weights, table[:5]),
        tf.sets.size(tf.sets.union(ids[::-1], bags)),
    ]


def ragged_rows(b: Builder) -> Outputs:
    rows = tf.RaggedTensor.from_row_splits(b.input(11, 3), b.feed([0, 2, 2, 7, 8, 11], "int64"), validate=False)
    picked = tf.gather(rows, b.feed([4, 1, 2, 4], "int32"))
    return [picked.to_tensor(-1, shape=[4, 4, 3]), tf.sparse.reduce_max(picked.to_sparse(), 1)]
